package main

import (
	"context"
	"errors"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/app"
	"github.com/toolfence/toolfence/internal/dynamic"
	"github.com/toolfence/toolfence/internal/target"
	"github.com/toolfence/toolfence/internal/ui/console"
)

func (inv *invocation) probeCommand() *cli.Command {
	return &cli.Command{
		Name: "probe", ArgsUsage: "URL|--stdio CMD", Usage: "prove flaws by calling tools", Action: inv.probe,
		Description: "Calls the read-only tools of a server that you own with harmless payloads, and reports\n" +
			"what a canary proves. A command runs in the sandbox. It takes a scan's flags too.",
		Flags: append([]cli.Flag{
			&cli.StringSliceFlag{Name: "tool", Usage: "call the tool `NAME`, read-only or not, and no others; repeatable", Local: true},
			&cli.BoolFlag{Name: "dry-run", Usage: "list the calls, and make none", Local: true},
			textFlag("i-own", "confirm that the remote `HOST` is yours to test"),
			&cli.IntFlag{Name: "max-calls", Value: 2000, Usage: "refuse a plan of more than `N` calls (default 2000)", Local: true},
			&cli.FloatFlag{Name: "rate", Usage: "at most `N` calls a second (default 50; 5 if remote)", Local: true},
			&cli.BoolFlag{Name: "no-sandbox", Usage: "run the command with your own rights", Local: true},
		}, analyzerFlags("also run a native command under `NAME`: valgrind, asan, lsan or ubsan")...),
	}
}

func (inv *invocation) probe(ctx context.Context, command *cli.Command) error {
	if err := inv.checkProbeUsage(command); err != nil {
		return err
	}
	inv.settings.Sandbox = !command.Bool("no-sandbox")
	job, err := inv.prepare(command)
	if err != nil || len(job.Targets) == 0 { // the server may be another shard's
		return err
	}
	options := dynamic.ProbeOptions{
		Tools:     command.StringSlice("tool"),
		MaxCalls:  command.Int("max-calls"),
		Rate:      command.Float("rate"),
		DryRun:    command.Bool("dry-run"),
		OwnedHost: command.String("i-own"),
		Memory:    ifSet(command, "analyzer", analyzerOptions(command)),
	}
	result, err := console.Supervise(ctx, job, func(ctx context.Context) (*app.Result, error) { return job.Probe(ctx, options) })
	switch {
	case err != nil:
		return err
	case result.Run == nil:
		return inv.output.PrintPlan(result.Plan)
	}
	return inv.publish(result)
}

func (inv *invocation) checkProbeUsage(command *cli.Command) error {
	const lowestRate = 0.01
	isOneURL := command.NArg() == 1 && target.IsURL(command.Args().First()) && inv.request.Command == nil
	isOneCommand := command.NArg() == 0 && inv.request.Command != nil
	isRateValid := !command.IsSet("rate") || command.Float("rate") >= lowestRate
	tunesAnalyzer := slices.ContainsFunc([]string{"suppressions", "track-origins", "leaks", "option"}, command.IsSet)
	switch {
	case inv.settings.Sandbox && command.Bool("no-sandbox"):
		return errors.New("give --sandbox or --no-sandbox, not both")
	case !isOneURL && !isOneCommand, inv.request.List != "":
		return errors.New("probe takes one live server: toolfence probe URL, or toolfence probe --stdio CMD")
	case !isRateValid, command.Int("max-calls") < 1:
		return errors.New("--rate and --max-calls take a number above zero")
	case tunesAnalyzer && !command.IsSet("analyzer"):
		return errors.New("that flag is for a memory analyzer; name one with --analyzer")
	case command.IsSet("save-catalog"):
		return errors.New("--save-catalog belongs to a scan; leave it out of a probe")
	}
	return nil
}
