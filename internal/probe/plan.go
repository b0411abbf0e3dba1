// Package probe calls a server's tools with harmless payloads, and keeps what a canary proves.
package probe

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/words"
)

// Call is one call of a plan.
type Call struct {
	catalog.ToolCall
	// Argument is the one that is varied. It is "" in the valid call that comes first for each tool.
	Argument string
	payload
	// breach says how the arguments break the schema.
	breach string
}

// Purpose names what the call tests.
func (c Call) Purpose() string { return cmp.Or(string(c.weakness), "valid") }

// Choose returns the named tools, or else those that are annotated read-only. It also returns the names of the rest.
func Choose(c *catalog.Catalog, names []string) (chosen []*catalog.Item, others []string, err error) {
	// A name that is listed twice is read-only only if both say so.
	mayWrite, taken := map[string]bool{}, map[string]bool{}
	for _, tool := range c.Of(catalog.Tool) {
		hints := tool.Value.Get("annotations")
		mayWrite[tool.Name] = mayWrite[tool.Name] || !hints.Get("readOnlyHint").IsTrue() || hints.Get("destructiveHint").IsTrue()
	}
	for _, tool := range c.Of(catalog.Tool) {
		switch {
		case taken[tool.Name]:
		case slices.Contains(names, tool.Name), names == nil && !mayWrite[tool.Name]:
			chosen = append(chosen, tool)
		default:
			others = append(others, tool.Name)
		}
		taken[tool.Name] = true
	}
	for _, name := range names {
		if near := words.Nearest(name, others); !taken[name] && near != "" {
			return nil, nil, fmt.Errorf("the server has no tool named %s; did you mean %s", name, near)
		} else if !taken[name] {
			return nil, nil, fmt.Errorf("the server has no tool named %s", name)
		}
	}
	return chosen, others, nil
}

// Plan returns the calls for some tools, and stops once there are more than a limit. canaries is nil if the
// server cannot reach them.
func Plan(tools []*catalog.Item, canaries *Canaries, limit int) (calls []Call) {
	harmlessURL := "http://toolfence.invalid" + harmlessPath
	if canaries != nil {
		harmlessURL = "http://" + canaries.address() + harmlessPath
	}
	for _, tool := range tools {
		b := &builder{root: tool.Value.Get("inputSchema"), harmlessURL: harmlessURL}
		places := b.freeStrings(b.root, nil)
		add := func(place path, piece string, c Call) {
			c.Tool, c.Arguments, c.Argument = tool.Name, b.arguments(place, piece), place.String()
			calls = append(calls, c)
		}
		add(nil, "", Call{})
		for _, breach := range b.breaches() {
			add(breach.place, breach.piece, Call{payload: payload{weakness: catalog.UnenforcedSchema}, breach: breach.what})
		}
		for _, place := range places {
			if len(calls) > limit {
				return calls
			}
			for _, p := range payloads(canaries, len(calls)) {
				add(place, quote(p.text), Call{payload: p})
			}
		}
	}
	return calls
}

type breach struct {
	place       path
	piece, what string
}

// breaches returns one way to break each kind of constraint that the schema has at its top.
func (b *builder) breaches() (all []breach) {
	root := b.resolve(b.root)
	add := func(name, piece, what string) {
		if !slices.ContainsFunc(all, func(known breach) bool { return known.what == what }) {
			all = append(all, breach{path{name}, piece, what})
		}
	}
	for name, property := range root.Get("properties").Members() {
		if requires(root, name) {
			add(name, "", "It accepted a call without this required argument.")
		}
		if property.Get("enum").Exists() {
			add(name, quote(plainWord), "It accepted a value that is not in the enum.")
		} else if declared := property.Get("type").Text(); declared != "" && declared != "object" {
			add(name, `{"`+plainWord+`":1}`, "It accepted a value of the wrong type.")
		}
	}
	return all
}
