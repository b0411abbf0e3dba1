package scan

import (
	"strings"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/approval"
	"github.com/toolfence/toolfence/internal/ui/words"
)

// approvalReference shows what an approval would accept: all that differs from the last approval, or from nothing.
type approvalReference struct {
	*lockReference
	terms approval.Terms
	draft *baseline.Approval
	// release is the one that was started, and notice says why the registry gave none, or how to vet it.
	release *baseline.Release
	notice  string
	// hidden is nil if what guards have seen is to be left out.
	hidden func(*baseline.Approval) (*catalog.Catalog, error)
}

// catalogOf returns an empty catalog for no approval.
func catalogOf(a *baseline.Approval) *baseline.Baseline {
	if a == nil {
		return baseline.ForLock(&catalog.Catalog{}, strings.Clone)
	}
	return a.Baseline
}

// filesOf returns no files for an approval that records none, and for no approval.
func filesOf(a *baseline.Approval) *baseline.Files {
	if a == nil || a.Files == nil {
		return &baseline.Files{}
	}
	return a.Files
}

func (r *approvalReference) prepare(subject *Subject) {
	r.readFiles(subject)
	r.choose(subject.Input)
	r.draft = r.subject.Draft(r.match.Approval, r.terms)
	subject.Input.Approval = &baseline.Approval{Baseline: catalogOf(r.match.Approval)}
	subject.Input.Approval.Files, r.draft.Files = r.withoutOwn(filesOf(r.match.Approval)), subject.Input.Files
	r.draft.Release = r.release
	if p := subject.seen.Package; p != nil && p.Name == r.draft.Target {
		r.draft.Release = &baseline.Release{Version: p.Version, Digest: p.Digest}
	}
	if r.draft.Launch != nil || r.draft.Release != nil {
		subject.Input.LaunchChanges = approval.Changes(approval.LaunchBetween(r.match.Approval, r.draft))
	}
	subject.Input.OnlyRiskyDrift = true
}

func (r *approvalReference) conclude(subject *Subject, mask baseline.Mask, outcome *Outcome) {
	r.lockReference.conclude(subject, mask, outcome)
	subject.Report.Terms = approval.TermsOf(r.draft)
	subject.Report.IsFirstApproval = r.match.Approval == nil
	if subject.Report.Complete {
		r.draft.Baseline = catalogOf(r.match.Approval).Updated(subject.Input.Catalog, mask)
		r.addHidden(subject, mask, outcome)
	}
	if r.notice != "" {
		outcome.Notices = append(outcome.Notices, words.Shorten(mask(r.notice), MaxMessageBytes))
	}
	if r.draft.Files != nil {
		outcome.Notices = append(outcome.Notices, mask(heldFilesNotice(subject.Report.Target, r.draft.Files, r.listed.Unheld)))
	}
	outcome.Renewal = approval.Renewal{Subject: r.subject, Approval: r.draft}
}
