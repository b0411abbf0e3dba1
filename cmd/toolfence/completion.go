package main

import (
	"context"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/ui/output"
	"github.com/toolfence/toolfence/internal/ui/usage"
)

func completionCommand() *cli.Command {
	return &cli.Command{
		Name: "completion", ArgsUsage: "SHELL", Usage: "print completions for bash, zsh or fish", Action: completion,
		Description: "Prints a completion script. Add one of these to your shell's start-up file:\n\n" +
			"  source <(toolfence completion bash)\n  source <(toolfence completion zsh)\n  toolfence completion fish | source",
	}
}

func completion(_ context.Context, command *cli.Command) error {
	script, err := usage.Completion(command.Root(), command.Args().First())
	if err != nil {
		return err
	}
	return output.Say(script)
}
