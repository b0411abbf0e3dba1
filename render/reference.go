package render

import (
	"fmt"
	"strings"

	"github.com/toolfence/toolfence/report"
)

// CheckList returns one line for each check and each of its rules.
func CheckList(checks []report.Check, o Options) []byte {
	s := newScreen(o)
	for _, check := range checks {
		s.paragraph(piece{check.ID, bold}, piece{text: "  "}, piece{text: "  " + check.Summary})
		for _, rule := range check.Rules {
			name := strings.TrimPrefix(rule.ID, check.ID)
			s.paragraph(piece{fmt.Sprintf("  %-9s", rule.Severity), inkOf(min(rule.Severity, report.High))}, piece{text: strings.Repeat(" ", 11)}, piece{text: flowing(rule.Title)}, piece{"  " + name, faint})
		}
		s.blank()
	}
	s.line(piece{text: "toolfence explain CHECK or CHECK/RULE says more."})
	return s.out
}

// Explanation returns all that is known of a check and of the rules it is given with.
func Explanation(check report.Check, o Options) []byte {
	s := newScreen(o)
	s.paragraph(piece{check.ID, bold}, piece{text: "  "}, piece{text: "  " + check.Summary})
	s.indented(2, piece{text: check.Doc})
	for _, rule := range check.Rules {
		s.blank()
		s.paragraph(piece{strings.ToUpper(rule.Severity.String()), inkOf(rule.Severity)}, piece{text: "  "}, piece{text: "  "}, piece{flowing(rule.Title), bold}, piece{"  " + rule.ID, faint})
		s.indented(2, piece{text: flowing(rule.Why)})
		s.labelled("Fix:", flowing(rule.Remedy))
		if see := strings.TrimSpace(strings.Join(rule.Tags, " ") + " " + rule.Reference); see != "" {
			s.labelled("See:", flowing(see))
		}
	}
	return s.out
}
