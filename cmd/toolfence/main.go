// Command toolfence tells what an agent inherits by connecting to an MCP server.
package main

import (
	"context"
	"os"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/host/gcpace"
	"github.com/toolfence/toolfence/internal/host/sandbox"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/internal/ui/console"
	"github.com/toolfence/toolfence/internal/ui/output"
	"github.com/toolfence/toolfence/internal/ui/usage"
	"github.com/toolfence/toolfence/report"
)

func main() {
	sandbox.RunHelper()
	verdict, err := run(context.Background(), os.Args)
	if err != nil {
		console.Tell(secret.MaskSuspects(err.Error()))
		verdict = report.Incomplete
	}
	os.Exit(int(verdict))
}

func run(ctx context.Context, args []string) (report.Verdict, error) {
	inv := newInvocation()
	args, inv.request.Command = splitOffCommand(args)
	err := inv.rootCommand().Run(ctx, args)
	return inv.verdict, err
}

// splitOffCommand sets aside the child's command, whose flags the parser would take for ours.
// It follows --stdio, or -- for memcheck, and is nil without those.
func splitOffCommand(args []string) (own, command []string) {
	for i, arg := range args {
		if arg == "--stdio" || arg == "--" && slices.Contains(args[:i], "memcheck") {
			return args[:i], args[i+1:]
		}
	}
	return args, nil
}

func (inv *invocation) rootCommand() *cli.Command {
	root := &cli.Command{
		Name:   "toolfence",
		Flags:  inv.sharedFlags(),
		Action: inv.scan,
		Commands: []*cli.Command{
			inv.scanCommand(), inv.installedCommand(), inv.inventoryCommand(), inv.approveCommand(), inv.lockCommand(), inv.diffCommand(),
			inv.reportCommand(), inv.loginCommand(), logoutCommand(), inv.probeCommand(), inv.memcheckCommand(), inv.runsCommand(),
			inv.guardCommand(), inv.serveCommand(), inv.explainCommand(), inv.signaturesCommand(), completionCommand(),
		},
		// Errors come back to main, which owns the exit code.
		ExitErrHandler: func(context.Context, *cli.Command, error) {},
	}
	cli.HelpFlag = nil // the library's takes the URL in "toolfence URL --help" for a help topic
	inv.configure(root)
	return root
}

// configure gives a command and those below it what all have in common.
func (inv *invocation) configure(command *cli.Command) {
	command.DisableSliceFlagSeparator = true
	command.HideHelp = true
	command.OnUsageError = func(_ context.Context, _ *cli.Command, err error, _ bool) error { return usage.Explain(command, err) }
	action := command.Action
	command.Action = func(ctx context.Context, _ *cli.Command) error {
		switch {
		case command.Bool("help"), command == command.Root() && command.Args().First() == "help":
			return output.Say(usage.Help(command))
		case command.Bool("version"):
			return output.Say("toolfence " + version() + "\n")
		}
		inv.warnOfIdleFlags(command)
		if command.Name == "guard" {
			gcpace.StartFrugal()
		} else {
			gcpace.Start()
		}
		return action(ctx, command)
	}
	for _, sub := range command.Commands {
		inv.configure(sub)
	}
}
