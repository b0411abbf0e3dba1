package main

import (
	"context"
	"errors"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/ui/console"
)

func (inv *invocation) scanCommand() *cli.Command {
	return &cli.Command{Name: "scan", ArgsUsage: "[TARGET...]", Usage: "scan those, or the targets of toolfence.yaml", Action: inv.scan}
}

func (inv *invocation) scan(ctx context.Context, command *cli.Command) error {
	inv.request.JudgesLaunches = inv.request.Offline && inv.settings.HasLock()
	job, err := inv.prepare(command)
	if err != nil {
		return err
	}
	result, err := console.Supervise(ctx, job, job.Scan)
	if err != nil {
		return err
	}
	if err := inv.publish(result); err != nil {
		return err
	}
	return errors.Join(inv.output.SaveCatalog(result.Catalog), result.SaveBaselines())
}
