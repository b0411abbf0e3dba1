package scan

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/checks"
	"github.com/toolfence/toolfence/internal/dynamic/memcheck"
	"github.com/toolfence/toolfence/internal/dynamic/probe"
	"github.com/toolfence/toolfence/internal/host/netscope"
	"github.com/toolfence/toolfence/internal/host/sandbox"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/transport"
)

// ProbeOptions say which calls to make.
type ProbeOptions struct {
	// Tools are probed in place of those that are annotated read-only.
	Tools    []string
	MaxCalls int
	// Rate is the most calls a second.
	Rate float64
	// DryRun asks for Outcome.Plan, and makes no call.
	DryRun bool
	// Memory is set to run a command under an analyser.
	Memory *memcheck.Options
}

// RemoteHost returns the host of a target that is on another machine, or "".
func (t Target) RemoteHost() string {
	endpoint, _ := t.server.(transport.Endpoint)
	if address, err := url.Parse(endpoint.URL); err == nil && !netscope.IsLoopbackName(address.Hostname()) {
		return address.Hostname()
	}
	return ""
}

// probing is one probe under way.
type probing struct {
	*Scanner
	ProbeOptions
	target Target
	Outcome
}

// Probe lists a live server's tools, and calls them.
func (s *Scanner) Probe(ctx context.Context, t Target, o ProbeOptions) Outcome {
	t = s.authorised(ctx, t)
	server, seen := s.observe(ctx, t)
	defer s.Progress(server.Target, "")
	server.Activity, seen.Catalog.Experiment = "probe", &catalog.Experiment{}
	p := &probing{s, o, t, Outcome{Report: server, Artifacts: map[string][]byte{}}}
	if len(server.Errors) == 0 {
		if problem := p.run(ctx, seen.Catalog); problem != nil {
			server.Errors = append(server.Errors, *problem)
		}
	}
	p.finish(seen.Input)
	return p.Outcome
}

// finish judges an experiment, and masks what is kept of it.
func (o *Outcome) finish(in checks.Input) {
	result := checks.Run(in)
	fill(o.Report, in.Catalog, result)
	for name, content := range o.Artifacts {
		o.Artifacts[name] = []byte(result.Mask(string(content)))
	}
	for i := range o.Plan {
		o.Plan[i].Tool, o.Plan[i].Arguments = result.Mask(o.Plan[i].Tool), result.Mask(o.Plan[i].Arguments)
	}
	for i, tool := range o.Report.CalledTools {
		o.Report.CalledTools[i] = result.Mask(tool)
	}
	for i, notice := range o.Notices {
		o.Notices[i] = words.Shorten(result.Mask(notice), maxMessageBytes)
	}
}

func someTools(names []string) string {
	return words.Some(names, 8, strings.Clone)
}

func (p *probing) run(ctx context.Context, c *catalog.Catalog) *report.Problem {
	tools, others, err := probe.Choose(c, p.Tools)
	switch {
	case err != nil:
		return &report.Problem{Code: "not-probed", Message: err.Error(), Remediation: "Give --tool a name that toolfence -v lists."}
	case len(tools) == 0:
		return &report.Problem{Code: "not-probed", Message: "no tool is annotated read-only, so none was called", Output: someTools(others), Remediation: "Name each tool that is safe to call with --tool NAME."}
	case len(others) > 0 && p.Tools == nil:
		p.Notices = append(p.Notices, "not called, as they are not annotated read-only (--tool NAME calls one): "+someTools(others))
	}
	prober := &probe.Prober{Client: transport.Client{Version: p.Version}, Timeout: p.Timeout, Pause: time.Duration(float64(time.Second) / p.Rate)}
	prober.Masker = secret.NewMasker(slices.Concat(p.target.credentials, p.target.inURL)...)
	if p.target.RemoteHost() != "" {
		p.Notices = append(p.Notices, "path traversal and SSRF were not tried: their canaries are on this machine")
	} else if prober.Canaries, err = probe.NewCanaries(); err != nil {
		return &report.Problem{Code: "not-probed", Message: "cannot set up the canaries: " + err.Error(), Remediation: "Check TMPDIR, and that loopback ports can be opened."}
	} else {
		defer func() { _ = prober.Canaries.Close() }()
	}
	policy := p.policyFor(prober.Canaries)
	calls, cramped := probe.Plan(tools, prober.Canaries, p.MaxCalls)
	if len(calls) > p.MaxCalls {
		return &report.Problem{Code: "limit", Message: fmt.Sprintf("the probe needs more than %s, so none was made", words.Count(p.MaxCalls, "call")), Remediation: "Choose tools with --tool NAME, or raise --max-calls."}
	}
	if cramped != nil {
		p.Notices = append(p.Notices, "--max-calls left no room to try every enum and boolean value of: "+someTools(cramped))
	}
	if p.DryRun {
		p.Plan = calls
		return nil
	}
	prober.Progress = func(done int) { p.Progress(p.Report.Target, fmt.Sprintf("call %d of %d", done+1, len(calls))) }
	return p.call(ctx, prober, policy, calls, c.Experiment)
}

