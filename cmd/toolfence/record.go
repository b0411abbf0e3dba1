package main

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/runs"
	"github.com/toolfence/toolfence/internal/scan"
	"github.com/toolfence/toolfence/report"
)

func runStore() (runs.Store, error) {
	folder, err := stateFolder("runs")
	if err != nil {
		return runs.Store{}, fmt.Errorf("there is no home folder for stored runs (%w); set HOME", err)
	}
	return runs.Store{Dir: folder}, nil
}

// conclude judges the outcomes, stores the run if that is wanted, and writes its reports whether or not that worked.
func (a *app) conclude(command *cli.Command, scanner *scan.Scanner, kind string, recordsByDefault bool, outcomes ...scan.Outcome) error {
	run := a.judge(outcomes)
	a.verdict = run.Verdict()
	var notStored error
	if a.record || recordsByDefault && !command.IsSet("record") {
		notStored = a.store(kind, run, outcomes)
	}
	if err := a.publish(run, scanner, nil); err != nil {
		return errors.Join(err, notStored)
	}
	return notStored
}

func (a *app) store(kind string, run *report.Run, outcomes []scan.Outcome) error {
	artifacts := map[string][]byte{}
	for i, outcome := range outcomes {
		for name, content := range outcome.Artifacts {
			if len(outcomes) > 1 {
				name = fmt.Sprint(i+1, "-", name)
			}
			artifacts[name] = content
		}
	}
	store, err := runStore()
	if err == nil {
		_, err = store.Save(kind, run, artifacts, a.labels)
	}
	if err != nil {
		return fmt.Errorf("%w; --record=false runs without storing", err)
	}
	run.Notices = append(run.Notices, "stored as the run "+run.RunID)
	return nil
}
