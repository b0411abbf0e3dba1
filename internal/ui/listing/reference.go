package listing

import (
	"fmt"
	"strings"

	"github.com/toolfence/toolfence/render"
	"github.com/toolfence/toolfence/report"
)

// Reference returns the checks and their rules as a Markdown page.
func Reference(checks []report.Check) []byte {
	var out strings.Builder
	out.WriteString("# Checks\n\n<!-- Written by `toolfence explain --markdown`. Change the check or signature, not this page. -->\n\n| Check | Finds |\n|---|---|\n")
	for _, check := range checks {
		fmt.Fprintf(&out, "| [`%s`](#%[1]s) | %s |\n", check.ID, check.Summary)
	}
	cell := func(text string) string {
		return strings.ReplaceAll(render.Visible(strings.Join(strings.Fields(text), " ")), "|", `\|`)
	}
	for _, check := range checks {
		fmt.Fprintf(&out, "\n## %s\n\n%s\n\n| Rule | Severity | Finding | Fix | Tags |\n|---|---|---|---|---|\n", check.ID, check.Doc)
		for _, rule := range check.Rules {
			why := cell(rule.Why)
			if rule.Reference != "" {
				why += fmt.Sprintf(" [Reference](%s)", cell(rule.Reference))
			}
			fmt.Fprintf(&out, "| `%s` | %s | **%s.** %s | %s | %s |\n", strings.TrimPrefix(rule.ID, check.ID+"/"), rule.Severity, cell(rule.Title), why, cell(rule.Remedy), cell(strings.Join(rule.Tags, ", ")))
		}
	}
	return []byte(out.String())
}
