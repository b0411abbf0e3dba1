package checks

import (
	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/report"
)

var toolAnnotations = check{
	id:      "tool-annotations",
	summary: "No readOnlyHint or destructiveHint",
	doc:     "Either hint will do. Hints are the server's own claim, and prove nothing about what a tool does.",
	rules:   []*report.Rule{&missingHints},
	onCatalog: func(p *pass) {
		for _, t := range p.tools {
			if p.isUnknown(t, catalog.AnnotationsPart) {
				continue
			}
			if t.hint("readOnlyHint").Type() != catalog.Bool && t.hint("destructiveHint").Type() != catalog.Bool {
				p.add(&missingHints, finding{item: t.Item})
			}
		}
	},
}

var missingHints = report.Rule{
	ID:       "tool-annotations/missing",
	Severity: report.Low,
	Title:    "Does not say whether it changes anything",
	Why:      "A client cannot tell which calls to confirm, so people learn to approve them all.",
	Remedy:   "Have each tool set readOnlyHint or destructiveHint.",
}
