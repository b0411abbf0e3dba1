package mcpserver

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/toolfence/toolfence/checks"
	"github.com/toolfence/toolfence/internal/detect/phrase"
	"github.com/toolfence/toolfence/internal/runs"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/render"
	"github.com/toolfence/toolfence/report"
)

const (
	opening, closing = "<untrusted-data>", "</untrusted-data>"

	maxQuoteBytes, maxFindings, maxSteps = 160, 50, 8
)

// untrusted marks a server's text, in which nothing can be hidden and the mark cannot be closed.
func untrusted(text string, limit int) string {
	if text == "" {
		return ""
	}
	visible := render.Lines(markLike().ReplaceAllString(words.Shorten(text, limit), "[$1]"))
	return opening + strings.TrimSuffix(string(visible), "\n") + closing
}

var (
	markLike  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)<\s*(/?\s*untrusted)`) })
	plainName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w./:-]{0,48}$`) })
)

// name leaves bare what is too short and plain to be a sentence.
func name(text string) string {
	const mostWords = 4
	if plainName().MatchString(text) && strings.Count(phrase.SplitName(text), " ") < mostWords {
		return text
	}
	return untrusted(text, maxQuoteBytes)
}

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

// rulesReasons returns the details that are toolfence's own words.
func (s *service) rulesReasons() map[string]bool {
	reasons := map[string]bool{}
	if set, err := s.Scanner.Signatures(); err == nil {
		for _, check := range checks.Describe(set) {
			for _, rule := range check.Rules {
				reasons[rule.Why] = true
			}
		}
	}
	return reasons
}

// findingsOf returns the first few.
func (s *service) findingsOf(all []report.Finding, limit int) []finding {
	shown := []finding{}
	for _, f := range all[:min(len(all), limit)] {
		out := finding{
			ID: f.ID, CheckID: f.CheckID, RuleID: f.RuleID, Severity: f.Severity.String(), Confidence: string(f.Confidence), Title: f.Title, Detail: f.Detail,
			Evidence: untrusted(f.Evidence, maxQuoteBytes), Remediation: f.Remediation,
		}
		// A detail that is more than the rule's reason may quote the server.
		if !s.ownWords()[f.Detail] {
			out.Detail = untrusted(f.Detail, 2*maxQuoteBytes)
		}
		if f.Item != nil {
			out.Item = name(f.Item.Name)
		}
		if at := f.Location; at != nil && at.File != "" {
			out.Location = name(fmt.Sprint(at.File, ":", at.Line))
		} else if at != nil {
			out.Location = name(at.Pointer)
		}
		for _, step := range f.Trace[:min(len(f.Trace), maxSteps)] {
			out.Trace = append(out.Trace, untrusted(strings.TrimPrefix(fmt.Sprint(step.File, ":", step.Line, " ", step.Text), ":0 "), maxQuoteBytes))
		}
		shown = append(shown, out)
	}
	return shown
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

func (s *service) verdictOf(summary runs.Summary, run *report.Run, limit int) verdict {
	all := runs.Findings(run)
	v := verdict{
		RunID: summary.ID, Target: name(summary.Target), Status: runs.Statuses[run.Verdict()], Complete: run.Complete, Counts: run.Counts, Errors: []problem{},
		Findings: s.findingsOf(all, limit), Omitted: max(len(all)-limit, 0),
	}
	errors := run.Errors
	for _, server := range run.Servers {
		if errors, v.ToolCount = append(errors, server.Errors...), v.ToolCount+server.ToolCount; len(run.Servers) == 1 {
			v.Score, v.Grade = server.Score, server.Grade
		}
	}
	for _, e := range errors[:min(len(errors), maxSteps)] {
		v.Errors = append(v.Errors, problem{e.Code, untrusted(e.Message, 2*maxQuoteBytes), e.Remediation})
	}
	for _, notice := range run.Notices[:min(len(run.Notices), maxSteps)] {
		v.Notices = append(v.Notices, untrusted(notice, 2*maxQuoteBytes))
	}
	for _, artifact := range summary.Artifacts[:min(len(summary.Artifacts), maxFindings)] {
		v.Artifacts = append(v.Artifacts, "artifact://"+summary.ID+"/"+artifact.Name)
	}
	return v
}
