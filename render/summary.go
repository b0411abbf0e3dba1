package render

import (
	"cmp"
	"slices"

	"github.com/toolfence/toolfence/internal/vocab"
	"github.com/toolfence/toolfence/report"
)

// summaryRow is one server's line in the summary of a fleet. Its text is not yet harmless.
type summaryRow struct {
	target, grade, changed, worst string
	severity                      report.Severity
	unread                        bool
}

// summaryOf opens with the servers that were not read and why; the others follow, worst first.
func summaryOf(run *report.Run) (rows []summaryRow) {
	if len(run.Servers) < 2 {
		return nil
	}
	for _, s := range run.Servers {
		rows = append(rows, summaryRowOf(s))
	}
	slices.SortStableFunc(rows, func(a, b summaryRow) int { return cmp.Compare(b.rank(), a.rank()) })
	return rows
}

func summaryRowOf(s *report.Server) summaryRow {
	row := summaryRow{target: s.Target, grade: "-", changed: changedCell(s), unread: !s.Complete}
	switch {
	case row.unread:
		row.worst = "not read: " + s.Errors[0].Message
	case len(s.Findings) > 0 && s.Findings[0].Severity > report.Info:
		row.severity = s.Findings[0].Severity
		row.worst = row.severity.String() + ": " + s.Findings[0].Title
	}
	if s.Grade != nil && s.Holds == "" {
		row.grade = *s.Grade
	}
	return row
}

// changedCell goes by the lock if one applies, and otherwise by the baseline.
func changedCell(s *report.Server) string {
	switch s.Approval {
	case vocab.ApprovalChanged:
		return "yes"
	case vocab.ApprovalApproved, vocab.ApprovalExpired:
		return "no"
	case vocab.ApprovalUnapproved:
		return "new"
	}
	switch s.Baseline {
	case vocab.BaselineChanged:
		return "yes"
	case vocab.BaselineUnchanged:
		return "no"
	case vocab.BaselineNew:
		return "new"
	}
	return "-"
}

func (row summaryRow) rank() report.Severity {
	if row.unread {
		return report.Critical + 1
	}
	return row.severity
}
