package checks

import (
	"fmt"
	"slices"

	"github.com/toolfence/toolfence/internal/detect/reach"
	"github.com/toolfence/toolfence/report"
)

var toxicFlow = check{
	id:      "toxic-flow",
	summary: "Private data, untrusted input and a way out, in one agent",
	doc: "Goes by the reach of the tools in one client configuration. Each kind of way out is reported once, with one path that " +
		"leads to it.",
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

// waysOut are named in a finding, and in its id.
var waysOut = []struct {
	name  string
	reach reach.Set
}{
	{"mail", reach.Mail},
	{"network", reach.Network | reach.Browser},
	{"shell", reach.Shell | reach.Code},
}

func checkToxicFlows(a *agentPass) {
	input := a.findTool(func(t report.Tool) bool { return !acts(t) && reaches(t, reach.Network|reach.Browser|reach.Mail) })
	private := a.findTool(func(t report.Tool) bool {
		return !acts(t) && reaches(t, reach.Credential|reach.File|reach.Database|reach.Mail|reach.Cloud)
	})
	if input == "" || private == "" {
		return
	}
	for _, way := range waysOut {
		// Reading mail sends nothing out, while fetching a page does.
		out := a.findTool(func(t report.Tool) bool { return reaches(t, way.reach) && (acts(t) || way.reach != reach.Mail) })
		if out == "" {
			continue
		}
		detail := fmt.Sprintf("%s takes in untrusted text, %s reads private data, and %s is a way out by %s.",
			input, private, out, way.name)
		a.add(&leakPath, nil, finding{basis: way.name, confidence: report.Possible, detail: detail})
	}
}

// findTool names the first tool that fits, with its server, or returns "".
func (a *agentPass) findTool(fits func(report.Tool) bool) string {
	for i := range a.Servers {
		tools := toolsOf(&a.Servers[i])
		if at := slices.IndexFunc(tools, fits); at >= 0 {
			return tools[at].Name + " (" + a.Servers[i].Name + ")"
		}
	}
	return ""
}

var verbsThatAct = append([]string{"post", "reply", "forward", "delete", "move"}, verbsThatWrite...)

// acts reports whether a tool's name says that it changes something.
func acts(t report.Tool) bool { return hasAny(nameWords(t.Name), verbsThatAct) }

func reaches(t report.Tool, set reach.Set) bool { return hasAny(t.Capabilities, set.Names()) }
