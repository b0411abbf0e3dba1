package main

import (
	"context"
	"errors"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/ui/output"
)

const lockOverview = `Works with toolfence.lock, or the file that --lock names. None of these contacts or starts a server.

  list                list the approvals
  remove IDENTITY...  withdraw approvals
  prune [TARGET...]   withdraw those that no target uses
  merge               resolve a merge conflict in the lock
  export              print a client's managed allow-list`

func (inv *invocation) lockCommand() *cli.Command {
	dryRun := func() []cli.Flag {
		return []cli.Flag{&cli.BoolFlag{Name: "dry-run", Usage: "only show what would be withdrawn", Local: true}}
	}
	return &cli.Command{
		Name: "lock", ArgsUsage: "COMMAND", Usage: "list, withdraw, merge or export approvals", Description: lockOverview,
		Action: func(context.Context, *cli.Command) error {
			return errors.New("lock takes list, remove, prune, merge or export; see toolfence lock --help")
		},
		Commands: []*cli.Command{{
			Name: "list", Action: inv.listApprovals,
			Description: "Lists the approvals. --json gives an array, with each one's whole launch.",
		}, {
			Name: "remove", ArgsUsage: "IDENTITY...", Action: inv.removeApprovals, Flags: dryRun(),
			Description: "Withdraws every approval of a server, given by its identity or its name.\n" +
				"npm:NAME@VERSION withdraws one version.",
		}, {
			Name: "prune", ArgsUsage: "[TARGET...]", Action: inv.pruneApprovals, Flags: dryRun(),
			Description: "Withdraws the approvals that none of the targets uses, earlier versions included.\n" +
				"Without a target it takes those of toolfence.yaml.",
		}, {
			Name: "merge", Action: inv.mergeLock,
			Description: "Resolves git's conflict markers from the two sides alone, so nothing is approved anew.\n" +
				"A server that both sides changed loses its approval, and is named.",
		}, inv.lockExportCommand()},
	}
}

func (inv *invocation) listApprovals(context.Context, *cli.Command) error {
	approvals, err := inv.settings.ListApprovals()
	if err := errors.Join(err, inv.output.Check(inv.settings.LockPath(), nil)); err != nil {
		return err
	}
	return inv.output.PrintApprovals(approvals)
}

func (inv *invocation) removeApprovals(_ context.Context, command *cli.Command) error {
	if !command.Args().Present() {
		return errors.New("name what to withdraw, as in: toolfence lock remove npm:notes-mcp; toolfence lock list shows the identities")
	}
	removed, err := inv.settings.RemoveApprovals(command.Args().Slice(), command.Bool("dry-run"))
	if err != nil {
		return err
	}
	return output.SayWithdrawn(removed, command.Bool("dry-run"))
}

func (inv *invocation) pruneApprovals(_ context.Context, command *cli.Command) error {
	inv.request.Offline, inv.request.JudgesLaunches = true, true
	job, err := inv.prepare(command)
	if err != nil {
		return err
	}
	removed, err := job.Prune(command.Bool("dry-run"))
	if err != nil {
		return err
	}
	return output.SayWithdrawn(removed, command.Bool("dry-run"))
}

func (inv *invocation) mergeLock(context.Context, *cli.Command) error {
	hadConflict, dropped, err := inv.settings.MergeLock()
	if err != nil {
		return err
	}
	return output.SayMerged(inv.settings.LockPath(), hadConflict, dropped)
}
