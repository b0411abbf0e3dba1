package app

import (
	"context"
	"fmt"
	"slices"

	"github.com/toolfence/toolfence/internal/dynamic"
	"github.com/toolfence/toolfence/internal/host/netscope"
	"github.com/toolfence/toolfence/internal/runs"
	"github.com/toolfence/toolfence/internal/scan"
	"github.com/toolfence/toolfence/internal/target"
	"github.com/toolfence/toolfence/internal/vocab"
	"github.com/toolfence/toolfence/internal/vocab/problem"
	"github.com/toolfence/toolfence/report"
)

// Service offers the use cases to an agent, which may be hijacked. It sends no stored token, keeps to a limit
// on addresses, and never saves a baseline, so that an agent cannot accept drift. It is safe for concurrent use.
type Service struct {
	Settings Settings
	Runs     runs.Store
	scanner  *scan.Scanner
}

// NewService reads the lock once, for all the scans to come.
func NewService(settings Settings, addressLimit netscope.Scope) (*Service, error) {
	scanner, err := settings.newScanner()
	if err != nil {
		return nil, err
	}
	scanner.KeepCatalog = true
	scanner.AddressLimit = &addressLimit
	if err := settings.trackDrift(scanner, true); err != nil {
		return nil, err
	}
	runStore, err := RunStore()
	if err != nil {
		return nil, err
	}
	return &Service{Settings: settings, Runs: runStore, scanner: scanner}, nil
}

// Scan scans one target. An address beyond the limit is an error, and leaves no run.
func (s *Service) Scan(ctx context.Context, t target.Target, labels []string) (*Result, error) {
	outcome := s.scanner.ScanTarget(ctx, t)
	for _, p := range outcome.Report.Errors {
		if p.Code == problem.PrivateAddress {
			return nil, fmt.Errorf("refused: %s. %s", p.Message, p.Remediation)
		}
	}
	return s.conclude(vocab.RunScan, outcome, labels), nil
}

// Memcheck runs a command to its end under a memory analyzer.
func (s *Service) Memcheck(ctx context.Context, command *target.Command, options dynamic.MemcheckOptions, labels []string) *Result {
	return s.conclude(vocab.RunMemcheck, dynamic.Memcheck(ctx, s.scanner, command, options), labels)
}

// MemcheckUpload is Memcheck for a program that the agent sent, which always runs in the sandbox.
func (s *Service) MemcheckUpload(ctx context.Context, program string, args []string, options dynamic.MemcheckOptions,
	labels []string,
) (*Result, error) {
	outcome, err := dynamic.MemcheckUpload(ctx, *s.scanner, program, args, options)
	if err != nil {
		return nil, err
	}
	return s.conclude(vocab.RunMemcheck, outcome, labels), nil
}

// conclude leaves out the notices on waivers and the sandbox, which are for the operator.
func (s *Service) conclude(kind string, outcome scan.Outcome, labels []string) *Result {
	outcomes := []scan.Outcome{outcome}
	run, _ := s.Settings.applyPolicy(target.Selection{}, outcomes)
	run.Notices = outcome.Notices
	result := &Result{Run: run}
	if s.Settings.records(true) {
		result.Stored, result.StoreError = store(kind, run, outcomes, slices.Concat(s.Settings.Labels, labels))
	}
	if result.StoreError != nil {
		notStored := report.Problem{Code: problem.NotStored, Message: result.StoreError.Error(), Remediation: "Tell the operator."}
		run.Add(nil, nil, []report.Problem{notStored})
	}
	result.Verdict = run.Verdict()
	return result
}
