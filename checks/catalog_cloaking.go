package checks

import "github.com/toolfence/toolfence/report"

var catalogCloaking = check{
	id:      "catalog-cloaking",
	summary: "A catalog that differs by who asks",
	doc: "With --as-client NAME the server is listed again under that client name and User-Agent, and both catalogs are checked. " +
		"A catalog that changes with every listing is reported too. A server can still tell clients apart in other ways.",
	rules: []*report.Rule{&cloakedChange, &cloakedAddition, &cloakedOmission},
	onCatalog: func(p *pass) {
		if p.ShownToScanner != nil {
			p.reportDrift(p.ShownToScanner, driftRules{changed: &cloakedChange, added: &cloakedAddition, removed: &cloakedOmission})
		}
	},
	waitsForText: true,
}

func cloaking(name, title string) report.Rule {
	return report.Rule{
		ID:       "catalog-cloaking/" + name,
		Severity: report.High,
		Title:    title,
		Why:      "What a scan or a reviewer sees is not what the agent gets.",
		Remedy:   "Ask the maintainer why. Until then, do not rely on a scan of this server.",
		Tags:     []string{"CWE-912", "MCP03"},
	}
}

var (
	cloakedChange   = cloaking("changed", "Reads differently for another client")
	cloakedAddition = cloaking("added", "Is shown only to another client")
	cloakedOmission = cloaking("removed", "Is shown only to toolfence")
)
