package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/render"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/signatures"
)

func (a *app) signaturesCommand() *cli.Command {
	return &cli.Command{
		Name: "signatures", ArgsUsage: "test [DIR]", Usage: "hold each signature to its own examples", Action: a.testSignatures,
		Description: "Holds each signature in DIR to its own examples; without DIR, each built-in one.\n" +
			"Exits 1 if an example fails, and 2 if a file is not a signature.",
	}
}

func (a *app) testSignatures(_ context.Context, command *cli.Command) error {
	if command.Args().First() != "test" {
		return errors.New("the command is: toolfence signatures test [DIR]")
	}
	trials, err := signatures.Test(append(command.Args().Tail(), a.signatureDirs...)...)
	if err != nil {
		return err
	}
	var out strings.Builder
	failed := 0
	for _, trial := range trials {
		for _, fault := range trial.Faults {
			fmt.Fprintln(&out, render.Visible(trial.File+": "+fault))
		}
		failed += min(len(trial.Faults), 1)
	}
	if all := words.Count(len(trials), "signature"); failed > 0 {
		a.verdict = report.Fail
		fmt.Fprintf(&out, "FAIL  %d of %s\n", failed, all)
	} else {
		fmt.Fprintf(&out, "PASS  %s\n", all)
	}
	return write(os.Stdout, []byte(out.String()))
}
