package dynamic

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/dynamic/memcheck"
	"github.com/toolfence/toolfence/internal/dynamic/probe"
	"github.com/toolfence/toolfence/internal/host/netscope"
	"github.com/toolfence/toolfence/internal/scan"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/internal/target"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/internal/vocab"
	"github.com/toolfence/toolfence/internal/vocab/problem"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/transport"
)

// The default number of calls a second.
const (
	localRate  = 50
	remoteRate = 5
)

// ProbeOptions say which calls to make.
type ProbeOptions struct {
	// Tools are probed in place of those that are annotated read-only.
	Tools    []string
	MaxCalls int
	// Rate is the most calls a second. Zero takes the default.
	Rate float64
	// DryRun asks for the plan, and makes no call.
	DryRun bool
	// OwnedHost is the remote host that the user has confirmed is theirs to test.
	OwnedHost string
	// Memory is set to run a command under an analyzer.
	Memory *memcheck.Options
}

// ProbeOutcome is the result of a probe.
type ProbeOutcome struct {
	scan.Outcome
	// Plan holds the calls of a dry run, masked.
	Plan []probe.Call
}

// probeRun is one probe under way.
type probeRun struct {
	*experiment
	options ProbeOptions
	target  target.Target
	// isLocal is set if the server is on this machine, where the canaries are.
	isLocal bool
	plan    []probe.Call
}

// Probe lists a live server's tools, and calls them. An error means that it was refused, and nothing was sent.
func Probe(ctx context.Context, scanner *scan.Scanner, t target.Target, options ProbeOptions) (ProbeOutcome, error) {
	p := &probeRun{options: options, target: t, isLocal: true}
	if remote, isRemote := t.(*target.Remote); isRemote {
		if err := p.admit(ctx, remote, scanner.Timeout); err != nil {
			return ProbeOutcome{}, err
		}
	}
	p.target = target.Authorize(ctx, p.target, scanner.Options)
	subject := scanner.Observe(ctx, p.target)
	defer scanner.Progress(subject.Report.Target, "")

	p.experiment = newExperiment(scanner, vocab.RunProbe, subject.Report, subject.Input)
	if len(subject.Report.Errors) == 0 {
		p.fail(p.run(ctx))
	}
	mask := p.judge()
	for i, call := range p.plan {
		p.plan[i].Tool = mask(call.Tool)
		p.plan[i].Arguments = mask(call.Arguments)
	}
	return ProbeOutcome{Outcome: p.outcome, Plan: p.plan}, nil
}

