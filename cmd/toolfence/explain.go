package main

import (
	"context"
	"errors"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/app"
)

//go:generate go run . explain --markdown --out ../../docs/checks.md

func (inv *invocation) explainCommand() *cli.Command {
	return &cli.Command{
		Name: "explain", ArgsUsage: "[ID]", Usage: "list the checks and rules, or explain one", Action: inv.explain,
		Description: "Lists the checks and their rules. Given the id of a check or a rule, explains it.\n" +
			"--markdown writes a reference page, and --signatures DIR includes your own signatures.",
	}
}

func (inv *invocation) explain(_ context.Context, command *cli.Command) error {
	if command.NArg() > 1 || inv.output.JSON || inv.output.SARIF || inv.output.HTML {
		return errors.New("explain takes one id, and writes text or --markdown; run toolfence explain for the list")
	}
	described, err := inv.settings.Signatures.Checks()
	if err != nil {
		return err
	}
	if !command.Args().Present() {
		return inv.output.PrintChecks(described)
	}
	check, err := app.FindCheck(described, command.Args().First())
	if err != nil {
		return err
	}
	return inv.output.PrintExplanation(check)
}
