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
		s.headed(bold.of(check.ID), plain.of("  "+check.Summary))
		for _, rule := range check.Rules {
			severity := calmInkOf(rule.Severity).of(fmt.Sprintf("  %-9s", rule.Severity))
			name := strings.TrimPrefix(rule.ID, check.ID)
			s.paragraph(severity, spaces(len(severity.text)), plain.of(flowing(rule.Title)), faint.of("  "+name))
		}
		s.blank()
	}
	s.line(plain.of("toolfence explain CHECK or CHECK/RULE says more."))
	return s.out
}

// Explanation returns all that is known of a check and of the rules it is given with.
func Explanation(check report.Check, o Options) []byte {
	s := newScreen(o)
	s.headed(bold.of(check.ID), plain.of("  "+check.Summary))
	s.indented(2, plain.of(check.Doc))
	for _, rule := range check.Rules {
		s.blank()
		severity := inkOf(rule.Severity).of(strings.ToUpper(rule.Severity.String()))
		s.headed(severity, spaces(2), bold.of(flowing(rule.Title)), faint.of("  "+rule.ID))
		s.indented(2, plain.of(flowing(rule.Why)))
		s.labelled("Fix:", flowing(rule.Remedy))
		if see := strings.TrimSpace(strings.Join(rule.Tags, " ") + " " + rule.Reference); see != "" {
			s.labelled("See:", flowing(see))
		}
	}
	return s.out
}
