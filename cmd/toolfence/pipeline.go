package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/checks"
	"github.com/toolfence/toolfence/internal/sandbox"
	"github.com/toolfence/toolfence/internal/scan"
	"github.com/toolfence/toolfence/internal/textfile"
	"github.com/toolfence/toolfence/internal/words"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/signatures"
)

// scanner reads the configuration, and sets up what all scans share.
func (a *app) scanner(command *cli.Command) (*scan.Scanner, error) {
	if err := a.loadConfig(command); err != nil {
		return nil, err
	}
	scanner := a.signaturesOnly()
	go scanner.WarmUp()
	scanner.Timeout, scanner.Tokens, scanner.Jobs, scanner.Version = a.timeout, tokenStore(), int(a.jobs), version()
	scanner.AsClients, scanner.Include, scanner.OnlyRiskyDrift, scanner.KeepCatalog = a.asClients, a.include, a.drift.onlyRisky, a.saveCatalog != "" || a.record
	for _, path := range a.allowRead {
		if _, err := os.Stat(path); err != nil {
			return nil, fmt.Errorf("--allow-read %s: %w; give a file or folder", path, textfile.Cause(err))
		}
	}
	if a.sandbox {
		scanner.Sandbox = &sandbox.Policy{Read: a.allowRead, Network: a.allowNet}
	} else if len(a.allowRead) > 0 || a.allowNet {
		return nil, errors.New("--allow-read and --allow-net widen the sandbox; pass --sandbox too, or nothing is confined")
	}
	return scanner, nil
}

// signaturesOnly is enough to render a report.
func (a *app) signaturesOnly() *scan.Scanner {
	return &scan.Scanner{Signatures: sync.OnceValues(func() (*signatures.Set, error) { return signatures.Load(a.signatureDirs...) })}
}

// prepare does what every command with targets shares before anything is contacted.
func (a *app) prepare(command *cli.Command) ([]scan.Target, *scan.Scanner, error) {
	scanner, err := a.scanner(command)
	if err != nil {
		return nil, nil, err
	}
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
