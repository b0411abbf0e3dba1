package main

import (
	"context"
	"errors"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/ui/output"
	"github.com/toolfence/toolfence/signatures"
)

func (inv *invocation) signaturesCommand() *cli.Command {
	return &cli.Command{
		Name: "signatures", ArgsUsage: "test [DIR]", Usage: "hold each signature to its own examples", Action: inv.testSignatures,
		Description: "Holds each signature in DIR to its own examples; without DIR, each built-in one.\n" +
			"Exits 1 if an example fails, and 2 if a file is not a signature.",
	}
}

func (inv *invocation) testSignatures(_ context.Context, command *cli.Command) error {
	if command.Args().First() != "test" {
		return errors.New("the command is: toolfence signatures test [DIR]")
	}
	trials, err := signatures.Test(append(command.Args().Tail(), inv.settings.Signatures.Dirs...)...)
	if err != nil {
		return err
	}
	inv.verdict, err = output.SayTrials(trials)
	return err
}
