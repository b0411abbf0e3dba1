package scan

import (
	"slices"

	"github.com/toolfence/toolfence/report"
)

// KeepForReview leaves the changes and what is wrong with the catalog itself, and counts what stops approval.
func KeepForReview(run *report.Run) (objections int) {
	for _, server := range run.Servers {
		server.Findings = slices.DeleteFunc(server.Findings, func(f report.Finding) bool {
			return f.Item == nil && server.Transport != "source" || f.CheckID != "approval" && f.Severity < report.Medium
		})
		for _, f := range server.Findings {
			if f.CheckID != "approval" && f.Severity >= report.High {
				objections++
			}
		}
		asPlainChanges(server.Findings)
		server.Finish()
		server.Score, server.Grade, server.Approval = nil, nil, ""
	}
	run.Findings, run.Waived = nil, nil
	run.Counts, run.FailOn = report.NewRun(run.Servers, 0).Counts, report.Threshold(report.High)
	return objections
}