// admit decides whether a URL may be probed. One that is taken for local is held to loopback from then on.
func (p *probeRun) admit(ctx context.Context, remote *target.Remote, timeout time.Duration) error {
	if p.options.Memory != nil {
		return errors.New("--analyzer needs a native server that toolfence starts; give it with --stdio")
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	host := remote.Host()
	p.isLocal = netscope.IsLoopback(ctx, host)
	if p.isLocal {
		p.target = remote.OnLoopbackOnly()
		return nil
	}
	if p.options.DryRun || strings.EqualFold(p.options.OwnedHost, host) {
		return nil
	}
	return fmt.Errorf("a probe calls the tools of %s with attack payloads; "+
		"if that server is yours to test, pass --i-own %[1]s (--dry-run lists the calls)", host)
}

func (p *probeRun) run(ctx context.Context) *report.Problem {
	tools, failure := p.chooseTools()
	if failure != nil {
		return failure
	}
	prober := p.newProber()
	if p.isLocal {
		canaries, err := probe.NewCanaries()
		if err != nil {
			return &report.Problem{
				Code:        problem.NotProbed,
				Message:     "cannot set up the canaries: " + err.Error(),
				Remediation: "Check TMPDIR, and that loopback ports can be opened.",
			}
		}
		defer func() { _ = canaries.Close() }()
		prober.Canaries = canaries
	} else {
		p.note("path traversal and SSRF were not tried: their canaries are on this machine")
	}
	if _, isCommand := p.target.(*target.Command); isCommand && p.scanner.Sandbox != nil {
		// A place that the child was not told to serve.
		prober.Canaries.SeenAs = "/run/toolfence"
	}

	calls, failure := p.planCalls(tools, prober.Canaries)
	if failure != nil {
		return failure
	}
	if p.options.DryRun {
		p.plan = calls
		return nil
	}
	prober.Progress = func(done int) {
		p.scanner.Progress(p.outcome.Report.Target, fmt.Sprintf("call %d of %d", done+1, len(calls)))
	}
	switch t := p.target.(type) {
	case *target.Command:
		return p.callCommand(ctx, prober, t.Launch(), calls)
	case *target.Remote:
		prober.Server = t.Endpoint(p.scanner.Options)
		p.record(prober.Run(ctx, calls))
		return nil
	}
	return &report.Problem{Code: problem.NotProbed, Message: "only a live server can be probed", Remediation: "Give a URL or a command."}
}

func (p *probeRun) chooseTools() ([]*catalog.Item, *report.Problem) {
	tools, others, err := probe.Choose(p.input.Catalog, p.options.Tools)
	if err != nil {
		return nil, &report.Problem{
			Code:        problem.NotProbed,
			Message:     err.Error(),
			Remediation: "Give --tool a name that toolfence -v lists.",
		}
	}
	if len(tools) == 0 {
		return nil, &report.Problem{
			Code:        problem.NotProbed,
			Message:     "no tool is annotated read-only, so none was called",
			Output:      someTools(others),
			Remediation: "Name each tool that is safe to call with --tool NAME.",
		}
	}
	if len(others) > 0 && len(p.options.Tools) == 0 {
		p.note("not called, as they are not annotated read-only (--tool NAME calls one): " + someTools(others))
	}
	return tools, nil
}

func (p *probeRun) newProber() *probe.Prober {
	defaultRate := float64(remoteRate)
	if p.isLocal {
		defaultRate = localRate
	}
	return &probe.Prober{
		Client:  transport.Client{Version: p.scanner.Version},
		Timeout: p.scanner.Timeout,
		Pause:   time.Duration(float64(time.Second) / cmp.Or(p.options.Rate, defaultRate)),
		Masker:  secret.NewMasker(slices.Concat(p.input.Credentials, p.input.TargetCredentials)...),
	}
}

func (p *probeRun) planCalls(tools []*catalog.Item, canaries *probe.Canaries) ([]probe.Call, *report.Problem) {
	calls, truncated := probe.Plan(tools, canaries, p.options.MaxCalls)
	if len(calls) > p.options.MaxCalls {
		return nil, &report.Problem{
			Code:        problem.Limit,
			Message:     fmt.Sprintf("the probe needs more than %s, so none was made", words.Count(p.options.MaxCalls, "call")),
			Remediation: "Choose tools with --tool NAME, or raise --max-calls.",
		}
	}
	if len(truncated) > 0 {
		p.note("--max-calls left no room to try every enum and boolean value of: " + someTools(truncated))
	}
	if intricate := probe.TooIntricate(tools); len(intricate) > 0 {
		p.note("some arguments got no payload, as the schema is too deep or too large, of: " + someTools(intricate))
	}
	return calls, nil
}

// callCommand makes the calls to a child, with the canaries inside its sandbox and under its analyzer, if it has those.
func (p *probeRun) callCommand(ctx context.Context, prober *probe.Prober, command transport.Command, calls []probe.Call) *report.Problem {
	policy := p.sandboxPolicy()
	if policy != nil {
		policy.Shared = map[string]string{prober.Canaries.Folder: prober.Canaries.SeenAs}
		policy.Port = prober.Canaries.Port
		policy.OnListener = prober.Canaries.Serve
	}
	var analysis *memcheck.Analysis
	if p.options.Memory != nil {
		var failure *report.Problem
		if analysis, failure = putUnderAnalyzer(&command, policy, *p.options.Memory); failure != nil {
			return failure
		}
		defer analysis.Remove()
		prober.AfterCall = analysis.Attribute
		prober.ExitTimeout = p.scanner.Timeout / 3 // leaks are looked for when it ends
	}
	confine(&command, policy, analysis)
	prober.Server = command
	p.record(prober.Run(ctx, calls))
	if analysis == nil {
		return nil
	}
	return p.readAnalysis(analysis, "")
}

// record puts what the calls showed into the catalog, the report and the log.
func (p *probeRun) record(seen probe.Outcome) {
	*p.input.Catalog.Experiment = seen.Experiment
	server := p.outcome.Report
	for _, failure := range seen.Failures {
		server.Errors = append(server.Errors, target.ProblemOf(failure))
	}
	var log strings.Builder
	for _, exchange := range seen.Log {
		arguments := words.Shorten(exchange.Arguments, scan.MaxMessageBytes)
		fmt.Fprintf(&log, "> %s %s\n< %s\n", exchange.Tool, arguments, strings.ReplaceAll(exchange.Answer, "\n", "\n  "))
	}
	p.outcome.Artifacts["calls.log"] = []byte(log.String())
	server.Calls = len(seen.Log)
	p.reportCoverage(seen.Coverage)
}

func someTools(names []string) string {
	const mostShown = 8
	return words.Some(names, mostShown, strings.Clone)
}
