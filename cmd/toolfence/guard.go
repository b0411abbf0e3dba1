package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/app"
	"github.com/toolfence/toolfence/internal/guard"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/internal/target"
	"github.com/toolfence/toolfence/internal/ui/console"
	"github.com/toolfence/toolfence/report"
)

const guardOverview = `Stands between an agent and its server, as a stdio server, and holds that server to the lock.
A launch that is not approved is not started, and a changed, new or denied item is hidden.
The lock is --lock, else the machine's managed one, else the project's, else ~/.toolfence/toolfence.lock.

  guard URL                  guard a remote server
  guard --stdio CMD...       guard a command
  guard install [FILE...]    put the guard before the servers of your clients
  guard uninstall [FILE...]  take it off again
  guard status [FILE...]     show what is guarded, and what was blocked`

func (inv *invocation) guardCommand() *cli.Command {
	status := &cli.Command{
		Name: "status", ArgsUsage: "[FILE...]", Action: inv.guardStatus,
		Description: "Shows which servers are guarded in these client configurations, or in all that installed finds,\n" +
			"and what the default logs, or the one that --log names, say was blocked.",
	}
	return &cli.Command{
		Name: "guard", ArgsUsage: "URL | --stdio CMD...", Usage: "enforce the lock while the agent runs", Description: guardOverview,
		Commands: append(inv.guardInstallCommands(), status),
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "monitor", Usage: "block nothing, and log what would be blocked"},
			&cli.StringFlag{
				Name: "results", Usage: "judge results in `MODE` off, warn (the default) or block", Value: string(app.ResultsWarn),
				Validator: checkResults,
			},
			&cli.StringFlag{Name: "log", Usage: "log events to `FILE`, not under ~/.toolfence/guard"},
			&cli.StringSliceFlag{Name: "header-env", Usage: "send the header H from a variable, given as `H=VAR`", Local: true},
			guardWasFlag(),
		},
		Action: inv.guard,
	}
}

func (inv *invocation) guard(ctx context.Context, command *cli.Command) error {
	inv.request.Args = command.Args().Slice()
	server, err := target.Guarded(inv.request, command.StringSlice("header-env"))
	if err != nil {
		return err
	}
	folder, _ := os.Getwd() // without one there is no project
	lock := inv.settings.GuardLock(folder)
	// Whoever cannot approve a server cannot waive its results either.
	if err := inv.completeSettingsFrom(filepath.Dir(lock.Path), command); err != nil {
		return inv.refuse(app.FaultySettings(err))
	}
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	// Otherwise an agent that stops reading would end the guard before it has ended the server.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	status, err := inv.settings.Guard(ctx, app.GuardRequest{
		Server: server, Lock: lock, Monitor: command.Bool("monitor"), Results: app.ResultsMode(command.String("results")),
		Log: command.String("log"), AgentIn: os.Stdin, AgentOut: os.Stdout, Signals: signals, Tell: console.Tell,
	})
	signal.Stop(signals)
	if refusal, isRefusal := errors.AsType[*app.GuardRefusal](err); isRefusal {
		return inv.refuse(refusal)
	}
	inv.verdict = report.Verdict(status) // the guard ends as its server did
	return err
}

// refuse tells the agent why there is no server, since few clients show what a server wrote on stderr.
func (inv *invocation) refuse(refusal *app.GuardRefusal) error {
	message := secret.MaskSuspects(refusal.Message)
	console.Tell(strings.TrimPrefix(message, "toolfence "))
	console.Tell(secret.MaskSuspects(refusal.Detail))
	if console.Width(os.Stdin) == 0 {
		guard.RefuseAll(message, os.Stdin, os.Stdout)
	}
	inv.verdict = refusal.Verdict
	return nil
}

func (inv *invocation) guardStatus(_ context.Context, command *cli.Command) error {
	if err := inv.output.Check(inv.settings.LockPath(), command.Args().Slice()); err != nil {
		return err
	}
	status, err := inv.settings.GuardStatus(command.Args().Slice(), command.String("log"))
	if status == nil {
		return err
	}
	return errors.Join(inv.output.PrintGuardStatus(status), err)
}
