package report

import "testing"

func TestScoreAndGrade(t *testing.T) {
	of := func(rule string, severity Severity) Finding { return Finding{RuleID: rule, Severity: severity} }
	for _, c := range []struct {
		findings   []Finding
		documented int
		score      int
		grade      string
	}{
		{nil, 9, 100, "A"},
		{[]Finding{of("a", Medium), of("a", Low), of("a", Medium), of("b", Low), of("c", Info)}, 1, 90, "A"},
		{[]Finding{of("a", Medium), of("b", Medium)}, 9, 89, "B"},
		{[]Finding{of("source-coverage/unresolved-registration", Medium)}, 9, 89, "B"},
		{[]Finding{of("source-coverage/cut-short", Medium)}, 9, 89, "B"},
		{[]Finding{of("a", High)}, 5, 74, "C"},
		{[]Finding{of("a", High), of("b", High), of("c", High)}, 0, 55, "D"},
		{[]Finding{of("a", Critical)}, 5, 39, "F"},
		{[]Finding{of("a", Critical), of("b", Critical), of("c", Critical), of("d", Critical), of("e", Critical)}, 0, 0, "F"},
	} {
		s := Server{Findings: c.findings}
		for range c.documented {
			s.Tools = append(s.Tools, Tool{Documented: true})
		}
		s.Finish()
		if *s.Score != c.score || *s.Grade != c.grade {
			t.Errorf("%v: got %d %s, want %d %s", c.findings, *s.Score, *s.Grade, c.score, c.grade)
		}
	}
	incomplete := Server{Errors: []Problem{{}}}
	incomplete.Finish()
	if incomplete.Score != nil || incomplete.Grade != nil {
		t.Error("an incomplete scan has a score")
	}
}
