// Package dynamic runs the tests that go beyond listing a server: it probes tools, and runs programs under a memory analyzer.
package dynamic

import (
	"maps"
	"os/exec"
	"slices"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/checks"
	"github.com/toolfence/toolfence/internal/dynamic/memcheck"
	"github.com/toolfence/toolfence/internal/host/sandbox"
	"github.com/toolfence/toolfence/internal/scan"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/internal/vocab/problem"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/transport"
)

// experiment gathers what a probe or a memcheck shows.
type experiment struct {
	scanner *scan.Scanner
	outcome scan.Outcome
	input   checks.Input
}

func newExperiment(scanner *scan.Scanner, activity string, server *report.Server, input checks.Input) *experiment {
	server.Activity = activity
	input.Catalog.Experiment = &catalog.Experiment{}
	return &experiment{scanner: scanner, outcome: scan.Outcome{Report: server, Artifacts: map[string][]byte{}}, input: input}
}

func (e *experiment) note(notice string) { e.outcome.Notices = append(e.outcome.Notices, notice) }

// fail records a problem, if there is one.
func (e *experiment) fail(p *report.Problem) {
	if p != nil {
		e.outcome.Report.Errors = append(e.outcome.Report.Errors, *p)
	}
}

// judge runs the checks, and masks all that is kept. It returns the mask.
func (e *experiment) judge() (mask func(string) string) {
	result := checks.Run(e.input)
	scan.Fill(e.outcome.Report, e.input.Catalog, result)
	for name, content := range e.outcome.Artifacts {
		e.outcome.Artifacts[name] = []byte(result.Mask(string(content)))
	}
	for i, tool := range e.outcome.Report.CalledTools {
		e.outcome.Report.CalledTools[i] = result.Mask(tool)
	}
	for i, notice := range e.outcome.Notices {
		e.outcome.Notices[i] = words.Shorten(result.Mask(notice), scan.MaxMessageBytes)
	}
	return result.Mask
}

// sandboxPolicy returns a copy of the scanner's policy for the experiment to widen, or nil.
func (e *experiment) sandboxPolicy() *sandbox.Policy {
	if e.scanner.Sandbox == nil {
		return nil
	}
	return new(*e.scanner.Sandbox)
}

// putUnderAnalyzer changes a command to run under an analyzer, and a sandbox to let it write its reports.
func putUnderAnalyzer(command *transport.Command, policy *sandbox.Policy, options memcheck.Options) (*memcheck.Analysis, *report.Problem) {
	analysis, err := memcheck.Prepare(command.Args, command.Dir, options)
	if err != nil {
		cause, remediation := problem.Explain(err)
		return nil, &report.Problem{Code: problem.Analyzer, Message: cause, Remediation: remediation}
	}
	if policy != nil {
		policy.Read = slices.Concat(policy.Read, policy.Readable(command.Args, command.Dir))
		shared := map[string]string{analysis.Folder: analysis.Folder}
		maps.Copy(shared, policy.Shared)
		policy.Shared = shared
	}
	command.Args = analysis.Args
	command.Env = slices.Concat(command.Env, analysis.Env)
	return analysis, nil
}

// confine has a command start in a sandbox, and an analysis read its stderr. Either may be nil.
func confine(command *transport.Command, policy *sandbox.Policy, analysis *memcheck.Analysis) {
	command.Confine = func(cmd *exec.Cmd) (started func(error) error, err error) {
		if analysis != nil {
			analysis.WatchStderr(cmd)
		}
		if policy != nil {
			return policy.Confine(cmd)
		}
		return func(err error) error { return err }, nil
	}
}

// readAnalysis takes in the analyzer's reports. It returns a problem if they are not whole.
func (e *experiment) readAnalysis(analysis *memcheck.Analysis, stderr string) *report.Problem {
	read := analysis.Read()
	e.input.Catalog.Experiment.MemoryErrors = read.Errors
	e.outcome.Report.MemoryKinds = analysis.Kinds()
	maps.Copy(e.outcome.Artifacts, read.Logs)
	if analysis.IsScript {
		e.note("that is a script, so only its interpreter was checked; name the native program itself")
	}
	if analysis.SkipsLeaks {
		e.note("leaks were not looked for, as AddressSanitizer may not support that here; if yours does, pass --option detect_leaks=1")
	}
	if read.Fault == "" {
		return nil
	}
	return &report.Problem{
		Code:        problem.Analyzer,
		Message:     read.Fault,
		Output:      stderr,
		Remediation: "Check the analyzer's options and suppressions, and that the program ends by itself.",
	}
}
