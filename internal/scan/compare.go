package scan

import (
	"context"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/checks"
	"github.com/toolfence/toolfence/internal/target"
	"github.com/toolfence/toolfence/report"
)

// Compare reports how one catalog or release differs from another, and nothing else.
func (s *Scanner) Compare(ctx context.Context, before, after target.Target) *report.Server {
	earlier := s.Observe(ctx, target.Authorize(ctx, before, s.Options))
	earlierResult := checks.Run(earlier.Input)
	Fill(earlier.Report, earlier.Input.Catalog, earlierResult)

	later := s.Observe(ctx, target.Authorize(ctx, after, s.Options))
	if earlier.Report.Complete {
		later.Input.Baseline = baseline.Of(earlier.Input.Catalog, earlierResult.Mask)
	}
	result := checks.Run(later.Input)
	var ofRelease []report.Finding
	if earlier.hasFiles() && later.hasFiles() {
		mask := func(text string) string { return earlierResult.Mask(result.Mask(text)) }
		ofRelease = append(s.compareReleases(earlier, later, mask), newFaults(earlierResult.Findings, result.Findings)...)
	}
	result.Findings = slices.Concat(ofRelease, slices.DeleteFunc(result.Findings, func(f report.Finding) bool { return !isDrift(f) }))

	server := later.Report
	server.Errors = slices.Concat(earlier.Report.Errors, server.Errors)
	Fill(server, later.Input.Catalog, result)
	RewordAsChanges(server.Findings)
	server.Target = earlier.Report.Target + " → " + server.Target
	// A score of the differences alone would mean nothing.
	server.Score, server.Grade = nil, nil
	return server
}

// RewordAsChanges rewords drift findings for someone who asked to see the changes, and needs no warning of them.
func RewordAsChanges(findings []report.Finding) {
	for i := range findings {
		f := &findings[i]
		if !isDrift(*f) {
			continue
		}
		f.Title, _, _ = strings.Cut(f.Title, " ")
		f.Remediation = ""
		if len(f.Changes) == 0 || f.Evidence != "" {
			f.Detail = ""
		}
	}
}