// policyFor puts the canaries within a sandboxed child's reach, in a place that it was not told to serve.
func (p *probing) policyFor(canaries *probe.Canaries) *sandbox.Policy {
	if _, isCommand := p.target.server.(transport.Command); !isCommand || p.Sandbox == nil {
		return nil
	}
	policy := *p.Sandbox
	canaries.SeenAs = "/run/toolfence"
	policy.Shared, policy.Port, policy.OnListener = map[string]string{canaries.Folder: canaries.SeenAs}, canaries.Port, canaries.Serve
	return &policy
}

func (p *probing) call(ctx context.Context, prober *probe.Prober, policy *sandbox.Policy, calls []probe.Call, into *catalog.Experiment) *report.Problem {
	prober.Server = p.target.server
	var analysis *memcheck.Analysis
	if command, isCommand := p.target.server.(transport.Command); isCommand {
		if p.Memory != nil {
			var problem *report.Problem
			if analysis, problem = analysed(&command, policy, *p.Memory); problem != nil {
				return problem
			}
			defer analysis.Remove()
			prober.Settled, prober.Patience = analysis.Attribute, p.Timeout/3 // leaks are looked for when it ends
		}
		if policy != nil {
			command.Confine = policy.Confine
		}
		prober.Server = command
	}
	seen := prober.Run(ctx, calls)
	*into = seen.Experiment
	for _, failure := range seen.Failures {
		p.Report.Errors = append(p.Report.Errors, problemOf(failure))
	}
	var log strings.Builder
	for _, exchange := range seen.Log {
		fmt.Fprintf(&log, "> %s %s\n< %s\n", exchange.Tool, words.Shorten(exchange.Arguments, maxMessageBytes), strings.ReplaceAll(exchange.Answer, "\n", "\n  "))
	}
	p.Artifacts["calls.log"], p.Report.Calls = []byte(log.String()), len(seen.Log)
	for _, exchange := range seen.Log {
		if !slices.Contains(p.Report.CalledTools, exchange.Tool) {
			p.Report.CalledTools = append(p.Report.CalledTools, exchange.Tool)
		}
	}
	p.noteRefusals(seen)
	if analysis == nil {
		return nil
	}
	return p.takeAnalysis(analysis, into, "")
}

func (p *probing) noteRefusals(seen probe.Outcome) {
	var tools []string
	var example string
	for _, refusal := range seen.Refused {
		if slices.ContainsFunc(seen.Proofs, func(proof catalog.Proof) bool { return proof.Tool == refusal.Tool && proof.Argument != "" }) {
			continue
		}
		if tools = append(tools, refusal.Tool); example == "" {
			example, _, _ = strings.Cut(refusal.Answer, "\n")
		}
	}
	if tools != nil {
		p.Notices = append(p.Notices, fmt.Sprintf("every call failed, so these may not have been reached: %s (%s)", someTools(tools), example))
	}
}
