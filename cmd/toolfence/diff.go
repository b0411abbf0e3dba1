package main

import (
	"context"
	"errors"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/app"
	"github.com/toolfence/toolfence/internal/ui/console"
)

func (inv *invocation) diffCommand() *cli.Command {
	return &cli.Command{
		Name: "diff", ArgsUsage: "OLD NEW", Usage: "compare two catalogs or releases", Action: inv.diff,
		Description: "Shows how one catalog differs from another, the risky changes first. Each is a file or a URL.\n" +
			"Of two folders, archives or packages it first shows the new behaviour, such as hosts and commands.\n" +
			"Exits 1 if they differ; with --drift risky, only if a change adds reach or an instruction.\n" +
			"It takes a scan's flags for connecting and reporting.",
	}
}

func (inv *invocation) diff(ctx context.Context, command *cli.Command) error {
	given := command.NArg()
	if len(inv.request.Command) > 0 {
		given++
	}
	if given != 2 || inv.request.List != "" || command.IsSet("shard") {
		return errors.New("diff compares two catalogs: toolfence diff OLD NEW")
	}
	// These are taken before the configuration's defaults are filled in.
	options := app.DiffOptions{OnlyRisky: inv.settings.OnlyRiskyDrift, FailOn: ifSet(command, "fail-on", inv.settings.FailOn)}
	job, err := inv.prepare(command)
	if err != nil {
		return err
	}
	result, err := console.Supervise(ctx, job, func(ctx context.Context) (*app.Result, error) { return job.Diff(ctx, options) })
	if err != nil {
		return err
	}
	return inv.publish(result)
}
