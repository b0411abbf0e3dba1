package main

import (
	"slices"
	"strings"
	"time"

	"github.com/toolfence/toolfence/internal/scan"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/report"
)

// judge applies the configuration's severities and waivers, and sums up.
func (a *app) judge(outcomes []scan.Outcome) *report.Run {
	servers := make([]*report.Server, len(outcomes))
	own, remarks := &report.Server{Transport: "file"}, []string(nil)
	for i, outcome := range outcomes {
		servers[i], remarks = outcome.Report, append(append(remarks, outcome.Notices...), sandboxNotice(outcome.Report, len(outcomes) > 1)...)
	}
	for _, file := range a.clientFiles {
		findings, more := scan.JudgeClient(file, outcomes)
		own.Findings, remarks = append(own.Findings, findings...), append(remarks, more...)
	}
	notices := a.config.Apply(append(slices.Clone(servers), own), time.Now())
	run := report.NewRun(servers, a.failOn)
	run.Add(own.Findings, own.Waived, a.problems)
	run.MinScore, run.Shard, run.Notices = int(a.minScore), a.shard.part, remarks
	run.IsFleet = a.shard.part != nil || a.targetList != "" || len(a.clientFiles)+len(a.problems) > 0
	// A waiver that one shard does not use may be another's.
	if run.Shard == nil {
		run.Notices = append(run.Notices, notices...)
	}
	return run
}

func sandboxNotice(server *report.Server, isOneOfMany bool) []string {
	if server.Sandbox == nil {
		return nil
	}
	notice := "ran in the sandbox, with " + map[bool]string{true: "the network", false: "no network"}[server.Sandbox.Network] +
		" and a scratch home; it could read " + words.Some(append([]string{"the system's folders"}, server.Sandbox.Read...), 6, strings.Clone)
	if isOneOfMany {
		notice = server.Target + " " + notice
	}
	return []string{notice}
}
