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
	case s.Approving:
		return approvalReference{newLockReference(s.Lock, t)}
	case s.Lock != nil:
		return newLockReference(s.Lock, t)
	case s.Baselines != nil && t.IsLive():
		return newBaselineReference(s.Baselines, t)
	}
	return noReference{}
}

type noReference struct{}

func (noReference) prepare(*Subject)                           {}
func (noReference) conclude(*Subject, baseline.Mask, *Outcome) {}

// isDrift reports whether a finding is about an item that differs from the reference.
func isDrift(f report.Finding) bool {
	return f.Item != nil && (f.CheckID == vocab.CheckToolIntegrity || f.CheckID == vocab.CheckApproval)
}
