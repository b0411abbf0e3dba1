package mcpserver

import (
	"slices"
	"testing"

	"github.com/toolfence/toolfence/internal/runs"
	"github.com/toolfence/toolfence/report"
)

func TestAVerdictHoldsTheWorstFindingOfAnyServer(t *testing.T) {
	s := &service{ruleReasons: func() map[string]bool { return nil }}
	run := report.NewRun([]*report.Server{
		{Findings: slices.Repeat([]report.Finding{{Severity: report.Low}}, 60), Errors: make([]report.Problem, 11)},
		{Findings: []report.Finding{{ID: "worst", Severity: report.Critical}}},
	}, report.Threshold(report.High))
	v := s.verdictOf(run, runs.Summary{}, maxFindings)
	if v.Findings[0].ID != "worst" || v.Omitted != 11 || !slices.Equal(v.Notices, []string{"Errors and notices left out: 3."}) {
		t.Errorf("got %+v first, %d omitted, and the notices %q", v.Findings[0], v.Omitted, v.Notices)
	}
}
