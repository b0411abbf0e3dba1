package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/internal/scan"
)

func (a *app) scanCommand() *cli.Command {
	return &cli.Command{Name: "scan", ArgsUsage: "[TARGET...]", Usage: "scan those, or the targets of toolfence.yaml", Action: a.scan}
}

func (a *app) scan(ctx context.Context, command *cli.Command) error {
	targets, scanner, err := a.prepare(command)
	if err != nil {
		return err
	}
	if err := a.trackDrift(scanner, slices.ContainsFunc(targets, scan.Target.IsLive)); err != nil {
		return err
	}
	var outcomes []scan.Outcome
	a.supervise(ctx, scanner, targets, func(ctx context.Context) { outcomes = scanner.All(ctx, targets) })
	if err := a.conclude(command, scanner, "scan", false, outcomes...); err != nil {
		return err
	}
	failures := []error{a.keepCatalog(outcomes)}
	for _, outcome := range outcomes {
		if err := outcome.SaveBaseline(); err != nil {
			failures = append(failures, fmt.Errorf("%w; choose another folder with --baseline-dir, or pass --no-baseline", err))
		}
	}
	return errors.Join(failures...)
}

// trackDrift gives the scanner the lock, or else the baselines.
func (f *flags) trackDrift(scanner *scan.Scanner, hasLiveTargets bool) (err error) {
	if scanner.Lock, err = f.loadLock(f.lock != ""); err == nil && scanner.Lock == nil && !f.noBaseline && hasLiveTargets {
		scanner.Baselines, err = f.baselines()
	}
	return err
}

func (f *flags) baselines() (*baseline.Store, error) {
	if f.baselineDir != "" {
		return &baseline.Store{Dir: f.baselineDir}, nil
	}
	folder, err := stateFolder("baselines")
	if err != nil {
		return nil, fmt.Errorf("there is no home folder for baselines (%w); pass --baseline-dir or --no-baseline", err)
	}
	return &baseline.Store{Dir: folder}, nil
}
