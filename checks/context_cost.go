package checks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/report"
)

const costlyTokens, veryCostlyTokens = 25_000, 50_000

var contextCost = check{
	id:      "context-cost",
	summary: "The tokens that the catalog takes from every conversation",
	doc: "Counts o200k_base tokens in the instructions and in each tool as compact JSON, without icons and _meta. " +
		"It is medium from 25,000 and high from 50,000. Clients format tools in their own ways, so theirs will differ somewhat.",
	rules:     []*report.Rule{&largeCatalog, &catalogSize},
	onCatalog: checkCost,
	onAgent:   checkTotalCost,
}

var (
	largeCatalog = report.Rule{
		ID:       "context-cost/large",
		Severity: report.Medium,
		Title:    "Catalog crowds the context",
		Why:      "Every request pays for these tokens, and a model chooses worse among more text.",
		Remedy:   "Turn off the tools you do not use, or have the costliest shortened.",
		Tags:     []string{"CWE-400", "MCP10"},
	}
	catalogSize = report.Rule{
		ID:       "context-cost/size",
		Severity: report.Info,
		Title:    "Size of the catalog",
		Why:      "Every request pays for these tokens.",
		Remedy:   "Nothing to do below 25,000 tokens.",
	}
)

func checkCost(p *pass) {
	const named = 3
	if p.tokens == 0 {
		return
	}
	detail := "It takes " + words.Count(p.tokens, "token") + " of every request."
	var costliest []string
	byCost := slices.SortedStableFunc(slices.Values(p.tools), func(a, b *tool) int { return b.tokens - a.tokens })
	for _, t := range byCost[:min(named, len(byCost))] {
		costliest = append(costliest, fmt.Sprintf("%s (%s)", p.shown(t.Name), words.Number(t.tokens)))
	}
	if len(costliest) > 0 {
		detail += " Costliest: " + strings.Join(costliest, ", ") + "."
	}
	switch {
	case p.tokens >= veryCostlyTokens:
		p.add(&largeCatalog, finding{detail: detail, severity: report.High})
	case p.tokens >= costlyTokens:
		p.add(&largeCatalog, finding{detail: detail})
	default:
		p.add(&catalogSize, finding{detail: detail})
	}
}

func checkTotalCost(a *agentPass) {
	total, scanned := 0, 0
	for _, server := range a.Servers {
		if server.Report != nil && server.Report.Tokens > 0 {
			total += server.Report.Tokens
			scanned++
		}
	}
	if scanned > 1 && total >= costlyTokens {
		f := finding{detail: "Together its servers take " + words.Count(total, "token") + " of every request."}
		if total >= veryCostlyTokens {
			f.severity = report.High
		}
		a.add(&largeCatalog, nil, f)
	}
}
