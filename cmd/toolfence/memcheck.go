package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/dynamic/memcheck"
	"github.com/toolfence/toolfence/internal/host/textfile"
	"github.com/toolfence/toolfence/internal/scan"
)

func (a *app) memcheckCommand() *cli.Command {
	return &cli.Command{
		Name: "memcheck", ArgsUsage: "-- BINARY...", Usage: "find memory errors in a native program", Action: a.memcheck,
		Description: "Runs a program to its end under Valgrind, or a build of it with a sanitizer, and\n" +
			"reports its memory errors. --timeout (here 2m), --env, --sandbox and --label apply.",
		Flags: append(analyzerFlags("`NAME` is valgrind (the default), asan or lsan"),
			&cli.StringFlag{Name: "cwd", Usage: "run it in the folder `DIR`", Local: true},
			&cli.StringFlag{Name: "stdin", Usage: "give it `FILE` as its input, or - for yours", Local: true},
		),
	}
}

func analyzerFlags(usage string) []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "analyzer", Usage: usage, Local: true},
		&cli.StringSliceFlag{Name: "suppressions", Usage: "leave out what the analyzer's `FILE` lists; repeatable", Local: true},
		&cli.BoolFlag{Name: "track-origins", Usage: "find where uninitialised values come from", Local: true},
		&cli.StringFlag{Name: "leaks", Usage: "`MODE` is possible (the default), definite or off", Local: true},
		&cli.StringSliceFlag{Name: "option", Usage: "pass `TEXT` on: a Valgrind flag, or a sanitizer's NAME=VALUE", Local: true},
	}
}

func analyzerOptions(command *cli.Command) memcheck.Options {
	return memcheck.Options{
		Analyzer: command.String("analyzer"), Suppressions: command.StringSlice("suppressions"), TrackOrigins: command.Bool("track-origins"),
		Leaks: command.String("leaks"), Extra: command.StringSlice("option"),
	}
}

func (a *app) memcheck(ctx context.Context, command *cli.Command) error {
	if len(a.child) == 0 || command.Args().Present() {
		return errors.New("give the program after --, as in: toolfence memcheck --analyzer valgrind -- ./server ARGS")
	}
	if !command.IsSet("timeout") {
		a.timeout = 2 * time.Minute
	}
	targets, scanner, err := a.prepare(command)
	if err != nil || len(targets) == 0 {
		return err
	}
	var input io.Reader = strings.NewReader("")
	if path := command.String("stdin"); path == "-" {
		input = os.Stdin
	} else if path != "" {
		file, err := os.Open(path)
		if err != nil {
			return fmt.Errorf("cannot read %s: %w; give --stdin a file", path, textfile.Cause(err))
		}
		defer func() { _ = file.Close() }()
		input = file
	}
	var outcome scan.Outcome
	a.supervise(ctx, scanner, targets, func(ctx context.Context) {
		outcome = scanner.Memcheck(ctx, targets[len(targets)-1].In(command.String("cwd")), input, analyzerOptions(command))
	})
	return a.conclude(command, scanner, "memcheck", true, outcome)
}
