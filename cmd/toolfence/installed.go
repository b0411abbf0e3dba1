package main

import (
	"context"
	"errors"

	"github.com/urfave/cli/v3"
)

func (inv *invocation) installedCommand() *cli.Command {
	return &cli.Command{
		Name: "installed", Usage: "scan the servers of every client here", Action: inv.installed,
		Description: "Scans the servers in every MCP client's configuration, plugins and extensions on this machine,\n" +
			"in this folder and in the projects that Claude Code knows, and lists the files that it read.\n" +
			"Also judges the clients' skills, plugins, hooks and settings.\n" +
			"Commands start only with --run-stdio, or if you agree when asked. --offline judges the files alone.",
	}
}

func (inv *invocation) installed(ctx context.Context, command *cli.Command) error {
	if command.Args().Present() || inv.request.Command != nil {
		return errors.New("installed finds its own targets; to scan one file, give it to toolfence scan")
	}
	inv.request.Installed = true
	return inv.scan(ctx, command)
}
