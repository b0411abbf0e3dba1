package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/checks"
	"github.com/toolfence/toolfence/internal/host/sandbox"
	"github.com/toolfence/toolfence/internal/host/textfile"
	"github.com/toolfence/toolfence/internal/scan"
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
	if slices.ContainsFunc(targets, scan.Target.IsFolder) {
		heapRoom.Store(roomForSource)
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
