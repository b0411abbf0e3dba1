package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/internal/scan"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/internal/target"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/internal/vocab"
	"github.com/toolfence/toolfence/render"
	"github.com/toolfence/toolfence/report"
)

// Terms are what is recorded with an approval. One that is nil stays as it was.
type Terms struct {
	Owner, Note *string
	// Expires is the last day, or "" for none.
	Expires *string
	// Force approves in spite of serious findings.
	Force bool
}

// Approve pins the catalogs of all the targets in the lock, or of none.
func (j *Job) Approve(ctx context.Context, terms Terms) (*Result, error) {
	lock, err := j.settings.readLock()
	if errors.Is(err, fs.ErrNotExist) {
		lock = &baseline.Lock{Path: j.settings.LockPath()}
	} else if err != nil {
		return nil, err
	}
	approvals, err := draftApprovals(j.Targets, lock, terms)
	if err != nil {
		return nil, err
	}
	j.scanner.Lock = lock
	j.scanner.Approving = true
	outcomes := j.scanner.ScanAll(ctx, j.Targets)
	run := j.judge(outcomes)
	objections := keepForReview(run)

	var closing render.Closing
	switch {
	case !run.Complete:
		closing = render.Closing{Word: "INCOMPLETE", Rest: "nothing was approved", Verdict: report.Incomplete}
	case objections > 0 && !terms.Force:
		reason := "the catalog has " + words.Count(objections, "serious finding") + "; fix or waive, or pass --force"
		closing = render.Closing{Word: "REFUSED", Rest: reason, Verdict: report.Fail}
	default:
		if closing, err = pin(j.settings.LockPath(), approvals, outcomes); err != nil {
			return nil, err
		}
	}
	return &Result{Run: run, Verdict: closing.Verdict, Closing: &closing, Catalog: firstCatalog(outcomes)}, nil
}

// draftApprovals returns each target's approval but for its catalog, so that a fault shows before anything is contacted.
func draftApprovals(targets []target.Target, lock *baseline.Lock, terms Terms) ([]*baseline.Approval, error) {
	var approvals []*baseline.Approval
	named := map[string]bool{}
	for _, t := range targets {
		name := t.LockName()
		if named[name] {
			return nil, fmt.Errorf("two targets would share the lock's entry for %s; give each a name in toolfence.yaml", t.Shown())
		}
		named[name] = true
		if name == target.Stdin {
			return nil, errors.New("standard input has no name to be approved under; save it to a file and approve that")
		}
		var approval baseline.Approval
		if earlier := target.ApprovalIn(lock, t); earlier != nil {
			approval = *earlier
		}
		approval.Target = name
		terms.applyTo(&approval)
		if approval.HasExpired(time.Now()) {
			const remedy = "give a new term with --expires DATE, 90d or never"
			return nil, fmt.Errorf("the approval of %s expired on %s; %s", t.Shown(), approval.Expires, remedy)
		}
		approvals = append(approvals, &approval)
	}
	return approvals, nil
}

func (t Terms) applyTo(approval *baseline.Approval) {
	if t.Owner != nil {
		approval.Owner = secret.Masker{}.Mask(*t.Owner)
	}
	if t.Note != nil {
		approval.Note = secret.Masker{}.Mask(*t.Note)
	}
	if t.Expires != nil {
		approval.Expires = *t.Expires
	}
}

func pin(path string, approvals []*baseline.Approval, outcomes []scan.Outcome) (render.Closing, error) {
	for i, outcome := range outcomes {
		approvals[i].Baseline = outcome.Snapshot
	}
	changed, err := baseline.Approve(path, approvals)
	rest := "nothing changed, and " + path + " is as it was"
	if changed {
		rest = words.Count(len(approvals), "target") + " pinned in " + path + "; commit it"
	}
	return render.Closing{Word: "APPROVED", Rest: rest}, err
}

// keepForReview leaves the changes and what is wrong with the catalog itself, and counts the findings that stop an approval.
func keepForReview(run *report.Run) (objections int) {
	for _, server := range run.Servers {
		server.Findings = slices.DeleteFunc(server.Findings, func(f report.Finding) bool { return !needsReview(f, server) })
		for _, f := range server.Findings {
			if f.CheckID != vocab.CheckApproval && f.Severity >= report.High {
				objections++
			}
		}
		scan.RewordAsChanges(server.Findings)
		server.Finish()
		server.Score, server.Grade = nil, nil
		server.Approval = ""
	}
	run.Findings, run.Waived = nil, nil
	run.FailOn = report.Threshold(report.High)
	run.Counts = report.NewRun(run.Servers, run.FailOn).Counts
	return objections
}

func needsReview(f report.Finding, server *report.Server) bool {
	isAboutContent := f.Item != nil || server.Transport == vocab.TransportSource
	return isAboutContent && (f.CheckID == vocab.CheckApproval || f.Severity >= report.Medium)
}
