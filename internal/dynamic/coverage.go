package dynamic

import (
	"fmt"
	"strings"

	"github.com/toolfence/toolfence/internal/dynamic/probe"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/internal/vocab/problem"
	"github.com/toolfence/toolfence/report"
)

// reportCoverage names the tools that the calls did not test. The probe is incomplete if it reached no tool, or
// missed one that the user named.
func (p *probeRun) reportCoverage(all []*probe.Coverage) {
	server := p.outcome.Report
	var unreached, onlyFailed, throttled []*probe.Coverage
	throttledCalls := 0
	for _, coverage := range all {
		if coverage.Reach != probe.Unreached {
			server.CalledTools = append(server.CalledTools, coverage.Tool)
		}
		switch {
		case coverage.Throttled > 0:
			throttled = append(throttled, coverage)
			throttledCalls += coverage.Throttled
		case coverage.Reach == probe.Unreached:
			unreached = append(unreached, coverage)
		case coverage.Reach == probe.OnlyFailed:
			onlyFailed = append(onlyFailed, coverage)
		}
	}
	if len(throttled) > 0 {
		p.fail(&report.Problem{
			Code:        problem.Throttled,
			Message:     fmt.Sprintf("a rate limit turned away %s to: %s", words.Count(throttledCalls, "call"), toolsOf(throttled)),
			Remediation: "Lower --rate, or lift the server's limit for the probe.",
		})
	}
	switch {
	case len(unreached) == 0:
	case len(server.CalledTools) == 0 || len(p.options.Tools) > 0:
		p.fail(&report.Problem{
			Code:        problem.NotProbed,
			Message:     "no call is known to have reached the code of: " + toolsOf(unreached),
			Output:      unreached[0].FirstAnswer,
			Remediation: "Give the server the credentials or data that it needs. --dry-run shows the arguments that are sent.",
		})
	default:
		p.note("not tested, as no call is known to have reached their code: " + withExample(unreached))
	}
	if len(onlyFailed) > 0 {
		p.note("every call failed, so these may not have been tested in full: " + withExample(onlyFailed))
	}
}

func toolsOf(all []*probe.Coverage) string {
	names := make([]string, len(all))
	for i, coverage := range all {
		names[i] = coverage.Tool
	}
	return someTools(names)
}

func withExample(all []*probe.Coverage) string {
	example, _, _ := strings.Cut(all[0].FirstAnswer, "\n")
	if example == "" {
		return toolsOf(all)
	}
	return toolsOf(all) + " (" + example + ")"
}
