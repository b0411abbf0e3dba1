// Package scan turns targets into reports: it observes each target once, runs the checks on what it saw, and fills in the report.
package scan

import (
	"context"
	"slices"
	"time"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/checks"
	"github.com/toolfence/toolfence/internal/approval"
	"github.com/toolfence/toolfence/internal/registry"
	"github.com/toolfence/toolfence/internal/target"
	"github.com/toolfence/toolfence/internal/vocab/problem"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/signatures"
)

// Scanner holds what the scans of one run share.
type Scanner struct {
	target.Options
	// Jobs is the most targets to scan at once. Zero takes the default.
	Jobs int
	// AsClients are other client names to list each server under.
	AsClients []string
	// Baselines is nil if drift is not tracked.
	Baselines *baseline.Store
	// Lock, if set, takes the place of the baselines.
	Lock *baseline.Lock
	// BaseLock, if set, is the lock that Lock was made from.
	BaseLock *baseline.Lock
	// OwnFiles are the paths of the lock, the reports and the like, which are no part of a folder that they lie in.
	OwnFiles []string
	// Approving asks for Outcome.Renewal on these terms, and reports all that it would accept as changes. It needs a Lock.
	Approving *approval.Terms
	// Registry is asked for the release of each package that is being approved.
	Registry registry.Client
	// Hidden, if set, returns the definitions that a guard has hidden of a server, which are approved with the rest.
	Hidden func(*baseline.Approval) (*catalog.Catalog, error)
	// OnlyRiskyDrift makes a change that adds no reach or instruction low.
	OnlyRiskyDrift bool
	// Signatures is not called until there is a catalog, so that they can load while a server answers.
	Signatures func() (*signatures.Set, error)
	// KeepCatalog asks for Outcome.Catalog.
	KeepCatalog bool
	// Progress is told of each step, and of the end of a target's scan by an empty one.
	Progress func(target, step string)
}

// Outcome is the result of one target's scan.
type Outcome struct {
	Report *report.Server
	// Catalog is the masked content of a catalog file, if it was asked for and the scan is complete.
	Catalog []byte
	// Renewal is the target's new approval, if that was asked for. It has a catalog only if the scan is complete.
	Renewal approval.Renewal
	// Artifacts are the masked raw output, by name.
	Artifacts map[string][]byte
	// Notices say what fails nothing but is worth knowing.
	Notices []string
	// SaveBaseline is nil if there is none to save. Call it once the report is out, so that no drift is recorded unseen.
	SaveBaseline func() error

	inClients inClients
}

// Subject is a target that has been observed: the beginnings of its report, and the input for the checks.
type Subject struct {
	Report *report.Server
	Input  checks.Input

	target target.Target
	seen   target.Observation
}

// WarmUp checks an empty catalog, so that the checks build their tables while a server has yet to answer.
func (s *Scanner) WarmUp() {
	if set, err := s.Signatures(); err == nil {
		checks.Run(checks.Input{Catalog: &catalog.Catalog{}, Signatures: set})
	}
}

// ScanTarget scans one target.
func (s *Scanner) ScanTarget(ctx context.Context, t target.Target) Outcome {
	t = target.Authorize(ctx, t, s.Options)
	reference := s.referenceFor(t)
	command, isCommand := t.(*target.Command)
	if lock, hasSay := reference.(pinner); hasSay && isCommand {
		t = lock.pin(ctx, s, command)
	}
	subject := s.Observe(ctx, t)
	defer s.Progress(subject.Report.Target, "")

	reference.prepare(subject)
	result := s.check(ctx, subject)
	Fill(subject.Report, subject.Input.Catalog, result)

	outcome := s.outcomeOf(subject, result.Mask)
	reference.conclude(subject, result.Mask, &outcome)
	return outcome
}

// NewReport begins the report on a target.
func NewReport(t target.Target) *report.Server {
	return &report.Server{Target: t.Shown(), Transport: t.Transport(), ScannedAt: time.Now().UTC().Truncate(time.Millisecond)}
}

// Observe reads a target, which should have been authorized.
func (s *Scanner) Observe(ctx context.Context, t target.Target) *Subject {
	server := NewReport(t)
	var headStart *checks.HeadStart
	options := s.optionsFor(server)
	options.OnTools = func(soFar *catalog.Catalog) {
		if set, err := s.Signatures(); err == nil && headStart == nil {
			headStart = checks.NewHeadStart(soFar, set)
		}
	}
	seen := t.Observe(ctx, options)
	server.Source = seen.Source
	server.Sandbox = seen.Sandbox
	server.Package = seen.Package
	server.Errors = seen.Problems

	set, err := s.Signatures()
	if err != nil {
		failure := report.Problem{Code: problem.CheckFailed, Message: err.Error(), Remediation: "Correct the signature."}
		server.Errors = append(server.Errors, failure)
	}
	s.Progress(server.Target, "checking")
	input := checks.Input{
		Catalog:           seen.Catalog,
		Target:            t.Name(),
		File:              seen.File,
		Credentials:       slices.Concat(t.Credentials(), seen.Credentials),
		TargetCredentials: seen.ExposedCredentials,
		OnlyRiskyDrift:    s.OnlyRiskyDrift,
		Partial:           len(seen.Problems) > 0,
		Signatures:        set,
		Now:               server.ScannedAt,
		HeadStart:         headStart,
	}
	return &Subject{Report: server, Input: input, target: t, seen: seen}
}

func (s *Scanner) optionsFor(server *report.Server) target.Options {
	options := s.Options
	options.OnStep = func(step string) { s.Progress(server.Target, step) }
	return options
}

// check judges the catalog, the client configurations that came with it, and what other clients are shown.
func (s *Scanner) check(ctx context.Context, subject *Subject) checks.Result {
	result := s.runChecks(ctx, subject)
	for _, file := range subject.seen.ClientFiles {
		findings, _ := JudgeClient(file, nil)
		result.Findings = append(result.Findings, findings...)
	}
	s.checkCloaking(ctx, subject, &result)
	return result
}

// outcomeOf keeps a catalog only where it is needed later, since a fleet's outcomes all wait for its report.
func (s *Scanner) outcomeOf(subject *Subject, mask baseline.Mask) Outcome {
	outcome := Outcome{Report: subject.Report}
	if subject.target.Listing().Client != nil {
		outcome.inClients = inClients{catalog: subject.Input.Catalog, mask: mask}
	}
	if subject.Report.Complete && s.KeepCatalog {
		outcome.Catalog = subject.Input.Catalog.Marshal(mask)
		outcome.Artifacts = map[string][]byte{"catalog.json": outcome.Catalog}
	}
	return outcome
}
