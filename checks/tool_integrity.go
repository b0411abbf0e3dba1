package checks

import (
	"github.com/toolfence/toolfence/internal/vocab"
	"github.com/toolfence/toolfence/report"
)

var toolIntegrity = check{
	id:      vocab.CheckToolIntegrity,
	summary: "What changed since the last scan",
	doc: "Compares a live server's tools, prompts, resources and instructions with its baseline. The order of items and keys is " +
		"not drift; any other change is. Each complete scan replaces the baseline, so a change is reported once; to keep it " +
		"failing until it is reviewed, use toolfence approve.",
	rules:        []*report.Rule{&itemChanged, &itemAdded, &itemRemoved},
	onCatalog:    checkIntegrity,
	waitsForText: true,
}

var (
	itemChanged = report.Rule{
		ID:       "tool-integrity/changed",
		Severity: report.High,
		Title:    "Changed since the last scan",
		Why:      "The agent reads the new definition without anyone being asked again.",
		Remedy:   "Review the change. The next scan takes this catalog as its baseline.",
		Tags:     []string{"CWE-494", "MCP03"},
	}
	itemAdded = report.Rule{
		ID:       "tool-integrity/added",
		Severity: report.Medium,
		Title:    "Added since the last scan",
		Why:      "The agent is offered something that was not there when the server was last reviewed.",
		Remedy:   "Review what was added. The next scan takes it as part of the baseline.",
		Tags:     []string{"MCP02"},
	}
	itemRemoved = report.Rule{
		ID:       "tool-integrity/removed",
		Severity: report.Low,
		Title:    "Removed since the last scan",
		Why:      "Whatever relied on it will now fail, or turn to another server's tool.",
		Remedy:   "Check that no agent relies on it.",
	}
)

func checkIntegrity(p *pass) {
	if p.Baseline != nil {
		p.reportDrift(p.Baseline, driftRules{changed: &itemChanged, added: &itemAdded, removed: &itemRemoved})
	}
}
