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
	out.WriteString("# Checks\n\n<!-- Written by `toolfence explain --markdown`. Change the check or signature, not this page. -->\n\n")
	out.WriteString("| Check | Finds |\n|---|---|\n")
	for _, check := range checks {
		fmt.Fprintf(&out, "| [`%s`](#%[1]s) | %s |\n", check.ID, check.Summary)
	}
	for _, check := range checks {
		fmt.Fprintf(&out, "\n## %s\n\n%s\n\n", check.ID, check.Doc)
		out.WriteString("| Rule | Severity | Finding | Fix | Tags |\n|---|---|---|---|---|\n")
		for _, rule := range check.Rules {
			out.WriteString(ruleRow(check.ID, rule))
		}
	}
	return []byte(out.String())
}

func ruleRow(checkID string, rule report.Rule) string {
	name := strings.TrimPrefix(rule.ID, checkID+"/")
	finding := fmt.Sprintf("**%s.** %s", markdownCell(rule.Title), markdownCell(rule.Why))
	if rule.Reference != "" {
		finding += fmt.Sprintf(" [Reference](%s)", markdownCell(rule.Reference))
	}
	tags := markdownCell(strings.Join(rule.Tags, ", "))
	return fmt.Sprintf("| `%s` | %s | %s | %s | %s |\n", name, rule.Severity, finding, markdownCell(rule.Remedy), tags)
}

func markdownCell(text string) string {
	oneLine := strings.Join(strings.Fields(text), " ")
	return strings.ReplaceAll(render.Visible(oneLine), "|", `\|`)
}
