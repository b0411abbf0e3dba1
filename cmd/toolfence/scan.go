package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/internal/process"
	"github.com/toolfence/toolfence/internal/progress"
	"github.com/toolfence/toolfence/internal/scan"
	"github.com/toolfence/toolfence/render"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/signatures"
)

func (a *app) scanCommand() *cli.Command {
	return &cli.Command{Name: "scan", ArgsUsage: "TARGET...", Usage: "the same as without the word", Action: a.scan}
}

func (a *app) scan(ctx context.Context, command *cli.Command) error {
	targets, err := a.targets(command)
	if err != nil {
		return err
	}
	if err := a.checkOutputs(command.Args().Slice(), len(targets)); err != nil {
		return err
	}
	scanner, err := a.scanner(slices.ContainsFunc(targets, scan.Target.IsLive))
	if err != nil {
		return err
	}
	outcomes := a.observe(ctx, scanner, targets)
	servers := make([]*report.Server, len(outcomes))
	for i, outcome := range outcomes {
		servers[i] = outcome.Report
	}
	run := report.NewRun(servers, a.failOn)
	a.verdict = run.Verdict()
	if err := a.publish(run); err != nil {
		return err
	}
	failures := []error{a.keepCatalog(outcomes[0].Catalog)}
	for _, outcome := range outcomes {
		if err := outcome.SaveBaseline(); err != nil {
			failures = append(failures, fmt.Errorf("%w; choose another folder with --baseline-dir, or pass --no-baseline", err))
		}
	}
	return errors.Join(failures...)
}

func (a *app) scanner(anyLive bool) (*scan.Scanner, error) {
	scanner := &scan.Scanner{
		Timeout: a.timeout, KeepCatalog: a.saveCatalog != "", Version: version(),
		Signatures: sync.OnceValues(func() (*signatures.Set, error) { return signatures.Load(a.signatureDirs...) }),
	}
	go func() { _, _ = scanner.Signatures() }()
	if len(a.signatureDirs) > 0 {
		if _, err := scanner.Signatures(); err != nil {
			return nil, err
		}
	}
	if a.noBaseline || !anyLive {
		return scanner, nil
	}
	scanner.Baselines = &baseline.Store{Dir: a.baselineDir}
	if a.baselineDir == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return nil, fmt.Errorf("there is no home folder for baselines (%w); pass --baseline-dir or --no-baseline", err)
		}
		scanner.Baselines.Dir = filepath.Join(home, ".toolfence", "baselines")
	}
	return scanner, nil
}

// observe runs the scans. When it returns, on Ctrl-C too, no process that they started is left.
func (a *app) observe(ctx context.Context, scanner *scan.Scanner, targets []scan.Target) []scan.Outcome {
	killStrays := func() {}
	if a.child != nil {
		killStrays = process.AdoptStrays()
		defer killStrays()
	}
	if slices.ContainsFunc(targets, scan.Target.IsLive) {
		var stop context.CancelFunc
		ctx, stop = signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
		defer stop()
		// A signal ends the listing and the report follows. Work that does not heed it is not waited for.
		defer context.AfterFunc(ctx, func() {
			time.Sleep(time.Second)
			killStrays()
			fmt.Fprintln(os.Stderr, "toolfence: interrupted")
			os.Exit(int(report.Incomplete))
		})()
	}
	line := progress.New(len(targets))
	scanner.Progress = func(target, step string) { line.Step(render.Visible(target), step) }
	if width := terminalWidth(os.Stderr); width > 0 && os.Getenv("TERM") != "dumb" {
		defer line.Show(os.Stderr, width)()
	}
	return scanner.All(ctx, targets)
}
