package render

import (
	"cmp"
	"slices"

	"github.com/toolfence/toolfence/internal/vocab"
	"github.com/toolfence/toolfence/internal/vocab/problem"
	"github.com/toolfence/toolfence/report"
)

// summaryRow is one server's line in the summary of a fleet. Its text is not yet harmless.
type summaryRow struct {
	target, grade, changed, worst string
	// clients is empty where it would say the same of every server.
	clients  string
	severity report.Severity
	unread   bool
}

// summaryOf opens with the servers that were not read and why; the others follow, worst first.
func summaryOf(run *report.Run) (rows []summaryRow) {
	if len(run.Servers) < 2 {
		return nil
	}
	namesClients := hasSeveralUsers(run)
	for _, s := range run.Servers {
		row := summaryRowOf(s)
		if namesClients {
			row.clients = clientsOf(s)
		}
		rows = append(rows, row)
	}
	slices.SortStableFunc(rows, func(a, b summaryRow) int { return cmp.Compare(b.rank(), a.rank()) })
	return rows
}

func summaryRowOf(s *report.Server) summaryRow {
	row := summaryRow{target: s.Target, grade: "-", changed: changedCell(s), unread: !s.Complete}
	worst := worstOnEntries(s)
	if len(s.Findings) > 0 && s.Findings[0].Severity >= worst.Severity {
		worst = report.EntryFinding{Severity: s.Findings[0].Severity, Title: s.Findings[0].Title}
	}
	switch {
	case row.unread && s.Errors[0].Code == problem.NotStarted:
		row.worst = "not read: its command was not started"
	case row.unread:
		row.worst = "not read: " + s.Errors[0].Message
	case worst.Severity > report.Info:
		row.severity = worst.Severity
		row.worst = row.severity.String() + ": " + worst.Title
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
