package main

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/app"
	"github.com/toolfence/toolfence/internal/config/flagvalue"
	"github.com/toolfence/toolfence/internal/runs"
	"github.com/toolfence/toolfence/internal/ui/output"
	"github.com/toolfence/toolfence/internal/ui/words"
)

const runsOverview = `Works with the runs in ~/.toolfence/runs: those of probe, memcheck, serve and --record.

  list             list them, the newest first
  show RUN         show a report, or its raw output
  compare OLD NEW  tell what is fixed, new and persistent
  prune [RUN...]   remove runs

RUN is an id, its start or end, or latest.`

func (inv *invocation) runsCommand() *cli.Command {
	return &cli.Command{
		Name: "runs", ArgsUsage: "COMMAND", Usage: "list, show, compare or prune stored runs", Description: runsOverview,
		Action: func(context.Context, *cli.Command) error {
			return errors.New("runs takes list, show, compare or prune; see toolfence runs --help")
		},
		Commands: []*cli.Command{{
			Name: "list", Action: withRunStore(inv.listRuns), Flags: runFilterFlags(),
			Description: "Lists the stored runs. --label narrows them too, and --json gives an array.",
		}, {
			Name: "show", ArgsUsage: "RUN", Action: withRunStore(inv.showRun), Description: "Shows a stored report, in any format.",
			Flags: []cli.Flag{
				textFlag("severity", "only findings from this `LEVEL` up"),
				textFlag("kind", "only those of a check or rule, by its `NAME`"),
				textFlag("file", "only those with `TEXT` in a file's name"),
				textFlag("function", "only those with `TEXT` in a function's or tool's name"),
				textFlag("artifact", "print the raw output `NAME` instead"),
			},
		}, {
			Name: "compare", ArgsUsage: "OLD NEW", Action: withRunStore(inv.compareRuns),
			Description: "Tells which findings are fixed, new and persistent. Exits 1 if a new one is at or above --fail-on.",
		}, {
			Name: "prune", ArgsUsage: "[RUN...]", Action: withRunStore(inv.pruneRuns),
			Description: "Removes the runs that are named, or those that all the flags choose. --label narrows them too.",
			Flags: append(runFilterFlags(),
				textFlag("older-than", "those older than `AGE`, such as 30d or 12h"),
				&cli.UintFlag{Name: "keep", Usage: "all but the newest `N`", Local: true},
			),
		}},
	}
}

func withRunStore(action func(*cli.Command, runs.Store) error) cli.ActionFunc {
	return func(_ context.Context, command *cli.Command) error {
		store, err := app.RunStore()
		if err != nil {
			return err
		}
		return action(command, store)
	}
}

func runFilterFlags() []cli.Flag {
	return []cli.Flag{
		textFlag("kind", "only those of `KIND` scan, probe or memcheck"),
		textFlag("status", "only those with `STATUS` pass, fail or incomplete"),
	}
}

func (inv *invocation) runFilter(command *cli.Command) runs.Filter {
	return runs.Filter{Kind: command.String("kind"), Status: command.String("status"), Labels: inv.settings.Labels}
}

func (inv *invocation) listRuns(command *cli.Command, store runs.Store) error {
	filter := inv.runFilter(command)
	found, unread, err := store.List(filter)
	if err != nil {
		return err
	}
	return errors.Join(errors.Join(unread...), inv.output.PrintRuns(found, filter))
}

func (inv *invocation) showRun(command *cli.Command, store runs.Store) error {
	if command.NArg() != 1 {
		return errors.New("name one run, as in: toolfence runs show latest")
	}
	if command.IsSet("artifact") {
		content, err := store.Artifact(command.Args().First(), command.String("artifact"))
		if err != nil {
			return err
		}
		return inv.output.PrintRaw(content)
	}
	filter := runs.FindingFilter{Kind: command.String("kind"), File: command.String("file"), Function: command.String("function")}
	if command.IsSet("severity") {
		if err := filter.Severity.UnmarshalText([]byte(command.String("severity"))); err != nil {
			return fmt.Errorf("--severity: %w", err)
		}
	}
	result, err := app.ShowRun(store, command.Args().First(), filter)
	if err := errors.Join(err, inv.output.Check(inv.settings.LockPath(), nil)); err != nil {
		return err
	}
	return inv.publish(result)
}

func (inv *invocation) compareRuns(command *cli.Command, store runs.Store) error {
	if command.NArg() != 2 {
		return errors.New("name two runs, as in: toolfence runs compare OLD latest")
	}
	comparison, err := store.Compare(command.Args().Get(0), command.Args().Get(1))
	if err != nil {
		return err
	}
	if err := inv.output.PrintComparison(comparison); err != nil {
		return err
	}
	inv.verdict, err = comparison.Verdict(inv.settings.FailOn)
	return err
}

func (inv *invocation) pruneRuns(command *cli.Command, store runs.Store) error {
	age, isAge := flagvalue.ParseAge(command.String("older-than"))
	if command.IsSet("older-than") && !isAge {
		return errors.New("--older-than takes an age with its unit, such as 30d or 12h")
	}
	keep := ifSet(command, "keep", int(min(command.Uint("keep"), math.MaxInt32)))
	pruning := app.Pruning{Names: command.Args().Slice(), Filter: inv.runFilter(command), OlderThan: age, Keep: keep}
	removed, err := app.PruneRuns(store, pruning)
	if err != nil {
		return err
	}
	return output.Say("Removed " + words.Count(removed, "run") + ".\n")
}
