// Package scan is the pipeline: it observes each target once, has it judged, and returns the reports.
package scan

import (
	"context"
	"strings"
	"time"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/checks"
	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/dynamic/probe"
	"github.com/toolfence/toolfence/internal/host/netscope"
	"github.com/toolfence/toolfence/internal/host/sandbox"
	"github.com/toolfence/toolfence/internal/oauth"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/signatures"
	"github.com/toolfence/toolfence/transport"
)

// Scanner holds what the scans of one run share.
type Scanner struct {
	// Timeout is the deadline for each server.
	Timeout time.Duration
	// Jobs is the most targets to scan at once. It has a default.
	Jobs int
	// AsClients are other client names to list each server under.
	AsClients []string
	// Tokens holds those of toolfence login. It may be nil.
	Tokens *oauth.Store
	// Baselines is nil if drift is not tracked.
	Baselines *baseline.Store
	// Lock, if set, takes the place of the baselines.
	Lock *baseline.Lock
	// Approving asks for Outcome.Approval, and reports all that it would accept as changes.
	Approving bool
	// OnlyRiskyDrift makes a change that adds no reach or instruction low.
	OnlyRiskyDrift bool
	// Signatures is not called until there is a catalog, so that they can load while a server answers.
	Signatures func() (*signatures.Set, error)
	// Sandbox, if set, confines every command. Deepest, if set, limits the addresses that are reached.
	Sandbox *sandbox.Policy
	Deepest *netscope.Scope
	// Include names what to read in a source folder although it is usually skipped.
	Include []string
	// KeepCatalog asks for Outcome.Catalog.
	KeepCatalog bool
	Version     string
	// Progress is told of each step, and of the end of a target's scan by an empty one.
	Progress func(target, step string)
}

// Outcome is the result of one target's scan.
type Outcome struct {
	Report *report.Server
	// Catalog is the masked content of a catalog file, if it was asked for and the scan is complete.
	Catalog []byte
	// Approval is the catalog as a lock would hold it, if it was asked for and the scan is complete.
	Approval *baseline.Approval
	// Artifacts are the masked raw output, by name, and Notices what else there is to say.
	Artifacts map[string][]byte
	Notices   []string
	// Plan holds the calls of a dry run.
	Plan []probe.Call
	// SaveBaseline is to be called once the report is out, so that no drift is recorded unseen.
	SaveBaseline func() error

	// These are kept for an entry of a client configuration, to judge it beside the others.
	member member
	listed *catalog.Catalog
	mask   func(string) string
}

// WarmUp checks an empty catalog, so that the checks build their tables while a server has yet to answer.
func (s *Scanner) WarmUp() {
	if set, err := s.Signatures(); err == nil {
		checks.Run(checks.Input{Catalog: &catalog.Catalog{}, Signatures: set})
	}
}

// observation is all that the checks need of a target.
type observation struct {
	checks.Input
	// configurations are those of clients that lie in a source folder.
	configurations []*clients.File
}

// observe reads a target, and returns the beginnings of its report too.
func (s *Scanner) observe(ctx context.Context, t Target) (*report.Server, observation) {
	var seen observation
	server := &report.Server{Target: t.Shown(), Transport: t.transport, Source: t.source, ScannedAt: time.Now().UTC().Truncate(time.Millisecond)}
	in := checks.Input{Target: t.name, Credentials: t.credentials, TargetCredentials: t.inURL, OnlyRiskyDrift: s.OnlyRiskyDrift, Now: server.ScannedAt}
	switch {
	case t.refusal != nil:
		in.Catalog, in.TargetCredentials, server.Errors = &catalog.Catalog{}, nil, []report.Problem{*t.refusal}
	case t.IsLive():
		in.Catalog, server.Errors = s.list(ctx, t, server.Target, "")
		noteSandbox(server, s.Sandbox, t)
	case t.IsFolder():
		in.Catalog, seen.configurations, server.Errors = s.readFolder(t.name)
		server.Source = &report.Location{File: t.name}
	default:
		if in.Catalog, server.Errors = readFile(t.name); t.name != "-" {
			in.File = portablePath(t.name)
			server.Source = &report.Location{File: in.File}
		}
	}
	in.Partial = len(server.Errors) > 0
	var err error
	if in.Signatures, err = s.Signatures(); err != nil {
		server.Errors = append(server.Errors, report.Problem{Code: "check-failed", Message: err.Error(), Remediation: "Correct the signature."})
	}
	s.Progress(server.Target, "checking")
	seen.Input = in
	return server, seen
}

func (s *Scanner) one(ctx context.Context, t Target) Outcome {
	t = s.authorised(ctx, t)
	tracksDrift := t.IsLive() && s.Baselines != nil && s.Lock == nil
	var load func() (*baseline.Baseline, error)
	if tracksDrift {
		load = s.startLoading(t)
	}
	server, seen := s.observe(ctx, t)
	in := seen.Input
	defer s.Progress(server.Target, "")
	if tracksDrift {
		in.Baseline, server.Errors = s.vetBaseline(load, server.Errors)
	}
	if s.Lock != nil {
		s.holdToLock(t, &in)
	}
	result := checks.Run(in)
	for _, file := range seen.configurations {
		findings, _ := JudgeClient(file, nil)
		result.Findings = append(result.Findings, findings...)
	}
	if t.IsLive() && !in.Partial && len(s.AsClients) > 0 {
		s.listAsOthers(ctx, t, server, in, &result)
	}
	fill(server, in.Catalog, result)
	if s.Lock != nil {
		s.placeInLock(t, server)
	}

	outcome := Outcome{Report: server, SaveBaseline: func() error { return nil }}
	if t.member.file != nil {
		outcome.member, outcome.listed, outcome.mask = t.member, in.Catalog, result.Mask
	}
	if server.Complete && s.Approving {
		outcome.Approval = &baseline.Approval{Target: t.LockName(), Baseline: baseline.ForLock(in.Catalog, result.Mask)}
	}
	if server.Complete && s.KeepCatalog {
		outcome.Catalog = in.Catalog.Marshal(result.Mask)
		outcome.Artifacts = map[string][]byte{"catalog.json": outcome.Catalog}
	}
	if server.Complete && tracksDrift {
		server.Baseline = baselineState(in.Baseline, server.Findings)
		outcome.SaveBaseline = s.saver(t, server, in, result.Mask)
	}
	return outcome
}

func (s *Scanner) list(ctx context.Context, t Target, shown, client string) (*catalog.Catalog, []report.Problem) {
	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	c, failures := s.confined(t).List(ctx, transport.Client{Name: client, Version: s.Version, Progress: func(step string) { s.Progress(shown, step) }})
	if client == "" {
		s.observeOAuth(ctx, t, c)
	}
	problems := make([]report.Problem, len(failures))
	for i, failure := range failures {
		problems[i] = problemOf(failure)
		if failure.Code == "timeout" {
			problems[i].Message = strings.Replace(failure.Message, "timed out", "timed out after "+s.Timeout.String(), 1)
		}
	}
	return c, problems
}
