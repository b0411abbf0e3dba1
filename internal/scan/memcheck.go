package scan

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/checks"
	"github.com/toolfence/toolfence/internal/dynamic/memcheck"
	"github.com/toolfence/toolfence/internal/host/process"
	"github.com/toolfence/toolfence/internal/host/sandbox"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/transport"
)

// In returns a command that runs in another folder.
func (t Target) In(dir string) Target {
	if command, ok := t.server.(transport.Command); ok {
		command.Dir = dir
		t.server = command
	}
	return t
}

// analysed puts a command under an analyser, and lets a sandbox's child write its reports.
func analysed(command *transport.Command, policy *sandbox.Policy, o memcheck.Options) (*memcheck.Analysis, *report.Problem) {
	analysis, err := memcheck.Prepare(command.Args, command.Dir, o)
	if err != nil {
		return nil, new(problemFrom("analyzer", err))
	}
	if policy != nil {
		policy.Read = slices.Concat(policy.Read, policy.Readable(command.Args, command.Dir))
		shared := map[string]string{analysis.Folder: analysis.Folder}
		maps.Copy(shared, policy.Shared)
		policy.Shared = shared
	}
	command.Args, command.Env = analysis.Args, slices.Concat(command.Env, analysis.Env)
	return analysis, nil
}

func (o *Outcome) takeAnalysis(analysis *memcheck.Analysis, into *catalog.Experiment, stderr string) *report.Problem {
	read := analysis.Read()
	into.MemoryErrors, o.Report.MemoryKinds = read.Errors, analysis.Kinds()
	if analysis.IsScript {
		o.Notices = append(o.Notices, "that is a script, so only its interpreter was checked; name the native program itself")
	}
	if maps.Copy(o.Artifacts, read.Logs); read.Fault == "" {
		return nil
	}
	return &report.Problem{Code: "analyzer", Message: read.Fault, Output: stderr, Remediation: "Check the analyzer's options and suppressions, and that the program ends by itself."}
}

// Memcheck runs a command to its end under an analyser.
func (s *Scanner) Memcheck(ctx context.Context, t Target, input io.Reader, o memcheck.Options) Outcome {
	server := &report.Server{Target: t.Shown(), Transport: t.transport, Activity: "memcheck", ScannedAt: time.Now().UTC().Truncate(time.Millisecond)}
	outcome, c := Outcome{Report: server, Artifacts: map[string][]byte{}}, &catalog.Catalog{Experiment: &catalog.Experiment{}}
	s.Progress(server.Target, "running")
	defer s.Progress(server.Target, "")
	if problem := s.analyse(ctx, t, input, o, &outcome, c.Experiment); problem != nil {
		server.Errors = append(server.Errors, *problem)
	}
	noteSandbox(server, s.Sandbox, t)
	// The ids hold no target, so that two builds of a program can be compared.
	outcome.finish(checks.Input{Catalog: c, Credentials: t.credentials})
	return outcome
}

func (s *Scanner) analyse(ctx context.Context, t Target, input io.Reader, o memcheck.Options, outcome *Outcome, into *catalog.Experiment) *report.Problem {
	// This is more than a stored run keeps, which then cuts it once it has been masked.
	const keptOutput = 5 << 20
	command := t.server.(transport.Command)
	var policy *sandbox.Policy
	if s.Sandbox != nil {
		policy = new(*s.Sandbox)
	}
	analysis, problem := analysed(&command, policy, o)
	if problem != nil {
		return problem
	}
	defer analysis.Remove()
	if policy != nil {
		command.Confine = policy.Confine
	}
	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	ending, err := process.Command(command).Run(ctx, input, keptOutput)
	if errors.Is(err, sandbox.ErrUnavailable) {
		return &report.Problem{Code: "sandbox", Message: err.Error(), Remediation: "Run it without --sandbox if you trust it."}
	} else if err != nil {
		return &report.Problem{Code: "cannot-start", Message: fmt.Sprintf("cannot start %s: %v", outcome.Report.Target, err), Remediation: "Check the program and the working folder."}
	}
	outcome.Artifacts["stdout.txt"], outcome.Artifacts["stderr.txt"] = []byte(ending.Stdout), []byte(ending.Stderr)
	switch problem = outcome.takeAnalysis(analysis, into, ending.Stderr); {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return &report.Problem{Code: "timeout", Message: "the program was stopped after " + s.Timeout.String(), Remediation: "Raise --timeout, or give it input that lets it end."}
	case ctx.Err() != nil:
		return &report.Problem{Code: "interrupted", Message: "interrupted", Remediation: "Run it again."}
	case problem != nil, len(into.MemoryErrors) > 0, ending.Succeeded:
	case ending.DidNotLoad:
		return &report.Problem{Code: "cannot-start", Message: "the program could not be loaded (" + ending.Status + ")", Output: ending.Stderr, Remediation: "See that it finds its libraries; --env LD_LIBRARY_PATH passes that on."}
	case strings.HasSuffix(o.Analyzer, "san") && (ending.WasKilled || strings.Contains(ending.Stderr, "Sanitizer: ")):
		return &report.Problem{Code: "analyzer", Message: "the program ended (" + ending.Status + ") before the sanitizer could report", Output: ending.Stderr, Remediation: "Check the sanitizer's options, or run it under --analyzer valgrind."}
	default:
		outcome.Notices = append(outcome.Notices, "the program ended with "+ending.Status+", so it may not have done all that it should")
	}
	return problem
}
