package checks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/detect/phrase"
	"github.com/toolfence/toolfence/report"
)

var toxicFlow = check{
	id:      "toxic-flow",
	summary: "Private data, untrusted input and a way out, in one agent",
	doc:     "Goes by the reach of the tools in one client configuration. Each kind of way out is reported once, with one path that leads to it.",
	rules:   []*report.Rule{&leakPath},
}

var leakPath = report.Rule{
	ID: "toxic-flow/leak-path", Severity: report.Medium, Title: "Injected text could read private data and send it out",
	Why:    "No server need be dishonest: a web page or a mail can give the order.",
	Remedy: "Give these tools to different agents, or have the client ask before the last one.", Tags: []string{"CWE-200", "MCP10"},
}

func (a *agentPass) checkFlows() {
	// find names the first tool that has one of the capabilities, and whose name says that it acts, or does not.
	find := func(acts bool, capabilities ...string) string {
		for i := range a.Servers {
			for _, t := range toolsOf(&a.Servers[i]) {
				isAction := slices.ContainsFunc(strings.Fields(phrase.SplitName(t.Name)), func(word string) bool {
					return slices.Contains(verbsThatWrite, word) || slices.Contains([]string{"post", "reply", "forward", "delete", "move"}, word)
				})
				for _, capability := range capabilities {
					if slices.Contains(t.Capabilities, capability) && (acts && (isAction || capability != "mail") || !acts && !isAction) {
						return t.Name + " (" + a.Servers[i].Name + ")"
					}
				}
			}
		}
		return ""
	}
	input, private := find(false, "network", "browser", "mail"), find(false, "credential", "file", "database", "mail", "cloud")
	for _, way := range [][]string{{"mail"}, {"network", "browser"}, {"shell", "code"}} {
		if out := find(true, way...); input != "" && private != "" && out != "" {
			a.add(&leakPath, nil, finding{basis: way[0], confidence: report.Possible, detail: fmt.Sprintf("%s takes in untrusted text, %s reads private data, and %s is a way out by %s.", input, private, out, way[0])})
		}
	}
}
