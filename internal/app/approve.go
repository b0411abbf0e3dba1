package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/internal/approval"
	"github.com/toolfence/toolfence/internal/scan"
	"github.com/toolfence/toolfence/internal/target"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/internal/vocab"
	"github.com/toolfence/toolfence/render"
	"github.com/toolfence/toolfence/report"
)

// Approve pins the launches and catalogs of all the targets in the lock, or of none. force does so in spite of serious findings.
func (j *Job) Approve(ctx context.Context, terms approval.Terms, force bool) (*Result, error) {
	lock, err := j.settings.readLock()
	if errors.Is(err, fs.ErrNotExist) {
		lock = &baseline.Lock{Path: j.settings.LockPath()}
	} else if err != nil {
		return nil, err
	}
	if err := j.checkApprovable(lock, terms); err != nil {
		return nil, err
	}
	j.scanner.Lock = lock
	j.scanner.Approving = &terms
	j.scanner.Registry = j.Registry
	if !terms.WithoutHidden {
		j.scanner.Hidden = hiddenStore(strings.Clone).Load
	}
	outcomes := j.scanner.ScanAll(ctx, j.Targets)
	run := j.judge(outcomes)
	objections := keepForReview(run, outcomes)

	var closing render.Closing
	switch {
	case !run.Complete:
		closing = render.Closing{Word: "INCOMPLETE", Rest: "nothing was approved", Verdict: report.Incomplete}
	case objections > 0 && !force:
		reason := "the catalog has " + words.Count(objections, "serious finding") + "; fix or waive, pass --deny-tool, or pass --force"
		closing = render.Closing{Word: "REFUSED", Rest: reason, Verdict: report.Fail}
	default:
		if closing, err = j.pin(run, outcomes, terms); err != nil {
			return nil, err
		}
	}
	return &Result{Run: run, Verdict: closing.Verdict, Closing: &closing, Catalog: firstCatalog(outcomes)}, nil
}

// checkApprovable finds what would stop an approval before anything is contacted.
func (j *Job) checkApprovable(lock *baseline.Lock, terms approval.Terms) error {
	if len(j.Unvisited) > 0 {
		return errors.New("approve reads each server's catalog, which --offline forbids; leave it out")
	}
	if len(j.Setups) > 0 && len(j.Targets) == 0 {
		return errors.New("an agent's settings are approved with the scripts that they run; give the folder of the project or plugin")
	}
	for _, glob := range slices.Concat(terms.OnlyTools, terms.DenyTools) {
		if _, err := path.Match(glob, ""); err != nil {
			return fmt.Errorf("%s is not a glob; write one such as delete_*, with a backslash before a literal [", glob)
		}
	}
	for _, t := range j.Targets {
		if t.LockName() == target.Stdin {
			return errors.New("standard input has no name to be approved under; save it to a file and approve that")
		}
		subject := target.SubjectOf(t)
		matches := subject.Matches(lock.Approvals())
		if len(matches) > 0 && subject.Draft(matches[0].Approval, terms).HasExpired(time.Now()) {
			const remedy = "give a new term with --expires DATE, 90d or never"
			return fmt.Errorf("the approval of %s expired on %s; %s", t.Shown(), matches[0].Expires, remedy)
		}
	}
	return nil
}

func (j *Job) pin(run *report.Run, outcomes []scan.Outcome, terms approval.Terms) (render.Closing, error) {
	var renewals []approval.Renewal
	for _, outcome := range outcomes {
		renewals = append(renewals, outcome.Renewal)
		run.Notices = append(run.Notices, idleRules(outcome, terms)...)
	}
	for _, t := range j.Targets {
		if t.IsLive() {
			target.SubjectOf(t).AddSpelling(spellingOf(t), renewals)
		}
	}
	bystanders := target.SubjectsOf(target.Configured(j.settings.Config))
	path := j.settings.LockPath()
	nextStep := "; commit it"
	// The user's own lock is in no repository, and no other command need have made its folder.
	if own, err := stateFolder(defaultLock); err == nil && path == own {
		nextStep = ""
		_ = os.MkdirAll(filepath.Dir(path), 0o700) // writing the lock says what is wrong
	}
	changed, err := baseline.EditLock(path, func(earlier []*baseline.Approval) []*baseline.Approval {
		all, withdrawn := approval.Renew(earlier, renewals, bystanders, terms)
		for _, a := range withdrawn {
			run.Notices = append(run.Notices, "the earlier approval of "+approval.Label(a)+" is withdrawn; --keep-previous would keep it")
		}
		return all
	})
	if err != nil {
		return render.Closing{}, err
	}
	for _, r := range renewals {
		_ = hiddenStore(strings.Clone).Clear(r.Approval) // what stays is approved already
	}
	rest := "nothing changed, and " + path + " is as it was"
	if changed {
		rest = words.Count(len(renewals), "target") + " pinned in " + path + nextStep
	}
	return render.Closing{Word: "APPROVED", Rest: rest}, nil
}

// idleRules points out a glob that fits no tool, since a mistyped one denies nothing.
func idleRules(outcome scan.Outcome, terms approval.Terms) (notices []string) {
	for _, glob := range slices.Concat(terms.OnlyTools, terms.DenyTools) {
		alone := baseline.ToolRules{Only: []string{glob}}
		if glob != "" && !slices.ContainsFunc(outcome.Report.Tools, func(tool report.Tool) bool { return alone.Offers(tool.Name) }) {
			const notice = "the rule %s fits no tool of %s; it is kept for tools to come"
			notices = append(notices, fmt.Sprintf(notice, glob, outcome.Report.Target))
		}
	}
	return notices
}

// keepForReview leaves the changes and what is wrong with the catalog itself, and counts the findings that stop an approval.
func keepForReview(run *report.Run, outcomes []scan.Outcome) (objections int) {
	for i, server := range run.Servers {
		scan.KeepForReview(server, report.Medium)
		rules := outcomes[i].Renewal.Approval.Tools
		for _, f := range server.Findings {
			isDenied := f.Tool != "" && !rules.Offers(f.Tool)
			if f.CheckID != vocab.CheckApproval && f.Severity >= report.High && !isDenied {
				objections++
			}
		}
	}
	run.Findings, run.Waived = nil, nil
	run.FailOn = report.Threshold(report.High)
	run.Counts = report.NewRun(run.Servers, run.FailOn).Counts
	return objections
}
