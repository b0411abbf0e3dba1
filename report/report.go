// Package report holds the result of a scan. Every output format is drawn from these types, and their
// JSON form is the JSON report.
package report

import (
	"cmp"
	"slices"
	"time"
)

// SchemaVersion is the version of the JSON report. Keys may be added without raising it.
const SchemaVersion = 1

// Problem says why some part of a target was not scanned.
type Problem struct {
	// Code names the kind of cause for scripts, such as "timeout" or "unauthorized".
	Code    string `json:"code"`
	Message string `json:"message"`
	// Output is what the server said last, such as the end of a child's stderr.
	Output      string `json:"output,omitempty"`
	Remediation string `json:"remediation"`
}

// Tool sums up one listed tool.
type Tool struct {
	Name string `json:"name"`
	// Capabilities is the tool's reach, such as shell or network.
	Capabilities []string `json:"capabilities"`
	Tokens       int      `json:"tokens"`
	Fingerprint  string   `json:"fingerprint"`
}

// Server is the report on one target.
type Server struct {
	SchemaVersion int    `json:"schemaVersion"`
	Target        string `json:"target"`
	// Transport is http, stdio or file.
	Transport string `json:"transport"`
	// Wire tells the HTTP transports apart: streamable-http or sse.
	Wire            string    `json:"wire,omitempty"`
	ServerName      string    `json:"serverName"`
	ServerVersion   string    `json:"serverVersion"`
	ProtocolVersion string    `json:"protocolVersion"`
	ScannedAt       time.Time `json:"scannedAt"`
	Complete        bool      `json:"complete"`
	Errors          []Problem `json:"errors"`
	ToolCount       int       `json:"toolCount"`
	PromptCount     int       `json:"promptCount"`
	// ResourceCount includes resource templates.
	ResourceCount int `json:"resourceCount"`
	// Tokens is the context that the tools and instructions take up.
	Tokens int `json:"tokens"`
	// Baseline is "new", "unchanged" or "changed", or "" if the catalog was held against none.
	Baseline string    `json:"baseline,omitempty"`
	Counts   Counts    `json:"counts"`
	Findings []Finding `json:"findings"`
	Tools    []Tool    `json:"tools"`
}

// Finish puts the findings worst first and derives what follows from them and from the errors.
func (s *Server) Finish() {
	slices.SortStableFunc(s.Findings, func(a, b Finding) int { return cmp.Compare(b.Severity, a.Severity) })
	s.SchemaVersion = SchemaVersion
	s.Complete = len(s.Errors) == 0
	s.ToolCount = len(s.Tools)
	s.Counts = Counts{}
	s.Counts.add(s.Findings)
}

// Run is the result of one invocation: a report for each target, in input order.
type Run struct {
	SchemaVersion int       `json:"schemaVersion"`
	Complete      bool      `json:"complete"`
	Counts        Counts    `json:"counts"`
	Findings      []Finding `json:"findings"`
	Servers       []*Server `json:"servers"`
	// FailOn is the threshold that the run was judged by.
	FailOn Threshold `json:"failOn"`
}

// NewRun sums up finished server reports.
func NewRun(servers []*Server, failOn Threshold) *Run {
	run := &Run{SchemaVersion: SchemaVersion, Complete: true, Servers: servers, FailOn: failOn}
	for _, server := range servers {
		run.Complete = run.Complete && server.Complete
		run.Counts.add(server.Findings)
	}
	return run
}

// Verdict is the outcome of a run. Its value is the exit code.
type Verdict int

// The verdicts. Incomplete outranks Fail.
const (
	Pass       Verdict = 0
	Fail       Verdict = 1
	Incomplete Verdict = 2
)

// Verdict returns the outcome of the run.
func (r *Run) Verdict() Verdict {
	switch {
	case !r.Complete:
		return Incomplete
	case r.Counts.Failing(r.FailOn) > 0:
		return Fail
	default:
		return Pass
	}
}
