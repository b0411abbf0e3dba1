package report_test

import (
	"fmt"

	"github.com/toolfence/toolfence/report"
)

// Finish puts a server's findings in order, and a run turns them into a verdict, which is the exit code.
func Example() {
	server := &report.Server{Target: "tools.json", Findings: []report.Finding{
		{CheckID: "tool-annotations", Severity: report.Low, Title: "Has no annotations"},
		{CheckID: "prompt-injection", Severity: report.High, Title: "Hides something from the user"},
	}}
	server.Finish()
	fmt.Println("worst:", server.Findings[0].Title)

	for _, failOn := range []report.Severity{report.High, report.Critical} {
		run := report.NewRun([]*report.Server{server}, report.Threshold(failOn))
		fmt.Printf("with --fail-on %s, the exit code is %d\n", failOn, run.Verdict())
	}
	// Output:
	// worst: Hides something from the user
	// with --fail-on high, the exit code is 1
	// with --fail-on critical, the exit code is 0
}
