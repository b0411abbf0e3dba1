package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/runs"
	"github.com/toolfence/toolfence/internal/words"
	"github.com/toolfence/toolfence/render"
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
	if len(all) == 0 {
		rows = [][]string{{"No runs. probe and memcheck store theirs, and a scan does with --record."}}
	}
	return errors.Join(append(unread, printData(a, all, rows))...)
}

func (a *app) showRun(command *cli.Command, store runs.Store) error {
	if command.Args().Len() != 1 {
		return errors.New("name one run, as in: toolfence runs show latest")
	}
	if command.IsSet("artifact") {
		content, err := store.Artifact(command.Args().First(), command.String("artifact"))
		if err != nil {
			return err
		}
		return a.printRaw(content)
	}
	filter := runs.FindingFilter{Kind: command.String("kind"), File: command.String("file"), Function: command.String("function")}
	if command.IsSet("severity") {
		if err := filter.Severity.UnmarshalText([]byte(command.String("severity"))); err != nil {
			return fmt.Errorf("--severity: %w", err)
		}
	}
	summary, run, err := store.Open(command.Args().First())
	if err = errors.Join(err, a.checkOutputs(nil)); err != nil {
		return err
	}
	if hidden := filter.Narrow(run); hidden > 0 {
		run.Notices = append(run.Notices, "the filter hides "+words.Count(hidden, "finding"))
	}
	var names []string
	for _, artifact := range summary.Artifacts {
		names = append(names, artifact.Name)
	}
	if names != nil {
		run.Notices = append(run.Notices, "raw output (--artifact NAME): "+words.Some(names, 8, strings.Clone))
	}
	return a.publish(run, a.signaturesOnly(), nil)
}

func (a *app) compareRuns(command *cli.Command, store runs.Store) error {
	if command.Args().Len() != 2 {
		return errors.New("name two runs, as in: toolfence runs compare OLD latest")
	}
	c, err := store.Compare(command.Args().Get(0), command.Args().Get(1))
	if err != nil {
		return err
	}
	rows := [][]string{{"Change", "Severity", "Rule", "Where"}}
	for i, findings := range [][]report.Finding{c.New, c.Fixed, c.Persistent} {
		for _, f := range findings {
			rows = append(rows, []string{[]string{"new", "fixed", "persistent"}[i], f.Severity.String(), f.RuleID, render.Place(f)})
		}
	}
	rows = append(rows, nil, []string{fmt.Sprintf("%d fixed, %d new, %d persistent", len(c.Fixed), len(c.New), len(c.Persistent))})
	if slices.ContainsFunc(c.New, func(f report.Finding) bool { return a.failOn.Fails(f.Severity) }) {
		a.verdict = report.Fail
	}
	if err := printData(a, c, rows); err != nil || c.Complete {
		return err
	}
	return errors.New("one of the runs is incomplete, so a finding may only seem fixed or new; run it again")
}

func (a *app) pruneRuns(command *cli.Command, store runs.Store) (err error) {
	ids := command.Args().Slice()
	hasRule := command.IsSet("older-than") || command.IsSet("keep")
	if hasRule == (len(ids) > 0) {
		return errors.New("name the runs to remove, or give --older-than AGE or --keep N; --keep 0 removes all")
	}
	var age deadline
	if command.IsSet("older-than") {
		if err := age.UnmarshalText([]byte(command.String("older-than"))); err != nil {
			return errors.New("--older-than takes an age such as 30d or 12h")
		}
	}
	if hasRule {
		if ids, err = store.Stale(a.runFilter(command), int(min(command.Uint("keep"), 1<<30)), time.Duration(age)); err != nil {
			return err
		}
	}
	if err := store.Remove(ids); err != nil {
		return err
	}
	return write(os.Stdout, []byte("Removed "+words.Count(len(ids), "run")+".\n"))
}
