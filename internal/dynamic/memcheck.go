package dynamic

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/checks"
	"github.com/toolfence/toolfence/internal/dynamic/memcheck"
	"github.com/toolfence/toolfence/internal/host/process"
	"github.com/toolfence/toolfence/internal/host/sandbox"
	"github.com/toolfence/toolfence/internal/scan"
	"github.com/toolfence/toolfence/internal/target"
	"github.com/toolfence/toolfence/internal/vocab"
	"github.com/toolfence/toolfence/internal/vocab/problem"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/transport"
)

// maxOutputBytes is more than a stored run keeps, so that the output is masked before it is cut.
const maxOutputBytes = 5 << 20

// MemcheckOptions say how to run a program under an analyzer.
type MemcheckOptions struct {
	memcheck.Options
	// Folder is where the program runs.
	Folder string
	Stdin  io.Reader
}

// Memcheck runs a command to its end under an analyzer.
func Memcheck(ctx context.Context, scanner *scan.Scanner, command *target.Command, options MemcheckOptions) scan.Outcome {
	command = command.In(options.Folder)
	server := scan.NewReport(command)
	scanner.Progress(server.Target, "running")
	defer scanner.Progress(server.Target, "")

	// The ids hold no target, so that two builds of a program can be compared.
	input := checks.Input{Catalog: &catalog.Catalog{}, Credentials: command.Credentials()}
	e := newExperiment(scanner, vocab.RunMemcheck, server, input)
	e.fail(e.runToEnd(ctx, command.Launch(), options))
	server.Sandbox = command.NoteSandbox(scanner.Sandbox, server.Errors)
	e.judge()
	return e.outcome
}

func (e *experiment) runToEnd(ctx context.Context, command transport.Command, options MemcheckOptions) *report.Problem {
	policy := e.sandboxPolicy()
	analysis, failure := putUnderAnalyzer(&command, policy, options.Options)
	if failure != nil {
		return failure
	}
	defer analysis.Remove()
	confine(&command, policy, analysis)
	ctx, cancel := context.WithTimeout(ctx, e.scanner.Timeout)
	defer cancel()
	ending, err := process.Command(command).Run(ctx, options.Stdin, maxOutputBytes)
	if err != nil {
		return e.startProblem(err)
	}
	e.outcome.Artifacts["stdout.txt"] = []byte(ending.Stdout)
	e.outcome.Artifacts["stderr.txt"] = []byte(ending.Stderr)
	failure = e.readAnalysis(analysis, ending.Stderr)

	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return &report.Problem{
			Code:        problem.Timeout,
			Message:     "the program was stopped after " + e.scanner.Timeout.String(),
			Remediation: "Raise --timeout, or give it input that lets it end.",
		}
	case ctx.Err() != nil:
		return &report.Problem{Code: problem.Interrupted, Message: "interrupted", Remediation: "Run it again."}
	case failure != nil:
		return failure
	case ending.Succeeded || len(e.input.Catalog.Experiment.MemoryErrors) > 0:
		return nil
	}
	return e.explainEnding(ending, options.Options)
}

func (e *experiment) startProblem(err error) *report.Problem {
	if errors.Is(err, sandbox.ErrUnavailable) {
		return &report.Problem{Code: problem.Sandbox, Message: err.Error(), Remediation: "Run it without --sandbox if you trust it."}
	}
	return &report.Problem{
		Code:        problem.CannotStart,
		Message:     fmt.Sprintf("cannot start %s: %v", e.outcome.Report.Target, err),
		Remediation: "Check the program and the working folder.",
	}
}

// explainEnding is for a program that failed although the analyzer found nothing.
func (e *experiment) explainEnding(ending process.Result, options memcheck.Options) *report.Problem {
	switch {
	case ending.DidNotLoad:
		return &report.Problem{
			Code:        problem.CannotStart,
			Message:     "the program could not be loaded (" + ending.Status + ")",
			Output:      ending.Stderr,
			Remediation: "See that it finds its libraries; --env LD_LIBRARY_PATH passes that on.",
		}
	case options.UsesSanitizer() && (ending.WasKilled || strings.Contains(ending.Stderr, "Sanitizer: ")):
		return &report.Problem{
			Code:        problem.Analyzer,
			Message:     "the program ended (" + ending.Status + ") before the sanitizer could report",
			Output:      ending.Stderr,
			Remediation: "Check the sanitizer's options, or run it under --analyzer valgrind.",
		}
	}
	e.note("the program ended with " + ending.Status + ", so it may not have done all that it should")
	return nil
}
