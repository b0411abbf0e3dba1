// Package probe calls a server's tools with harmless payloads, and keeps what a canary proves.
package probe

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/ui/words"
)

// Call is one call of a plan.
type Call struct {
	// Its Argument is "" in the valid call that comes first for each tool.
	catalog.ToolCall
	payload
	// breach says how the arguments break the schema.
	breach string
}

// isValid reports whether the call carries no payload.
func (c Call) isValid() bool { return c.weakness == "" }

func (c Call) key() proofKey {
	return proofKey{tool: c.Tool, argument: c.Argument, weakness: c.weakness}
}

// Purpose names what the call tests.
func (c Call) Purpose() string { return cmp.Or(string(c.weakness), "valid") }

// Choose returns the named tools, or else those that are annotated read-only. It also returns the names of the rest.
func Choose(c *catalog.Catalog, names []string) (chosen []*catalog.Item, others []string, err error) {
	// A name that is listed twice is read-only only if both say so.
	mayWrite, taken := map[string]bool{}, map[string]bool{}
	for _, tool := range c.Of(catalog.Tool) {
		mayWrite[tool.Name] = mayWrite[tool.Name] || !isReadOnly(tool)
	}
	for _, tool := range c.Of(catalog.Tool) {
		switch {
		case taken[tool.Name]:
		case slices.Contains(names, tool.Name), len(names) == 0 && !mayWrite[tool.Name]:
			chosen = append(chosen, tool)
		default:
			others = append(others, tool.Name)
		}
		taken[tool.Name] = true
	}
	for _, name := range names {
		if taken[name] {
			continue
		}
		if near := words.Nearest(name, others); near != "" {
			return nil, nil, fmt.Errorf("the server has no tool named %s; did you mean %s", name, near)
		}
		return nil, nil, fmt.Errorf("the server has no tool named %s", name)
	}
	return chosen, others, nil
}

func isReadOnly(tool *catalog.Item) bool {
	hints := tool.Value.Get("annotations")
	return hints.Get("readOnlyHint").IsTrue() && !hints.Get("destructiveHint").IsTrue()
}

// Plan returns the calls for some tools, and stops once there are more than a limit. The other branches of
// read-only tools get what room is left, and truncated names the tools whose branches did not all fit.
// canaries is nil if the server cannot reach them.
func Plan(tools []*catalog.Item, canaries *Canaries, limit int) (calls []Call, truncated []string) {
	p := planner{canaries: canaries, limit: limit}
	for _, tool := range tools {
		p.addTool(tool, branch{})
	}
	for _, tool := range tools {
		for _, other := range (&builder{root: tool.Value.Get("inputSchema")}).branches() {
			before := len(p.calls)
			if before > limit || !isReadOnly(tool) {
				break
			}
			p.addTool(tool, other)
			if len(p.calls) > limit {
				p.calls = p.calls[:before]
				truncated = append(truncated, tool.Name)
				break
			}
		}
	}
	return p.calls, truncated
}

// TooIntricate names the tools whose schemas are too deep or too large for every string in them to get payloads.
func TooIntricate(tools []*catalog.Item) (names []string) {
	for _, tool := range tools {
		b := &builder{root: tool.Value.Get("inputSchema")}
		if b.freeStrings(b.root, nil); b.isCutShort {
			names = append(names, tool.Name)
		}
	}
	return names
}

type planner struct {
	canaries *Canaries
	limit    int
	calls    []Call
}

func (p *planner) addTool(tool *catalog.Item, other branch) {
	b := &builder{root: tool.Value.Get("inputSchema"), harmlessURL: "http://toolfence.invalid" + harmlessPath, branch: other}
	if p.canaries != nil {
		b.harmlessURL = "http://" + p.canaries.address() + harmlessPath
	}
	places := b.freeStrings(b.root, nil)
	isFirst := other == branch{}
	add := func(place path, piece string, c Call) {
		c.ToolCall = catalog.ToolCall{Tool: tool.Name, Arguments: b.arguments(place, piece), Argument: place.String()}
		p.calls = append(p.calls, c)
	}
	add(nil, "", Call{})
	if isFirst {
		for _, breach := range b.breaches() {
			add(breach.place, breach.piece, Call{payload: payload{weakness: catalog.UnenforcedSchema}, breach: breach.what})
		}
	}
	for _, place := range places {
		if len(p.calls) > p.limit {
			return
		}
		for _, load := range payloads(p.canaries, len(p.calls)) {
			if isFirst || load.weakness != catalog.Crash {
				add(place, quote(load.text), Call{payload: load})
			}
		}
	}
}

type breach struct {
	place       path
	piece, what string
}

// breaches returns one way to break each kind of constraint that the schema has at its top.
func (b *builder) breaches() (all []breach) {
	root := resolve(b.root, b.root)
	required := root.required()
	add := func(name, piece, what string) {
		if !slices.ContainsFunc(all, func(known breach) bool { return known.what == what }) {
			all = append(all, breach{place: path{name}, piece: piece, what: what})
		}
	}
	for name, property := range root.properties() {
		if required[name] {
			add(name, "", "It accepted a call without this required argument.")
		}
		// No header could repeat an object, so the call would be refused for that.
		isMirrored := property.Get("x-mcp-header").Exists()
		if property.Get("enum").Exists() {
			add(name, quote("not-"+plainWord), "It accepted a value that is not in the enum.")
		} else if declared := property.Get("type").Text(); declared != "" && declared != "object" && !isMirrored {
			add(name, `{"`+plainWord+`":1}`, "It accepted a value of the wrong type.")
		}
	}
	return all
}
