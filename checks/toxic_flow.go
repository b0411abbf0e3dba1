package checks

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/detect/normalize"
	"github.com/toolfence/toolfence/internal/detect/reach"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/report"
)

var toxicFlow = check{
	id:      "toxic-flow",
	summary: "Private data, untrusted input and a way out, in one agent",
	doc: "Goes by what each tool in one client configuration says that it does, and to what: closing a browser or listing a " +
		"mailbox's labels plays no part. An agent is reported once, with its most believable chain of tools.",
	rules:   []*report.Rule{&leakPath},
	onAgent: checkToxicFlows,
}

var leakPath = report.Rule{
	ID:       "toxic-flow/leak-path",
	Severity: report.Medium,
	Title:    "Injected text could read private data and send it out",
	Why:      "No server need be dishonest: a web page or a mail can give the order.",
	Remedy:   "Give these tools to different agents, or have the client ask before the last one.",
	Tags:     []string{"CWE-200", "MCP10"},
}

// waysOut name a finding in its id. A waiver of any of them holds for the agent, whichever its chain ends in.
var waysOut = []reach.Set{reach.Mail, reach.Network, reach.Shell}

// link is a tool in one role.
type link struct {
	reach.Act
	server *AgentServer
	tool   string
}

// chain has a link for each role.
type chain [reach.Roles]link

func checkToxicFlows(a *agentPass) {
	var links [reach.Roles][]link
	for i := range a.Servers {
		for _, l := range linksOf(&a.Servers[i]) {
			links[l.Role] = append(links[l.Role], l)
		}
	}
	for _, ofRole := range links {
		slices.SortStableFunc(ofRole, func(a, b link) int { return a.Rank - b.Rank })
	}
	// The servers of every project come first, then those with each project's own.
	projects := []string{""}
	for _, s := range a.Servers {
		projects = append(projects, s.Project)
	}
	slices.Sort(projects)
	for _, project := range slices.Compact(projects) {
		if best, exists := bestChain(links, project); exists {
			a.reportChain(best, project)
			return
		}
	}
}

func linksOf(s *AgentServer) (links []link) {
	tools := toolsOf(s)
	if len(tools) == 0 {
		return nil
	}
	var definitions []*catalog.Item
	if s.Catalog != nil {
		definitions = s.Catalog.Of(catalog.Tool)
	}
	finder := reach.NewDeedFinder()
	for i, listed := range tools {
		said := reach.Tool{Name: listed.Name}
		if len(definitions) == len(tools) {
			t := tool{Item: definitions[i]}
			said.Summary, said.IsReadOnly = normalize.FirstSentence(t.Description()), t.hint("readOnlyHint").Raw() == "true"
			for name := range t.parameters() {
				said.Parameters = append(said.Parameters, name)
			}
		}
		for _, act := range finder.Acts(said) {
			links = append(links, link{Act: act, server: s, tool: listed.Name})
		}
	}
	return links
}

// bestChain takes links that are sorted by rank. One tool may play two roles, but only where there is no chain of three.
func bestChain(links [reach.Roles][]link, project string) (best chain, exists bool) {
	for role := range links {
		links[role] = leading(links[role], project)
	}
	var chains []chain
	for _, in := range links[reach.TakesInUntrusted] {
		for _, private := range links[reach.ReadsPrivate] {
			for _, out := range links[reach.SendsOut] {
				if c := (chain{in, private, out}); c.tools() > 1 {
					chains = append(chains, c)
				}
			}
		}
	}
	if len(chains) == 0 {
		return chain{}, false
	}
	return slices.MinFunc(chains, func(a, b chain) int { return cmp.Or(b.tools()-a.tools(), a.rank()-b.rank()) }), true
}

// leading returns the best link of each of the first tools that a project has. The other two roles cannot take them all.
func leading(links []link, project string) (first []link) {
	for _, l := range links {
		if len(first) == reach.Roles {
			break
		}
		if (l.server.Project == "" || l.server.Project == project) && !slices.ContainsFunc(first, l.isSameTool) {
			first = append(first, l)
		}
	}
	return first
}

func (l link) isSameTool(other link) bool { return l.server == other.server && l.tool == other.tool }

// tools counts the different tools in the chain.
func (c chain) tools() (count int) {
	for i, l := range c {
		if !slices.ContainsFunc(c[:i], l.isSameTool) {
			count++
		}
	}
	return count
}

func (c chain) rank() (sum int) {
	for _, l := range c {
		sum += l.Rank
	}
	return sum
}

func (l link) String() string {
	const longestName = 100
	return fmt.Sprintf("%s (%s) %s", words.Shorten(l.tool, longestName), words.Shorten(l.server.Name, longestName), l.Does)
}

func (a *agentPass) reportChain(c chain, project string) {
	agent := cmp.Or(a.Client, "The agent") + " loads " + a.File
	if project != "" {
		agent += " in the project " + project
	}
	steps := fmt.Sprintf("%s, %s, and %s", c[reach.TakesInUntrusted], c[reach.ReadsPrivate], c[reach.SendsOut])
	f := finding{confidence: report.Possible, detail: agent + " and so has this chain: " + steps + "."}
	for _, way := range waysOut {
		if name := way.Names()[0]; way == c[reach.SendsOut].Way {
			f.basis = name
		} else {
			f.aliases = append(f.aliases, alias{basis: name})
		}
	}
	a.add(&leakPath, nil, f)
}
