package main

import (
	"context"
	"errors"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/runs/merge"
	"github.com/toolfence/toolfence/internal/scan"
)

func (a *app) reportCommand() *cli.Command {
	return &cli.Command{
		Name: "report", ArgsUsage: "FILE...", Usage: "merge JSON reports, and render them", Action: a.report,
		Description: "Merges reports that were written with --json, and writes them in any format.\n" +
			"It exits as the scans would have, or by --fail-on and --min-score; and 2 if a shard is missing.",
	}
}

func (a *app) report(_ context.Context, command *cli.Command) error {
	var inputs []scan.Target
	for _, path := range command.Args().Slice() {
		inputs = append(inputs, scan.File(path))
	}
	if len(inputs) == 0 {
		return errors.New("name the reports to merge, as in: toolfence report a.json b.json")
	}
	if err := a.checkOutputs(inputs); err != nil {
		return err
	}
	run, err := merge.Files(command.Args().Slice())
	if err != nil {
		return err
	}
	if command.IsSet("fail-on") {
		run.FailOn = a.failOn
	}
	if command.IsSet("min-score") {
		run.MinScore = int(a.minScore)
	}
	a.verdict = run.Verdict()
	return a.publish(run, a.signaturesOnly(), nil)
}
