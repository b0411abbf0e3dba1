package scan

import (
	"context"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/checks"
	"github.com/toolfence/toolfence/report"
)

// Compare reports how one catalog differs from another, and nothing else.
func (s *Scanner) Compare(ctx context.Context, before, after Target) *report.Server {
	earlier, old := s.observe(ctx, s.authorised(ctx, before))
	oldResult := checks.Run(old.Input)
	fill(earlier, old.Catalog, oldResult)

	server, in := s.observe(ctx, s.authorised(ctx, after))
	if earlier.Complete {
		in.Baseline = baseline.Of(old.Catalog, oldResult.Mask)
	}
	result := checks.Run(in.Input)
	result.Findings = slices.DeleteFunc(result.Findings, func(f report.Finding) bool { return !isDrift(f) })
	server.Errors = append(earlier.Errors, server.Errors...)
	fill(server, in.Catalog, result)
	asPlainChanges(server.Findings)
	// A score of the differences alone would mean nothing.
	server.Target, server.Score, server.Grade = earlier.Target+" → "+server.Target, nil, nil
	return server
}

func isDrift(f report.Finding) bool {
	return f.Item != nil && (f.CheckID == "tool-integrity" || f.CheckID == "approval")
}

// asPlainChanges rewords drift findings for someone who asked to see the changes, and needs no warning of them.
func asPlainChanges(findings []report.Finding) {
	for i := range findings {
		if f := &findings[i]; isDrift(*f) {
			f.Title, _, _ = strings.Cut(f.Title, " ")
			if f.Remediation = ""; len(f.Changes) == 0 || f.Evidence != "" {
				f.Detail = ""
			}
		}
	}
}
