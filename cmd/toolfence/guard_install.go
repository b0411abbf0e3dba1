package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/app"
	"github.com/toolfence/toolfence/internal/guard/wrap"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/internal/ui/output"
)

func (inv *invocation) guardInstallCommands() []*cli.Command {
	dryRun := func() []cli.Flag {
		return []cli.Flag{&cli.BoolFlag{Name: "dry-run", Usage: "only show what would change", Local: true}}
	}
	return []*cli.Command{{
		Name: "install", ArgsUsage: "[FILE...]", Flags: dryRun(), Action: inv.wrapping(inv.installGuard),
		Description: "Puts the guard before each server in these client configurations, or in all that installed finds.\n" +
			"It passes on --lock, --monitor, --results, --log, --sandbox, --allow-read and --allow-net.\n" +
			"Installing again replaces those flags.",
	}, {
		Name: "uninstall", ArgsUsage: "[FILE...]", Flags: dryRun(), Action: inv.wrapping(uninstallGuard),
		Description: "Takes the guard off each server in these client configurations, or in all that installed finds.\n" +
			"Whatever else you have changed in them stays.",
	}}
}

// guardWasFlag is one that the guard must accept, since guard install writes it for guard uninstall to read.
func guardWasFlag() cli.Flag { return &cli.StringFlag{Name: wrap.WasFlag, Hidden: true, Local: true} }

func (inv *invocation) installGuard(request app.WrapRequest) ([]app.WrappedFile, error) {
	files, err := inv.settings.InstallGuard(request)
	if err == nil && len(files) == 0 {
		err = errors.New("no client configuration with a server was found; if a client keeps one elsewhere, name that file")
	}
	return files, err
}

func uninstallGuard(request app.WrapRequest) ([]app.WrappedFile, error) {
	return app.UninstallGuard(request), nil
}

func (inv *invocation) wrapping(edit func(app.WrapRequest) ([]app.WrappedFile, error)) cli.ActionFunc {
	return func(_ context.Context, command *cli.Command) error {
		if inv.request.Command != nil {
			return fmt.Errorf("guard %s takes client configurations, and no --stdio; name the file that lists the command", command.Name)
		}
		request := app.WrapRequest{
			Paths: command.Args().Slice(), IsDryRun: command.Bool("dry-run"), Monitor: command.Bool("monitor"), Log: command.String("log"),
		}
		if command.IsSet("results") {
			request.Results = command.String("results")
		}
		files, err := edit(request)
		if err != nil {
			return err
		}
		failures := []error{output.SayWrapped(files, request.IsDryRun)}
		for _, file := range files {
			if file.Fault != nil {
				failures = append(failures, fmt.Errorf("cannot edit %s: %.200s", file.Path, secret.Masker{}.Mask(file.Fault.Error())))
			}
		}
		return errors.Join(failures...)
	}
}
