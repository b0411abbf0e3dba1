// Package app holds toolfence's use cases. The command line and the MCP server both call them,
// so the team's policy is applied, and a run is stored, in one place. Nothing here prints.
package app

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/toolfence/toolfence/internal/config/policy"
	"github.com/toolfence/toolfence/internal/host/sandbox"
	"github.com/toolfence/toolfence/internal/host/textfile"
	"github.com/toolfence/toolfence/internal/scan"
	"github.com/toolfence/toolfence/internal/target"
	"github.com/toolfence/toolfence/report"
)

// Settings say how to scan and how to judge.
type Settings struct {
	// Version is toolfence's own.
	Version    string
	Config     *policy.Config
	Signatures *Signatures

	// Timeout is the deadline for each server.
	Timeout time.Duration
	// Settle is how long to wait for tools that a server registers late.
	Settle time.Duration
	Jobs   int
	// Shard, unless it is zero, is the part of the targets to scan.
	Shard report.Shard
	// AsClients are other client names to list each server under.
	AsClients []string
	// Include names what to read in a source folder although it is usually skipped.
	Include []string

	// Sandbox confines every command. AllowRead and AllowNet widen it.
	Sandbox   bool
	AllowRead []string
	AllowNet  bool

	FailOn         report.Threshold
	MinScore       int
	OnlyRiskyDrift bool
	// Lock is the lock's path, if the user gave one, and BaseLock that of an earlier lock to compare it with.
	Lock, BaseLock string
	NoBaseline     bool
	BaselineDir    string

	// Outputs are the paths that the reports will be written to.
	Outputs []string
	// KeepCatalog asks for Result.Catalog.
	KeepCatalog bool
	// Record says whether to store the run. Nil leaves that to the use case.
	Record *bool
	// Labels are given to every stored run.
	Labels []string
}

func (s Settings) records(byDefault bool) bool {
	if s.Record == nil {
		return byDefault
	}
	return *s.Record
}

func (s Settings) sandboxPolicy() (*sandbox.Policy, error) {
	for _, path := range s.AllowRead {
		if _, err := os.Stat(path); err != nil {
			return nil, fmt.Errorf("--allow-read %s: %w; give a file or folder", path, textfile.Cause(err))
		}
	}
	if s.Sandbox {
		return &sandbox.Policy{Read: s.AllowRead, Network: s.AllowNet}, nil
	}
	if len(s.AllowRead) > 0 || s.AllowNet {
		return nil, errors.New("--allow-read and --allow-net widen the sandbox; pass --sandbox too, or nothing is confined")
	}
	return nil, nil
}

func (s Settings) newScanner() (*scan.Scanner, error) {
	confinement, err := s.sandboxPolicy()
	if err != nil {
		return nil, err
	}
	scanner := &scan.Scanner{
		Options:        target.Options{Timeout: s.Timeout, Settle: s.Settle, Version: s.Version, Sandbox: confinement, Include: s.Include},
		Jobs:           s.Jobs,
		AsClients:      s.AsClients,
		OnlyRiskyDrift: s.OnlyRiskyDrift,
		OwnFiles:       s.ownFiles(),
		Signatures:     s.Signatures.Load,
		KeepCatalog:    s.KeepCatalog || s.records(false),
		Progress:       func(string, string) {},
	}
	go scanner.WarmUp()
	return scanner, nil
}
