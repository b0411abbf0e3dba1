package scan

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/target"
	"github.com/toolfence/toolfence/internal/vocab"
	"github.com/toolfence/toolfence/report"
)

// lockReference compares a target with what was approved.
type lockReference struct {
	path string
	// approval is nil if the lock has none for the target.
	approval *baseline.Approval
	isLive   bool
}

func newLockReference(lock *baseline.Lock, t target.Target) lockReference {
	return lockReference{path: lock.Path, approval: target.ApprovalIn(lock, t), isLive: t.IsLive()}
}

func (r lockReference) prepare(subject *Subject) {
	subject.Input.Approval = r.approval
	subject.Input.NeedsApproval = r.isLive
}

func (r lockReference) conclude(subject *Subject, _ baseline.Mask, _ *Outcome) {
	if subject.Report.Complete {
		subject.Report.Approval = r.state(subject.Report)
	}
	if r.approval != nil && r.isLive {
		r.locateFindings(subject.Report)
	}
}

func (r lockReference) state(server *report.Server) string {
	switch {
	case r.approval == nil && r.isLive:
		return vocab.ApprovalUnapproved
	case r.approval == nil:
		return "" // a file or folder is held to the lock only once it is approved
	case slices.ContainsFunc(server.Findings, isDrift):
		return vocab.ApprovalChanged
	case r.approval.HasExpired(server.ScannedAt):
		return vocab.ApprovalExpired
	}
	return vocab.ApprovalApproved
}

// locateFindings points the findings on a live server, which has no file of its own, at their lines in the lock.
func (r lockReference) locateFindings(server *report.Server) {
	server.Source = &report.Location{File: target.PortablePath(r.path), Line: r.approval.Line}
	lines := r.approval.Lines()
	for _, f := range server.Findings {
		if f.Location == nil {
			continue
		}
		if line, isListed := lines[f.Item.Kind+" "+f.Item.Name]; isListed {
			f.Location.File = server.Source.File
			f.Location.Line = line
		}
	}
}

// approvalReference shows what an approval would accept: all that differs from the last approval, or from nothing.
type approvalReference struct{ lockReference }

func (r approvalReference) earlier() *baseline.Baseline {
	if r.approval == nil {
		return baseline.ForLock(&catalog.Catalog{}, strings.Clone)
	}
	return r.approval.Baseline
}

func (r approvalReference) prepare(subject *Subject) {
	subject.Input.Approval = &baseline.Approval{Baseline: r.earlier()}
	subject.Input.NeedsApproval = r.isLive
	subject.Input.OnlyRiskyDrift = true
}

func (r approvalReference) conclude(subject *Subject, mask baseline.Mask, outcome *Outcome) {
	r.lockReference.conclude(subject, mask, outcome)
	if subject.Report.Complete {
		outcome.Snapshot = r.earlier().Updated(subject.Input.Catalog, mask)
	}
}
