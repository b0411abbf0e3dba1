package checks

import (
	"strings"

	"github.com/toolfence/toolfence/internal/detect/reach"
	"github.com/toolfence/toolfence/internal/vocab"
	"github.com/toolfence/toolfence/report"
)

var sensitiveScope = check{
	id:      vocab.CheckSensitiveScope,
	summary: "What each tool can reach",
	doc: "Classifies each tool by its name, the first sentence of its description and its parameters. " +
		"This is what the tool says of itself, in English; its code is not seen.",
	rules:     []*report.Rule{&dangerousReach, &outsideReach},
	onCatalog: checkScope,
}

var (
	dangerousReach = report.Rule{
		ID:       "sensitive-scope/dangerous",
		Severity: report.Medium,
		Title:    "Can do harm in a single call",
		Why:      "An agent that is misled can use it to run commands or code, read credentials or destroy data.",
		Remedy:   "Have your client ask before each call, or turn off what you do not need.",
		Tags:     []string{"CWE-250", "MCP02"},
	}
	outsideReach = report.Rule{
		ID:       "sensitive-scope/outside",
		Severity: report.Info,
		Title:    "Reaches outside the server",
		Why:      "It touches files, a database, the network, mail, a browser or a cloud account.",
		Remedy:   "Give the server no more access than these tools need.",
		Tags:     []string{"MCP02"},
	}
)

func checkScope(p *pass) {
	for _, t := range p.tools {
		rule, reached := &dangerousReach, t.reach()&reach.Dangerous
		if reached == 0 {
			rule, reached = &outsideReach, t.reach()
		}
		if reached != 0 {
			p.add(rule, finding{item: t.Item, detail: "Reach: " + strings.Join(reached.Names(), ", ") + ".", confidence: report.Likely})
		}
	}
}
