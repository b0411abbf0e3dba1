package scan

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/checks"
	"github.com/toolfence/toolfence/internal/approval"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/internal/source/contents"
	"github.com/toolfence/toolfence/internal/target"
	"github.com/toolfence/toolfence/internal/vocab"
	"github.com/toolfence/toolfence/report"
)

// lockReference compares a target with what was approved.
type lockReference struct {
	lock    *baseline.Lock
	subject approval.Subject
	matches []approval.Match
	// isRequired is set if it is a finding that the lock lacks the target.
	isRequired bool
	// match is the approval that the target is held to, once that is chosen. It is zero if there is none.
	match approval.Match
	// ownFiles are no part of a folder, and listed is what the target holds besides them.
	ownFiles []string
	listed   contents.Contents
}

func (s *Scanner) newLockReference(t target.Target) *lockReference {
	subject := target.SubjectOf(t)
	// A file is held to the lock once it is approved, and deleting its entry must not set it free unseen.
	wasApproved := s.BaseLock != nil && len(subject.Matches(s.BaseLock.Approvals())) > 0
	return &lockReference{
		lock:       s.Lock,
		subject:    subject,
		matches:    subject.Matches(s.Lock.Approvals()),
		isRequired: t.IsLive() || wasApproved,
		ownFiles:   s.OwnFiles,
	}
}

// choose takes the approval that fits best. One launch may have several, each with a catalog of its own.
func (r *lockReference) choose(in checks.Input) {
	isFarther := func(m approval.Match) bool { return len(m.Differences) > len(r.matches[0].Differences) }
	rivals := slices.DeleteFunc(slices.Clone(r.matches), isFarther)
	if len(rivals) > 1 {
		mask := secret.NewMasker(slices.Concat(in.Credentials, in.TargetCredentials)...).Mask
		faults := map[*baseline.Approval]int{}
		for _, m := range rivals {
			faults[m.Approval] = countFaults(m.Approval, in, mask)
		}
		slices.SortStableFunc(rivals, func(a, b approval.Match) int { return cmp.Compare(faults[a.Approval], faults[b.Approval]) })
	}
	if len(rivals) > 0 {
		r.match = rivals[0]
	}
}

func countFaults(a *baseline.Approval, in checks.Input, mask baseline.Mask) (faults int) {
	if a.HasExpired(time.Now()) {
		faults++
	}
	if a.Files != nil && in.Files != nil && !maps.Equal(a.Files.Digests, in.Files.Digests) {
		faults += 2
	}
	if in.Partial {
		return faults
	}
	return faults + 2*len(a.Baseline.Compare(in.Catalog, mask))
}

func (r *lockReference) prepare(subject *Subject) {
	if slices.ContainsFunc(r.matches, func(m approval.Match) bool { return m.Files != nil }) {
		r.readFiles(subject)
	}
	r.choose(subject.Input)
	subject.Input.Approval = r.match.Approval
	subject.Input.LaunchChanges = approval.Changes(r.match.Differences)
	subject.Input.NeedsApproval = r.isRequired
	r.compareDigest(subject)
	if a := r.match.Approval; a != nil && a.Files != nil {
		held := *a
		held.Files = r.withoutOwn(a.Files)
		subject.Input.Approval = &held
		if !subject.hasFiles() && !subject.Input.Partial {
			subject.Input.Files = &baseline.Files{} // a file has taken the folder's place
		}
	}
}

func (r *lockReference) conclude(subject *Subject, _ baseline.Mask, outcome *Outcome) {
	server := subject.Report
	r.locateFiles(server)
	if r.subject.Server != nil {
		server.Identity = r.subject.Server.Identity
	}
	if server.Complete {
		server.Approval = r.state(server)
	}
	if r.match.Approval == nil {
		return
	}
	server.Terms = approval.TermsOf(r.match.Approval)
	if r.subject.Server != nil {
		r.locateFindings(server)
	}
	if server.Complete && subject.hasFiles() && subject.Input.Files == nil {
		notice := "the lock records no digests for " + server.Target + ", so a changed file would pass; approve again"
		outcome.Notices = append(outcome.Notices, notice)
	}
}

func (r *lockReference) state(server *report.Server) string {
	switch {
	case r.match.Approval == nil && !r.isRequired:
		return ""
	case r.match.Approval == nil, r.match.IsOtherServer():
		return vocab.ApprovalUnapproved
	case slices.ContainsFunc(server.Findings, isDrift):
		return vocab.ApprovalChanged
	case r.match.HasExpired(server.ScannedAt):
		return vocab.ApprovalExpired
	}
	return vocab.ApprovalApproved
}

// locateFindings points the findings on a live server's items, which have no file of their own, at their lines in the lock.
// A changed launch stays where it was changed.
func (r *lockReference) locateFindings(server *report.Server) {
	entry := server.Source
	server.Source = &report.Location{File: target.PortablePath(r.lock.Path), Line: r.match.Line}
	lines := r.match.Lines()
	for i, f := range server.Findings {
		if f.RuleID == vocab.RuleLaunchChanged {
			server.Findings[i].Location = entry
		}
		if f.Location == nil || f.Item == nil {
			continue
		}
		if line, isListed := lines[f.Item.Kind+" "+f.Item.Name]; isListed {
			f.Location.File = server.Source.File
			f.Location.Line = line
		}
	}
}

// JudgeLaunch holds a server that is neither started nor contacted to the lock. Its report has those findings alone.
func (s *Scanner) JudgeLaunch(t target.Target) *report.Server {
	server := NewReport(t)
	unread := checks.Input{Catalog: &catalog.Catalog{}, Target: t.Name(), Partial: true, Now: server.ScannedAt}
	subject := &Subject{Report: server, Input: unread}
	s.newLockReference(t).prepare(subject)
	server.Findings = checks.RunOnLaunch(subject.Input)
	for i := range server.Findings {
		name := secret.Masker{}.Mask(cmp.Or(t.Listing().Name, server.Target))
		server.Findings[i].Item = &report.Item{Kind: string(catalog.ServerField), Name: name}
		server.Findings[i].Location = t.Listing().Location
	}
	server.Finish()
	return server
}
