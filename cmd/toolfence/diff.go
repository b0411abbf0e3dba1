package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/render"
	"github.com/toolfence/toolfence/report"
)

func (a *app) diffCommand() *cli.Command {
	return &cli.Command{
		Name: "diff", ArgsUsage: "OLD NEW", Usage: "compare two catalogs", Action: a.diff,
		Description: "Shows how one catalog differs from another, the risky changes first. Each is a file or a URL.\n" +
			"Exits 1 if they differ; with --drift risky, only if a change adds reach or an instruction.\n" +
			"It takes a scan's flags for connecting and reporting.",
	}
}

func (a *app) diff(ctx context.Context, command *cli.Command) error {
	if given := command.NArg() + min(len(a.child), 1); given != 2 || a.targetList != "" || a.shard.part != nil {
		return errors.New("diff compares two catalogs: toolfence diff OLD NEW")
	}
	targets, scanner, err := a.prepare(command)
	if err != nil {
		return err
	}
	if len(a.clientFiles)+len(a.problems) > 0 {
		return errors.New("diff compares catalogs, not client configurations; save each server's with --save-catalog")
	}
	// A default in the configuration is about scans. Here it would make different catalogs exit 0.
	scanner.OnlyRiskyDrift = scanner.OnlyRiskyDrift && command.IsSet("drift")
	var server *report.Server
	a.supervise(ctx, scanner, targets, func(ctx context.Context) { server = scanner.Compare(ctx, targets[0], targets[1]) })
	failOn := report.Threshold(report.Low)
	if command.IsSet("fail-on") {
		failOn = a.failOn
	} else if scanner.OnlyRiskyDrift {
		failOn = report.Threshold(report.Medium)
	}
	run := report.NewRun([]*report.Server{server}, failOn)
	a.verdict = run.Verdict()
	return a.publish(run, scanner, diffClosing(server, a.verdict))
}

func diffClosing(server *report.Server, verdict report.Verdict) *render.Closing {
	risky := len(slices.DeleteFunc(slices.Clone(server.Findings), func(f report.Finding) bool {
		return !slices.ContainsFunc(f.ChangeKinds, report.ChangeKind.IsRisky)
	}))
	switch {
	case verdict == report.Incomplete:
		return &render.Closing{Word: "INCOMPLETE", Rest: "the catalogs could not be compared in full", Verdict: verdict}
	case len(server.Findings) == 0:
		return &render.Closing{Word: "SAME", Rest: "the catalogs do not differ"}
	}
	return &render.Closing{Word: "DIFFERENT", Rest: fmt.Sprintf("%s, %d risky", words.Count(len(server.Findings), "change"), risky), Verdict: verdict}
}
