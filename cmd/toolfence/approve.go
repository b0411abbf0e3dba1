package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/internal/scan"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/render"
	"github.com/toolfence/toolfence/report"
)

func (a *app) approveCommand() *cli.Command {
	return &cli.Command{
		Name: "approve", ArgsUsage: "[TARGET...]", Usage: "pin the catalog in toolfence.lock", Action: a.approve,
		Description: "Shows what each target lists, or what changed since it was approved, and pins it in\n" +
			"toolfence.lock. Commit that file: scans then fail until a change is approved.\n" +
			"Without a target it approves those of toolfence.yaml. It takes a scan's flags too.\n" +
			"Exits 1 and writes nothing if a catalog has high or critical findings.",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "owner", Usage: "record the `NAME` of who answers for the server", Local: true},
			&cli.StringFlag{Name: "note", Usage: "record this `TEXT`, such as why it is needed", Local: true},
			&cli.StringFlag{Name: "expires", Usage: "fail after this `DATE`; or 90d, or never", Local: true, Validator: validator(&a.expires)},
			&cli.BoolFlag{Name: "force", Usage: "approve in spite of such findings", Local: true},
		},
	}
}

func (a *app) approve(ctx context.Context, command *cli.Command) error {
	targets, scanner, err := a.prepare(command)
	if err != nil {
		return err
	}
	if scanner.Lock, err = a.loadLock(false); err != nil {
		return err
	}
	scanner.Lock, scanner.Approving = cmp.Or(scanner.Lock, &baseline.Lock{Path: a.lockPath()}), true
	terms := make([]baseline.Approval, len(targets))
	named := map[string]bool{}
	for i, target := range targets {
		if named[target.LockName()] {
			return fmt.Errorf("two targets would share the lock's entry for %s; give each a name in toolfence.yaml", target.Shown())
		}
		named[target.LockName()] = true
		if terms[i], err = a.termsFor(command, target, scanner.Lock); err != nil {
			return err
		}
	}
	var outcomes []scan.Outcome
	a.supervise(ctx, scanner, targets, func(ctx context.Context) { outcomes = scanner.All(ctx, targets) })
	run := a.judge(outcomes)
	objections := scan.KeepForReview(run)

	closing := render.Closing{Word: "INCOMPLETE", Rest: "nothing was approved", Verdict: report.Incomplete}
	if run.Complete && objections > 0 && !command.Bool("force") {
		closing = render.Closing{Word: "REFUSED", Verdict: report.Fail,
			Rest: "the catalog has " + words.Count(objections, "serious finding") + "; fix or waive, or pass --force"}
	} else if run.Complete {
		if closing, err = a.pin(outcomes, terms); err != nil {
			return err
		}
	}
	a.verdict = closing.Verdict
	return errors.Join(a.publish(run, scanner, &closing), a.keepCatalog(outcomes))
}

// termsFor returns the owner, note and expiry that a target will have: those given, or else those it had.
func (a *app) termsFor(command *cli.Command, target scan.Target, lock *baseline.Lock) (baseline.Approval, error) {
	terms := *cmp.Or(lock.Find(target.LockName()), &baseline.Approval{})
	for name, term := range map[string]*string{"owner": &terms.Owner, "note": &terms.Note} {
		if command.IsSet(name) {
			*term = secret.Masker{}.Mask(command.String(name))
		}
	}
	if command.IsSet("expires") {
		terms.Expires = string(a.expires)
	}
	switch {
	case target.LockName() == "-":
		return terms, errors.New("standard input has no name to be approved under; save it to a file and approve that")
	case terms.HasExpired(time.Now()):
		return terms, fmt.Errorf("the approval of %s expired on %s; give a new term with --expires DATE, 90d or never", target.Shown(), terms.Expires)
	}
	return terms, nil
}

func (a *app) pin(outcomes []scan.Outcome, terms []baseline.Approval) (render.Closing, error) {
	approvals := make([]*baseline.Approval, len(outcomes))
	for i, outcome := range outcomes {
		terms[i].Target, terms[i].Baseline = outcome.Approval.Target, outcome.Approval.Baseline
		approvals[i] = &terms[i]
	}
	changed, err := baseline.Approve(a.lockPath(), approvals)
	rest := "nothing changed, and " + a.lockPath() + " is as it was"
	if changed {
		rest = words.Count(len(approvals), "target") + " pinned in " + a.lockPath() + "; commit it"
	}
	return render.Closing{Word: "APPROVED", Rest: rest}, err
}
