package scan

import (
	"context"
	"runtime"
	"slices"

	"github.com/toolfence/toolfence/internal/target"
	"github.com/toolfence/toolfence/internal/vocab/problem"
	"github.com/toolfence/toolfence/report"
)

// JudgeSetups returns reports on skills, plugins and settings that were found beside a client's servers. They leave out
// whatever is about a server, since each of those has a report of its own.
func (s *Scanner) JudgeSetups(ctx context.Context, setups []target.Target) []*report.Server {
	reports := make([]*report.Server, len(setups))
	sideBySide := make([]target.Target, len(setups))
	for i, t := range setups {
		sideBySide[i] = smallFolder{t}
	}
	schedule(sideBySide, runtime.GOMAXPROCS(0), func(i int) {
		subject := s.Observe(ctx, setups[i])
		result := s.runChecks(ctx, subject)
		result.Findings = slices.DeleteFunc(result.Findings, isAboutServer)
		subject.Report.Errors = slices.DeleteFunc(subject.Report.Errors, func(p report.Problem) bool {
			return p.Code == problem.UnsupportedLanguage || p.Code == problem.NoSource
		})
		Fill(subject.Report, subject.Input.Catalog, result)
		s.Progress(subject.Report.Target, "")
		reports[i] = subject.Report
	})
	return reports
}

// smallFolder need not wait for other folders.
type smallFolder struct{ target.Target }

func (smallFolder) Queue() target.Queue { return target.Queue{} }

func isAboutServer(f report.Finding) bool {
	isInFile := f.Location != nil && f.Location.Line > 0
	return f.CheckID != "malicious-code" && (!isInFile || f.Item != nil || f.CheckID == "source-taint")
}
