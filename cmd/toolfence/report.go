package main

import (
	"context"
	"errors"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/app"
)

func (inv *invocation) reportCommand() *cli.Command {
	return &cli.Command{
		Name: "report", ArgsUsage: "FILE...", Usage: "merge JSON reports, and render them", Action: inv.report,
		Description: "Merges reports that were written with --json, and writes them in any format.\n" +
			"It exits as the scans would have, or by --fail-on and --min-score; and 2 if a shard is missing.",
	}
}

func (inv *invocation) report(_ context.Context, command *cli.Command) error {
	paths := command.Args().Slice()
	if len(paths) == 0 {
		return errors.New("name the reports to merge, as in: toolfence report a.json b.json")
	}
	if err := inv.output.Check(inv.settings.LockPath(), paths); err != nil {
		return err
	}
	failOn := ifSet(command, "fail-on", inv.settings.FailOn)
	result, err := app.MergeReports(paths, failOn, ifSet(command, "min-score", inv.settings.MinScore))
	if err != nil {
		return err
	}
	return inv.publish(result)
}
