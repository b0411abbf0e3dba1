package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/runs"
	"github.com/toolfence/toolfence/report"
)

func (a *app) compareRuns(command *cli.Command, store runs.Store) error {
	if command.Args().Len() != 2 {
		return errors.New("name two runs, as in: toolfence runs compare OLD latest")
	}
	c, err := store.Compare(command.Args().Get(0), command.Args().Get(1))
	if err != nil {
		return err
	}
	rows := [][]string{{"Change", "Severity", "Rule", "Where"}}
	for i, findings := range [][]report.Finding{c.New, c.Fixed, c.Persistent, c.Untested} {
		for _, f := range findings {
			rows = append(rows, []string{[]string{"new", "fixed", "persistent", "untested"}[i], f.Severity.String(), f.RuleID, whereOf(f)})
		}
	}
	total := fmt.Sprintf("%d fixed, %d new, %d persistent", len(c.Fixed), len(c.New), len(c.Persistent))
	if len(c.Untested) > 0 {
		total += fmt.Sprintf(", %d not looked for in the second run", len(c.Untested))
	}
	rows = append(rows, nil, []string{total})
	if slices.ContainsFunc(c.New, func(f report.Finding) bool { return a.failOn.Fails(f.Severity) }) {
		a.verdict = report.Fail
	}
	if err := printData(a, c, rows); err != nil || c.Complete {
		return err
	}
	return errors.New("one of the runs is incomplete, so a finding may only seem fixed or new; run it again")
}

func whereOf(f report.Finding) (where string) {
	if f.Item != nil {
		where = f.Item.Name + " "
	}
	if f.Location != nil && f.Location.Line > 0 {
		where += fmt.Sprint(f.Location.File, ":", f.Location.Line)
	}
	return where
}
