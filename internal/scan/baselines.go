package scan

import (
	"errors"
	"slices"
	"sync"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/checks"
	"github.com/toolfence/toolfence/report"
)

// startLoading reads a target's baseline while its server answers. What it returns waits for that.
func (s *Scanner) startLoading(t Target) func() (*baseline.Baseline, error) {
	load := sync.OnceValues(func() (*baseline.Baseline, error) { return s.Baselines.Load(t.baselineKey) })
	go func() { _, _ = load() }()
	return load
}

// vetBaseline adds to problems if the baseline cannot be read, or could not be replaced afterwards.
func (s *Scanner) vetBaseline(load func() (*baseline.Baseline, error), problems []report.Problem) (*baseline.Baseline, []report.Problem) {
	b, err := load()
	remedy := "Restore the file, or delete it to start afresh from this catalog. --no-baseline scans without it."
	if errors.Is(err, baseline.ErrNewerFormat) {
		remedy = "Upgrade toolfence, or give this one a folder of its own with --baseline-dir."
	} else if err == nil && len(problems) == 0 {
		err, remedy = s.Baselines.CheckWritable(), "Choose another folder with --baseline-dir, or pass --no-baseline."
	}
	if err != nil {
		problems = append(problems, report.Problem{Code: "baseline", Message: err.Error(), Remediation: remedy})
	}
	return b, problems
}

func baselineState(before *baseline.Baseline, findings []report.Finding) string {
	if before == nil {
		return "new"
	}
	if slices.ContainsFunc(findings, isDrift) {
		return "changed"
	}
	return "unchanged"
}

// saver holds on to no catalog, since a fleet's baselines all wait for its report.
func (s *Scanner) saver(t Target, server *report.Server, in checks.Input, mask baseline.Mask) func() error {
	next := in.Baseline
	// What a catalog gives away by itself was masked when it was stored, but credentials may be new.
	if server.Baseline != "unchanged" || !next.HasDefinitions() || len(t.credentials)+len(t.inURL) > 0 {
		next = baseline.Of(in.Catalog, mask)
	}
	return func() error { return s.Baselines.Save(t.baselineKey, server.Target, next, server.ScannedAt) }
}
