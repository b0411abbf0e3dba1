package scan

import (
	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/internal/target"
	"github.com/toolfence/toolfence/internal/vocab"
	"github.com/toolfence/toolfence/report"
)

// reference is the earlier state that a catalog is compared with: its baseline, the lock, or nothing.
type reference interface {
	// prepare adds the earlier state to the input of the checks.
	prepare(subject *Subject)
	// conclude records how the catalog compared, once the report is filled in.
	conclude(subject *Subject, mask baseline.Mask, outcome *Outcome)
}

func (s *Scanner) referenceFor(t target.Target) reference {
	switch {
	case s.Approving != nil:
		return &approvalReference{lockReference: s.newLockReference(t), terms: *s.Approving, hidden: s.Hidden}
	case s.Lock != nil:
		return s.newLockReference(t)
	case s.Baselines != nil && t.IsLive():
		return newBaselineReference(s.Baselines, t)
	}
	return noReference{}
}

type noReference struct{}

func (noReference) prepare(*Subject)                           {}
func (noReference) conclude(*Subject, baseline.Mask, *Outcome) {}

// isDrift reports whether a finding is about an item or a launch that differs from the reference.
func isDrift(f report.Finding) bool {
	isAboutItem := f.Item != nil && (f.CheckID == vocab.CheckToolIntegrity || f.CheckID == vocab.CheckApproval)
	return isAboutItem || f.RuleID == vocab.RuleLaunchChanged
}
