package app

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/toolfence/toolfence/internal/runs"
	"github.com/toolfence/toolfence/internal/scan"
	"github.com/toolfence/toolfence/internal/target"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/internal/vocab"
	"github.com/toolfence/toolfence/internal/vocab/problem"
	"github.com/toolfence/toolfence/report"
)

// applyPolicy judges the client files, applies the configuration's severities and waivers, and sums up.
// launches are the reports on servers that were judged by their launch alone, and on set-ups. Their findings become the run's own.
// The notices that it returns are about client files and waivers, and are not yet in the run.
func (s Settings) applyPolicy(selection target.Selection, outcomes []scan.Outcome, launches ...*report.Server) (*report.Run, []string) {
	servers := make([]*report.Server, len(outcomes))
	for i, outcome := range outcomes {
		servers[i] = outcome.Report
	}
	// Findings on the client files belong to no server, but the policy applies to them too.
	ofFiles := &report.Server{Transport: vocab.TransportFile}
	notices := slices.Clone(selection.Notices)
	for _, file := range selection.ClientFiles {
		findings, remarks := scan.JudgeClient(file, outcomes)
		ofFiles.Findings = append(ofFiles.Findings, findings...)
		notices = append(notices, remarks...)
	}
	idleWaivers := s.Config.Apply(append(slices.Concat(servers, launches), ofFiles), time.Now())
	scan.ScoreEntries(servers, ofFiles.Findings)
	// A waiver that one shard does not use may be another's.
	if !s.Shard.IsValid() {
		notices = append(notices, idleWaivers...)
	}
	run := report.NewRun(servers, s.FailOn)
	run.Files, run.Setups = selection.FilesRead, selection.SetupsRead
	run.Add(ofFiles.Findings, ofFiles.Waived, selection.Problems)
	for _, judged := range launches {
		run.Add(judged.Findings, judged.Waived, nil)
	}
	return run, notices
}

// judge makes the run that a user sees.
func (j *Job) judge(outcomes []scan.Outcome) *report.Run {
	launches := j.judgeLaunches()
	run, notices := j.settings.applyPolicy(j.Selection, outcomes, slices.Concat(launches, j.setups)...)
	for _, setup := range j.setups {
		run.Add(nil, nil, setup.Errors)
	}
	notices = append(notices, j.approvalNotices(len(launches))...)
	if j.scanner.Lock != nil && j.scanner.BaseLock != nil {
		run.Approvals = j.scanner.ReviewLock()
	}
	run.MinScore = j.settings.MinScore
	run.IsFleet = j.isFleet
	if j.settings.Shard.IsValid() {
		run.Shard = &j.settings.Shard
	}
	for _, outcome := range outcomes {
		run.Notices = append(run.Notices, outcome.Notices...)
		if outcome.Report.Sandbox != nil {
			run.Notices = append(run.Notices, sandboxNotice(outcome.Report, len(outcomes) > 1))
		}
	}
	run.Notices = append(run.Notices, notices...)
	return run
}

func sandboxNotice(server *report.Server, isOneOfMany bool) string {
	const mostShown = 6
	network := "no network"
	if server.Sandbox.Network {
		network = "the network"
	}
	readable := words.Some(append([]string{"the system's folders"}, server.Sandbox.Read...), mostShown, strings.Clone)
	notice := fmt.Sprintf("ran in the sandbox, with %s and a scratch home; it could read %s", network, readable)
	if isOneOfMany {
		return server.Target + " " + notice
	}
	return notice
}

// conclude judges the outcomes, and stores the run if that is wanted.
func (j *Job) conclude(kind string, recordsByDefault bool, outcomes ...scan.Outcome) *Result {
	run := j.judge(outcomes)
	result := &Result{Run: run, Verdict: run.Verdict(), outcomes: outcomes}
	if !j.settings.records(recordsByDefault) {
		return result
	}
	stored, err := store(kind, run, outcomes, j.settings.Labels)
	if err != nil {
		result.StoreError = problem.WithRemedy(err, "--record=false runs without storing")
		return result
	}
	result.Stored = stored
	run.Notices = append(run.Notices, "stored as the run "+stored.ID)
	return result
}

func store(kind string, run *report.Run, outcomes []scan.Outcome, labels []string) (runs.Summary, error) {
	artifacts := map[string][]byte{}
	for i, outcome := range outcomes {
		for name, content := range outcome.Artifacts {
			if len(outcomes) > 1 {
				name = fmt.Sprintf("%d-%s", i+1, name)
			}
			artifacts[name] = content
		}
	}
	runStore, err := RunStore()
	if err != nil {
		return runs.Summary{}, err
	}
	return runStore.Save(kind, run, artifacts, labels)
}
