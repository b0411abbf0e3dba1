package main

import (
	"context"
	"errors"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/app"
	"github.com/toolfence/toolfence/internal/dynamic"
	"github.com/toolfence/toolfence/internal/dynamic/memcheck"
	"github.com/toolfence/toolfence/internal/ui/console"
)

func (inv *invocation) memcheckCommand() *cli.Command {
	return &cli.Command{
		Name: "memcheck", ArgsUsage: "-- BINARY...", Usage: "find memory errors in a native program", Action: inv.memcheck,
		Description: "Runs a program to its end under Valgrind, or a build of it with a sanitizer, and\n" +
			"reports its memory errors. --timeout (here 2m), --env, --sandbox and --label apply.",
		Flags: append(analyzerFlags("`NAME` is valgrind (the default), asan, lsan or ubsan"),
			textFlag("cwd", "run it in the folder `DIR`"),
			textFlag("stdin", "give it `FILE` as its input, or - for yours"),
		),
	}
}

func analyzerFlags(usage string) []cli.Flag {
	return []cli.Flag{
		textFlag("analyzer", usage),
		&cli.StringSliceFlag{Name: "suppressions", Usage: "leave out what the analyzer's `FILE` lists; repeatable", Local: true},
		&cli.BoolFlag{Name: "track-origins", Usage: "find where uninitialised values come from", Local: true},
		textFlag("leaks", "`MODE` is possible (the default), definite or off"),
		&cli.StringSliceFlag{Name: "option", Usage: "pass `TEXT` on: a Valgrind flag, or a sanitizer's NAME=VALUE", Local: true},
	}
}

func analyzerOptions(command *cli.Command) memcheck.Options {
	return memcheck.Options{
		Analyzer:     command.String("analyzer"),
		Suppressions: command.StringSlice("suppressions"),
		TrackOrigins: command.Bool("track-origins"),
		Leaks:        command.String("leaks"),
		Extra:        command.StringSlice("option"),
	}
}

func (inv *invocation) memcheck(ctx context.Context, command *cli.Command) error {
	if len(inv.request.Command) == 0 || command.Args().Present() {
		return errors.New("give the program after --, as in: toolfence memcheck --analyzer valgrind -- ./server ARGS")
	}
	if !command.IsSet("timeout") {
		inv.settings.Timeout = 2 * time.Minute
	}
	inv.request.List = "" // the program is the only target
	job, err := inv.prepare(command)
	if err != nil || len(job.Targets) == 0 { // the program may be another shard's
		return err
	}
	stdin, err := app.OpenStdin(command.String("stdin"))
	if err != nil {
		return err
	}
	defer func() { _ = stdin.Close() }()
	options := dynamic.MemcheckOptions{Options: analyzerOptions(command), Folder: command.String("cwd"), Stdin: stdin}
	result, err := console.Supervise(ctx, job, func(ctx context.Context) (*app.Result, error) { return job.Memcheck(ctx, options) })
	if err != nil {
		return err
	}
	return inv.publish(result)
}
