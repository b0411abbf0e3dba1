// Command toolfence tells what an agent inherits by connecting to an MCP server.
package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/config/policy"
	"github.com/toolfence/toolfence/internal/host/sandbox"
	"github.com/toolfence/toolfence/render"
	"github.com/toolfence/toolfence/report"
)

func main() {
	sandbox.RunHelper()
	paceCollector()
	os.Exit(run(os.Args))
}

// app is the state of one invocation.
type app struct {
	flags
	// child is what followed --stdio, and is nil without it.
	child  []string
	config *policy.Config
	// clientFiles are the client configurations among the targets, and problems what was wrong with any.
	clientFiles []*clients.File
	problems    []report.Problem
	verdict     report.Verdict
}

func run(args []string) int {
	a := &app{config: &policy.Config{}}
	// The parser would take the child's flags for ours.
	at := slices.Index(args, "--stdio")
	if end := slices.Index(args, "--"); end >= 0 && (at < 0 || end < at) && slices.Contains(args[:end], "memcheck") {
		at = end
	}
	if at >= 0 {
		args, a.child = args[:at], args[at+1:]
	}
	if err := a.command().Run(context.Background(), args); err != nil {
		for line := range strings.Lines(err.Error()) {
			fmt.Fprintln(os.Stderr, "toolfence:", render.Visible(strings.TrimSuffix(line, "\n")))
		}
		return int(report.Incomplete)
	}
	return int(a.verdict)
}

func (a *app) command() *cli.Command {
	root := &cli.Command{
		Name:   "toolfence",
		Usage:  "tells what an agent inherits by connecting to an MCP server",
		Flags:  a.definitions(),
		Action: a.scan,
		Commands: []*cli.Command{a.scanCommand(), a.installedCommand(), a.approveCommand(), a.diffCommand(), a.reportCommand(), a.loginCommand(), logoutCommand(),
			a.probeCommand(), a.memcheckCommand(), a.runsCommand(), a.serveCommand(), a.explainCommand(), a.signaturesCommand(), completionCommand()},
		// Errors come back to run, which owns the exit code.
		ExitErrHandler: func(context.Context, *cli.Command, error) {},
	}
	cli.HelpFlag = nil // its own takes the URL in "toolfence URL --help" for a help topic
	// Help is our own, so the library need not word each flag at every start.
	cli.FlagStringer = func(flag cli.Flag) string { return flag.Names()[0] }
	configure(root)
	return root
}

func configure(command *cli.Command) {
	command.DisableSliceFlagSeparator, command.HideHelp = true, true
	command.OnUsageError = func(_ context.Context, _ *cli.Command, err error, _ bool) error { return explainUsage(command, err) }
	if action := command.Action; action != nil {
		command.Action = func(ctx context.Context, c *cli.Command) error {
			switch {
			case c.Bool("help") || c.Root() == c && c.Args().First() == "help":
				return write(os.Stdout, []byte(help(c)))
			case c.Bool("version"):
				return write(os.Stdout, []byte("toolfence "+version()+"\n"))
			}
			return action(ctx, c)
		}
	}
	for _, sub := range command.Commands {
		configure(sub)
	}
}
