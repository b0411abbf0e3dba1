package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/checks"
	"github.com/toolfence/toolfence/internal/process"
	"github.com/toolfence/toolfence/internal/progress"
	"github.com/toolfence/toolfence/internal/scan"
	"github.com/toolfence/toolfence/render"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/signatures"
)

// prepare does what scan, approve and diff share before anything is contacted.
func (a *app) prepare(command *cli.Command) ([]scan.Target, *scan.Scanner, error) {
	if err := a.loadConfig(command); err != nil {
		return nil, nil, err
	}
	scanner := &scan.Scanner{
		Timeout: a.timeout, Tokens: tokenStore(), Jobs: int(a.jobs), AsClients: a.asClients, Include: a.include, OnlyRiskyDrift: a.drift.onlyRisky, KeepCatalog: a.saveCatalog != "", Version: version(),
		Signatures: sync.OnceValues(func() (*signatures.Set, error) { return signatures.Load(a.signatureDirs...) }),
	}
	go func() { _, _ = scanner.Signatures() }()
	targets, err := a.targets(command)
	if err != nil {
		return nil, nil, err
	}
	if a.offline && slices.ContainsFunc(targets, scan.Target.IsLive) {
		return nil, nil, errors.New("--offline contacts nothing, so it cannot scan a URL or a command; give it files")
	}
	if err := a.checkOutputs(targets); err != nil {
		return nil, nil, err
	}
	if a.shard.part != nil {
		targets = slices.DeleteFunc(targets, func(t scan.Target) bool { return !t.InShard(*a.shard.part) })
	}
	if len(a.signatureDirs) == 0 && a.config.Path == "" {
		return targets, scanner, nil
	}
	set, err := scanner.Signatures()
	if err != nil {
		return nil, nil, err
	}
	return targets, scanner, a.config.CheckIDs(checks.Describe(set))
}

// supervise runs the work of scanning. When it returns, on Ctrl-C too, no process that they started is left.
func (a *app) supervise(ctx context.Context, scanner *scan.Scanner, targets []scan.Target, work func(context.Context)) {
	killStrays := func() {}
	if a.child != nil || a.runStdio {
		killStrays = process.AdoptStrays()
		defer killStrays()
	}
	if slices.ContainsFunc(targets, scan.Target.IsLive) {
		var stop context.CancelFunc
		ctx, stop = signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
		defer stop()
		// A signal ends the listing and the report follows. Work that does not heed it is not waited for.
		defer context.AfterFunc(ctx, func() {
			time.Sleep(time.Second)
			killStrays()
			fmt.Fprintln(os.Stderr, "toolfence: interrupted")
			os.Exit(int(report.Incomplete))
		})()
	}
	line := progress.New(len(targets))
	scanner.Progress = func(target, step string) { line.Step(render.Visible(target), step) }
	if width := terminalWidth(os.Stderr); width > 0 && os.Getenv("TERM") != "dumb" {
		defer line.Show(os.Stderr, width)()
	}
	work(ctx)
}

// judge applies the configuration's severities and waivers, and sums up.
func (a *app) judge(outcomes []scan.Outcome) *report.Run {
	servers := make([]*report.Server, len(outcomes))
	for i, outcome := range outcomes {
		servers[i] = outcome.Report
	}
	own, remarks := &report.Server{Transport: "file"}, []string(nil)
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
