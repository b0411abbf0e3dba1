package scan

import (
	"errors"
	"slices"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/target"
	"github.com/toolfence/toolfence/internal/vocab"
	"github.com/toolfence/toolfence/internal/vocab/problem"
	"github.com/toolfence/toolfence/report"
)

// baselineReference compares a live server with its last complete scan.
type baselineReference struct {
	store *baseline.Store
	key   baseline.Key
	// loaded is closed once earlier and err are set.
	loaded  chan struct{}
	earlier *baseline.Baseline
	err     error
}

// newBaselineReference starts reading the baseline, so that this is done while the server answers.
func newBaselineReference(store *baseline.Store, t target.Target) *baselineReference {
	r := &baselineReference{store: store, key: t.BaselineKey(), loaded: make(chan struct{})}
	go func() {
		defer close(r.loaded)
		r.earlier, r.err = store.Load(r.key)
	}()
	return r
}

// prepare makes the scan incomplete if the baseline cannot be read, or could not be replaced afterwards.
func (r *baselineReference) prepare(subject *Subject) {
	<-r.loaded
	subject.Input.Baseline = r.earlier
	fail := func(err error, remedy string) {
		failure := report.Problem{Code: problem.Baseline, Message: err.Error(), Remediation: remedy}
		subject.Report.Errors = append(subject.Report.Errors, failure)
	}
	switch {
	case errors.Is(r.err, baseline.ErrNewerFormat):
		fail(r.err, "Upgrade toolfence, or give this one a folder of its own with --baseline-dir.")
	case r.err != nil:
		fail(r.err, "Restore the file, or delete it to start afresh from this catalog. --no-baseline scans without it.")
	case len(subject.Report.Errors) == 0:
		if err := r.store.CheckWritable(); err != nil {
			fail(err, "Choose another folder with --baseline-dir, or pass --no-baseline.")
		}
	}
}

func (r *baselineReference) conclude(subject *Subject, mask baseline.Mask, outcome *Outcome) {
	server := subject.Report
	if !server.Complete {
		return
	}
	switch {
	case r.earlier == nil:
		server.Baseline = vocab.BaselineNew
	case slices.ContainsFunc(server.Findings, isDrift):
		server.Baseline = vocab.BaselineChanged
	default:
		server.Baseline = vocab.BaselineUnchanged
	}
	if r.earlier != nil && r.earlier.InheritedFrom() != "" {
		outcome.Notices = append(outcome.Notices, server.Target+" was compared with the last scan of "+mask(r.earlier.InheritedFrom()))
	}
	// An outage must not make a server's tools new when they come back, which would hide a change to them.
	if len(server.Tools) == 0 && slices.ContainsFunc(server.Findings, isRemovedTool) {
		const notice = " listed no tools, so its baseline was kept; if they are gone for good, delete it or pass --no-baseline"
		outcome.Notices = append(outcome.Notices, server.Target+notice)
		return
	}
	// What a catalog gives away by itself was masked when it was stored, but credentials may be new.
	hasCredentials := len(subject.Input.Credentials) > 0 || len(subject.Input.TargetCredentials) > 0
	next := r.earlier
	if server.Baseline != vocab.BaselineUnchanged || !next.HasDefinitions() || hasCredentials {
		next = baseline.Of(subject.Input.Catalog, mask)
	}
	// The function must not hold on to a catalog or the earlier baseline, since a fleet's all wait for its report.
	store, key := r.store, r.key
	outcome.SaveBaseline = func() error { return store.Save(key, server.Target, next, server.ScannedAt) }
}

// isRemovedTool is for a catalog without tools, in which a tool can differ in no other way.
func isRemovedTool(f report.Finding) bool { return isDrift(f) && f.Item.Kind == string(catalog.Tool) }
