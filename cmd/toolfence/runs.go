package main

import (
	"context"
	"errors"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/runs"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/report"
)

func (a *app) runsCommand() *cli.Command {
	text := func(name, usage string) cli.Flag { return &cli.StringFlag{Name: name, Usage: usage, Local: true} }
	ofRuns := func() []cli.Flag {
		return []cli.Flag{text("kind", "only those of `KIND` scan, probe or memcheck"), text("status", "only those with `STATUS` pass, fail or incomplete")}
	}
	sub := func(name, args, description string, run func(*cli.Command, runs.Store) error, flags ...cli.Flag) *cli.Command {
		return &cli.Command{Name: name, ArgsUsage: args, Description: description, Flags: flags, Action: func(_ context.Context, command *cli.Command) error {
			store, err := runStore()
			if err != nil {
				return err
			}
			return run(command, store)
		}}
	}
	const overview = "Works with the runs in ~/.toolfence/runs: those of probe, memcheck, serve and --record.\n\n" +
		"  list             list them, the newest first\n  show RUN         show a report, or its raw output\n" +
		"  compare OLD NEW  tell what is fixed, new and persistent\n  prune [RUN...]   remove runs\n\nRUN is an id, its start or end, or latest."
	return &cli.Command{
		Name: "runs", ArgsUsage: "COMMAND", Usage: "list, show, compare or prune stored runs", Description: overview,
		Action: func(context.Context, *cli.Command) error {
			return errors.New("runs takes list, show, compare or prune; see toolfence runs --help")
		},
		Commands: []*cli.Command{
			sub("list", "", "Lists the stored runs. --label narrows them too, and --json gives an array.", a.listRuns, ofRuns()...),
			sub("show", "RUN", "Shows a stored report, in any format.", a.showRun,
				text("severity", "only findings from this `LEVEL` up"), text("kind", "only those of a check or rule, by its `NAME`"),
				text("file", "only those with `TEXT` in a file's name"), text("function", "only those with `TEXT` in a function's or tool's name"),
				text("artifact", "print the raw output `NAME` instead")),
			sub("compare", "OLD NEW", "Tells which findings are fixed, new and persistent. Exits 1 if a new one is at or above --fail-on.", a.compareRuns),
			sub("prune", "[RUN...]", "Removes the runs that are named, or those that all the flags choose. --label narrows them too.", a.pruneRuns, append(ofRuns(),
				text("older-than", "those older than `AGE`, such as 30d or 12h"), &cli.UintFlag{Name: "keep", Usage: "all but the newest `N`", Local: true})...),
		},
	}
}

func (a *app) runFilter(command *cli.Command) runs.Filter {
	return runs.Filter{Kind: command.String("kind"), Status: command.String("status"), Labels: a.labels}
}

func (a *app) narrowsRuns(command *cli.Command) bool {
	return command.IsSet("kind") || command.IsSet("status") || len(a.labels) > 0
}

func (a *app) listRuns(command *cli.Command, store runs.Store) error {
	all, unread, err := store.List(a.runFilter(command))
	if err != nil {
		return err
	}
	rows := [][]string{{"Run", "Kind", "Status", "Serious", "Target", "Labels"}}
	for _, run := range all {
		serious := words.Number(run.Counts.Failing(report.Threshold(report.High)))
		rows = append(rows, []string{run.ID, run.Kind, run.Status, serious, run.Target, strings.Join(run.Labels, ", ")})
	}
	none := "No runs. probe and memcheck store theirs, and a scan does with --record."
	if a.narrowsRuns(command) {
		none = "No run fits those flags."
	}
	if len(all) == 0 {
		rows = [][]string{{none}}
	}
	return errors.Join(append(unread, printData(a, all, rows))...)
}
