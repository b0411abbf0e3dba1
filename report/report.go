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
	Documented   bool     `json:"documented"`
}

// Sandbox says what a confined command could reach. It had a scratch home and temporary folder, and could write nowhere else.
type Sandbox struct {
	Network bool `json:"network"`
	// Read is what it could read besides the system's folders.
	Read []string `json:"read"`
}

// Terms are what was recorded with an approval.
type Terms struct {
	Owner string `json:"owner,omitempty"`
	Note  string `json:"note,omitempty"`
	// Expires is the approval's last day, as 2006-01-02.
	Expires string `json:"expires,omitempty"`
	// OnlyTools and DenyTools are globs.
	OnlyTools []string `json:"onlyTools,omitempty"`
	DenyTools []string `json:"denyTools,omitempty"`
}

// Package is the release that was read. Its dependencies never are.
type Package struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	// Registry is the host that it came from, if any.
	Registry string `json:"registry,omitempty"`
	// File is the archive, and Digest is that of its bytes.
	File   string `json:"file"`
	Digest string `json:"digest"`
	// IsVerified is set if the digest was published, and the file matched it.
	IsVerified bool `json:"verified"`
	// DependenciesRead is always false. It is there for whoever reads the JSON alone.
	DependenciesRead bool `json:"dependenciesRead"`
	// Withdrawn is "yanked" or "deprecated" if the release is.
	Withdrawn string `json:"withdrawn,omitempty"`
	// OtherWheels is how many more wheels the release has, which were not read.
	OtherWheels int `json:"otherWheels,omitzero"`
}

// Server is the report on one target.
type Server struct {
	SchemaVersion int    `json:"schemaVersion"`
	Target        string `json:"target"`
	// Transport is http, stdio, file or source.
	Transport string `json:"transport"`
	// Holds is skill, plugin or set-up for a folder that holds such a thing, and no server.
	Holds string `json:"holds,omitempty"`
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
	Baseline string `json:"baseline,omitempty"`
	// Approval is "approved", "unapproved", "changed" or "expired", or "" if no lock applies.
	Approval string `json:"approval,omitempty"`
	// Identity is what a live server is to the lock, and Terms are those of its approval. Both need a lock.
	Identity string `json:"identity,omitempty"`
	Terms    *Terms `json:"terms,omitempty"`
	// IsFirstApproval is set if the report shows an approval that has no forerunner.
	IsFirstApproval bool `json:"firstApproval,omitzero"`
	// Activity is "probe", "memcheck" or "approval", or "" for a scan. Calls is how many tool calls a probe made.
	Activity string `json:"activity,omitempty"`
	Calls    int    `json:"calls,omitzero"`
	// CalledTools and MemoryKinds are what a probe called, and what an analyser looked for.
	CalledTools []string `json:"calledTools,omitempty"`
	MemoryKinds []string `json:"memoryKinds,omitempty"`
	// Sandbox is set if the command was confined.
	Sandbox *Sandbox `json:"sandbox,omitempty"`
	// Package is set if the target is one, and could be opened.
	Package *Package `json:"package,omitempty"`
	// Source is the file that the target is, or its line in the lock or the configuration.
	Source *Location `json:"source,omitempty"`
	// Entries are the places in client configurations that launch the server in this very way.
	Entries []Entry `json:"entries,omitempty"`
	// Score, from 0 to 100, and Grade, from A to F, are nil unless this is a complete scan.
	Score    *int      `json:"score"`
	Grade    *string   `json:"grade"`
	Counts   Counts    `json:"counts"`
	Findings []Finding `json:"findings"`
	// Waived findings count towards nothing.
	Waived []Finding `json:"waived"`
	Tools  []Tool    `json:"tools"`
}

// Finish puts the findings worst first and derives what follows from them and from the errors.
func (s *Server) Finish() {
	sortWorstFirst(s.Findings)
	s.SchemaVersion = SchemaVersion
	s.Complete = len(s.Errors) == 0
	s.ToolCount = len(s.Tools)
	s.Counts = Counts{}
	s.Counts.add(s.Findings)
	s.Score, s.Grade = nil, nil
	if s.Complete && s.Activity == "" {
		documented := 0
		for _, tool := range s.Tools {
			if tool.Documented {
				documented++
			}
		}
		s.Score = new(scoreOf(s.scored(), documented))
		s.Grade = new(gradeOf(*s.Score))
	}
}

func sortWorstFirst(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(b.Severity, a.Severity) })
}

// Run is the result of one invocation: a report for each target, in input order.
type Run struct {
	SchemaVersion int    `json:"schemaVersion"`
	Complete      bool   `json:"complete"`
	Counts        Counts `json:"counts"`
	// Findings and Waived are on client configurations themselves, and across their servers.
	Findings []Finding `json:"findings"`
	Waived   []Finding `json:"waived"`
	Servers  []*Server `json:"servers"`
	// Approvals show how the lock differs from the base lock. Their findings count towards nothing.
	Approvals []*Server `json:"approvals,omitempty"`
	// Files are the client configurations that were read, whether or not they list a server.
	Files []string `json:"files,omitempty"`
	// Setups are the folders of the skills, plugins and settings that were read with them.
	Setups []string `json:"setups,omitempty"`
	// FailOn is the threshold that the run was judged by.
	FailOn Threshold `json:"failOn"`
	// MinScore is the score below which a server fails the run.
	MinScore int `json:"minScore,omitzero"`
	// Errors are about the run as a whole, such as a missing shard.
	Errors []Problem `json:"errors"`
	// Shard is set if the run is one part of a fleet's.
	Shard *Shard `json:"shard,omitempty"`
	// IsFleet keeps the JSON in the shape for several targets, however few there turned out to be.
	IsFleet bool `json:"-"`
	// RunID is set if the run was stored.
	RunID string `json:"runId,omitempty"`
	// Notices point out what fails nothing but needs tidying, such as an unused waiver.
	Notices []string `json:"notices"`
}

// Add takes in findings and errors that belong to no one server.
func (r *Run) Add(findings, waived []Finding, errors []Problem) {
	r.Findings = append(r.Findings, findings...)
	r.Waived = append(r.Waived, waived...)
	r.Errors = append(r.Errors, errors...)
	sortWorstFirst(r.Findings)
	r.Counts.add(findings)
	r.Complete = r.Complete && len(errors) == 0
}

// ScoresTooLow returns the number of servers whose score is below the minimum.
func (r *Run) ScoresTooLow() (count int) {
	for _, server := range r.Servers {
		if server.Score != nil && *server.Score < r.MinScore {
			count++
		}
	}
	return count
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
	case r.Counts.Failing(r.FailOn) > 0, r.ScoresTooLow() > 0:
		return Fail
	default:
		return Pass
	}
}
