package main

import (
	"context"
	"errors"
	"slices"

	"github.com/urfave/cli/v3"
)

func (inv *invocation) guardCommand() *cli.Command {
	checkResults := func(mode string) error {
		if !slices.Contains([]string{"off", "warn", "block"}, mode) {
			return errors.New("it takes off, warn or block")
		}
		return nil
	}
	return &cli.Command{
		Name: "guard", ArgsUsage: "COMMAND", Usage: "enforce the lock while the agent runs", Commands: inv.guardInstallCommands(),
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "monitor", Usage: "block nothing"},
			&cli.StringFlag{Name: "results", Usage: "judge results in `MODE` off, warn or block", Validator: checkResults},
			&cli.StringFlag{Name: "log", Usage: "log events to `FILE`"},
			guardWasFlag(),
		},
		Action: func(context.Context, *cli.Command) error { return errors.New("guard takes install or uninstall") },
	}
}
