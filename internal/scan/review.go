package scan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/checks"
	"github.com/toolfence/toolfence/internal/approval"
	"github.com/toolfence/toolfence/internal/vocab"
	"github.com/toolfence/toolfence/report"
)

// ReviewLock returns a report for each approval in which the lock differs from the base lock, whether or not its server is a target.
func (s *Scanner) ReviewLock() []*report.Server {
	var reviews []*report.Server
	for _, step := range approval.Between(s.BaseLock.Approvals(), s.Lock.Approvals()) {
		shown := cmp.Or(step.After, step.Before)
		review := &report.Server{Target: approval.Label(shown), Transport: vocab.TransportFile, Activity: vocab.ActivityApproval}
		if step.After == nil {
			review.Findings = []report.Finding{remark("withdrawn", "Withdrawn", nil)}
			review.Finish()
		} else {
			s.reviewStep(step, review)
		}
		reviews = append(reviews, review)
	}
	slices.SortStableFunc(reviews, func(a, b *report.Server) int { return strings.Compare(a.Target, b.Target) })
	return reviews
}

func (s *Scanner) reviewStep(step approval.Step, review *report.Server) {
	set, _ := s.Signatures() // a faulty one has ended the run before
	listed := step.After.Baseline.Catalog()
	earlier := baseline.ForLock(catalogOf(step.Before).Catalog(), strings.Clone) // both sides are masked already
	result := checks.Run(checks.Input{
		Catalog:        listed,
		Target:         review.Target,
		Approval:       &baseline.Approval{Baseline: earlier, Files: filesOf(step.Before)},
		Files:          step.After.Files,
		LaunchChanges:  approval.Changes(approval.LaunchBetween(step.Before, step.After)),
		OnlyRiskyDrift: true,
		Signatures:     set,
	})
	if seen := unapprovedIn(step.Before, seenByGuard(step.After)); len(seen) > 0 {
		result.Findings = append(result.Findings, judgeHidden(seen, step.Before, review.Target, set)...)
	}
	if terms := approval.TermsBetween(step.Before, step.After); terms != nil {
		result.Findings = append(result.Findings, remark("terms", "Terms", approval.Changes(terms)))
	}
	review.IsFirstApproval = step.Before == nil
	Fill(review, listed, result)
	KeepForReview(review, report.High)
	if len(review.Findings) == 0 && !review.IsFirstApproval {
		review.Findings = []report.Finding{remark("renewed", "Approved again, with no change that can be shown", nil)}
		review.Finish()
	}
}

// remark is a change of an approval that is no change of its server.
func remark(name, title string, changes []report.Change) report.Finding {
	return report.Finding{
		CheckID:    vocab.CheckApproval,
		RuleID:     vocab.CheckApproval + "/" + name,
		Severity:   report.Info,
		Confidence: report.Certain,
		Title:      title,
		Changes:    changes,
	}
}

// KeepForReview leaves in a report the changes, and what is wrong with the catalog itself from a severity up.
func KeepForReview(server *report.Server, lowest report.Severity) {
	server.Findings = slices.DeleteFunc(server.Findings, func(f report.Finding) bool {
		isAboutContent := f.Item != nil || server.Transport == vocab.TransportSource
		return f.CheckID != vocab.CheckApproval && (!isAboutContent || f.Severity < lowest)
	})
	RewordAsChanges(server.Findings)
	server.Finish()
	server.Score, server.Grade = nil, nil
	server.Approval = ""
}
