package scan

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/checks"
	"github.com/toolfence/toolfence/report"
)

// holdToLock tells the checks what the lock says of a target.
func (s *Scanner) holdToLock(t Target, in *checks.Input) {
	in.Approval, in.NeedsApproval = s.Lock.Find(t.LockName()), t.IsLive()
	if !s.Approving {
		return
	}
	// What is about to be accepted is all that differs from the last approval, or from nothing.
	earlier := &baseline.Approval{Baseline: baseline.ForLock(&catalog.Catalog{}, strings.Clone)}
	if in.Approval != nil {
		earlier.Baseline = in.Approval.Baseline
	}
	in.Approval, in.OnlyRiskyDrift = earlier, true
}

// placeInLock records a server's standing, and points the findings on a live one at their lines in the lock.
func (s *Scanner) placeInLock(t Target, server *report.Server) {
	approval := s.Lock.Find(t.LockName())
	if server.Complete {
		server.Approval = standing(approval, t, server)
	}
	if approval == nil || !t.IsLive() {
		return
	}
	server.Source = &report.Location{File: portablePath(s.Lock.Path), Line: approval.Line}
	lines := approval.Lines()
	for _, f := range server.Findings {
		if f.Location == nil {
			continue
		}
		if line, ok := lines[f.Item.Kind+" "+f.Item.Name]; ok {
			f.Location.File, f.Location.Line = server.Source.File, line
		}
	}
}

func standing(approval *baseline.Approval, t Target, server *report.Server) string {
	switch {
	case approval == nil && t.IsLive():
		return "unapproved"
	case approval == nil:
		return ""
	case slices.ContainsFunc(server.Findings, isDrift):
		return "changed"
	case approval.HasExpired(server.ScannedAt):
		return "expired"
	}
	return "approved"
}
