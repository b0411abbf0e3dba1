package mcpserver

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/runs"
	"github.com/toolfence/toolfence/report"
)

const (
	maxFindings = 50
	// maxDetails bounds the steps of a trace, and the errors and notices of a run.
	maxDetails = 8
)

func firstOf[T any](all []T, limit int) []T { return all[:min(len(all), limit)] }

type finding struct {
	ID          string   `json:"id"`
	CheckID     string   `json:"checkId"`
	RuleID      string   `json:"ruleId"`
	Severity    string   `json:"severity"`
	Confidence  string   `json:"confidence"`
	Title       string   `json:"title"`
	Detail      string   `json:"detail,omitempty"`
	Item        string   `json:"item,omitempty"`
	Evidence    string   `json:"evidence,omitempty"`
	Location    string   `json:"location,omitempty"`
	Trace       []string `json:"trace,omitempty"`
	Remediation string   `json:"remediation"`
}

// collectRuleReasons returns the details that are toolfence's own words.
func (s *service) collectRuleReasons() map[string]bool {
	reasons := map[string]bool{}
	described, _ := s.Settings.Signatures.Checks() // without them, every detail is marked as untrusted
	for _, check := range described {
		for _, rule := range check.Rules {
			reasons[rule.Why] = true
		}
	}
	return reasons
}

// worstFirst sorts findings in place. Those of several servers, or of two runs, come in no such order.
func worstFirst(findings []report.Finding) []report.Finding {
	slices.SortStableFunc(findings, func(a, b report.Finding) int { return cmp.Compare(b.Severity, a.Severity) })
	return findings
}

// findingsOf returns the worst few findings as an agent may see them.
func (s *service) findingsOf(all []report.Finding, limit int) []finding {
	shown := []finding{}
	for _, f := range firstOf(worstFirst(all), limit) {
		shown = append(shown, s.findingOf(f))
	}
	return shown
}

func (s *service) findingOf(f report.Finding) finding {
	shown := finding{
		ID:          f.ID,
		CheckID:     f.CheckID,
		RuleID:      f.RuleID,
		Severity:    f.Severity.String(),
		Confidence:  string(f.Confidence),
		Title:       f.Title,
		Detail:      f.Detail,
		Evidence:    untrusted(f.Evidence, maxQuoteBytes),
		Location:    untrustedName(placeOf(f.Location)),
		Remediation: f.Remediation,
	}
	// A detail that is more than the rule's reason may quote the server.
	if !s.ruleReasons()[f.Detail] {
		shown.Detail = untrusted(f.Detail, maxMessageBytes)
	}
	if f.Item != nil {
		shown.Item = untrustedName(f.Item.Name)
	}
	for _, step := range firstOf(f.Trace, maxDetails) {
		text := strings.TrimPrefix(fmt.Sprintf("%s:%d %s", step.File, step.Line, step.Text), ":0 ")
		shown.Trace = append(shown.Trace, untrusted(text, maxQuoteBytes))
	}
	return shown
}

func placeOf(location *report.Location) string {
	switch {
	case location == nil:
		return ""
	case location.File != "":
		return fmt.Sprintf("%s:%d", location.File, location.Line)
	}
	return location.Pointer
}

type problem struct {
	Code        string `json:"code"`
	Message     string `json:"message"`
	Remediation string `json:"remediation"`
}

type verdict struct {
	RunID     string        `json:"runId,omitempty"`
	Target    string        `json:"target"`
	Status    string        `json:"status" jsonschema:"pass, fail or incomplete"`
	Complete  bool          `json:"complete"`
	Score     *int          `json:"score,omitempty"`
	Grade     *string       `json:"grade,omitempty"`
	ToolCount int           `json:"toolCount"`
	Counts    report.Counts `json:"counts"`
	Errors    []problem     `json:"errors"`
	Notices   []string      `json:"notices,omitempty"`
	Findings  []finding     `json:"findings" jsonschema:"The worst come first."`
	Omitted   int           `json:"omitted" jsonschema:"How many more findings list_findings has."`
	Artifacts []string      `json:"artifacts,omitempty"`
}

// verdictOf sums up a run with at most limit findings. stored is zero if the run was not stored.
func (s *service) verdictOf(run *report.Run, stored runs.Summary, limit int) verdict {
	all := runs.Findings(run)
	v := verdict{
		RunID:    stored.ID,
		Target:   untrustedName(runs.TargetOf(run)),
		Status:   runs.StatusOf(run),
		Complete: run.Complete,
		Counts:   run.Counts,
		Errors:   []problem{},
		Findings: s.findingsOf(all, limit),
	}
	v.Omitted = len(all) - len(v.Findings)
	if len(run.Servers) == 1 {
		v.Score, v.Grade = run.Servers[0].Score, run.Servers[0].Grade
	}
	problems := slices.Clone(run.Errors)
	for _, server := range run.Servers {
		problems = append(problems, server.Errors...)
		v.ToolCount += server.ToolCount
	}
	for _, p := range firstOf(problems, maxDetails) {
		v.Errors = append(v.Errors, problem{Code: p.Code, Message: untrusted(p.Message, maxMessageBytes), Remediation: p.Remediation})
	}
	for _, notice := range firstOf(run.Notices, maxDetails) {
		v.Notices = append(v.Notices, untrusted(notice, maxMessageBytes))
	}
	if leftOut := max(len(problems)-maxDetails, 0) + max(len(run.Notices)-maxDetails, 0); leftOut > 0 {
		v.Notices = append(v.Notices, fmt.Sprintf("Errors and notices left out: %d.", leftOut))
	}
	for _, name := range firstOf(stored.ArtifactNames(), maxFindings) {
		v.Artifacts = append(v.Artifacts, artifactScheme+stored.ID+"/"+name)
	}
	return v
}
