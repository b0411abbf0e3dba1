// Package render turns the result of a scan into a report. It has one file for each format.
package render

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/report"
)

// Options are for the formats that people read.
type Options struct {
	// Verbose adds info findings, every tool's name, and the table of tools.
	Verbose bool
	// MinSeverity hides findings below it. The verdict still counts them.
	MinSeverity report.Severity
	Color       bool
	// Width is where a terminal's lines are wrapped. They are not if it is 0.
	Width int
	// Review is for a reader who asked to see changes: every one is shown in full.
	Review bool
	// Closing, if set, takes the place of the verdict.
	Closing *Closing
}

// shows never hides by default a finding that fails the run.
func (o Options) shows(severity report.Severity, run *report.Run) bool {
	if o.MinSeverity != 0 {
		return severity >= o.MinSeverity
	}
	return o.Verbose || severity > report.Info || run.FailOn.Fails(severity)
}

// serverFacts returns what is known of a server besides its name. None of it is the server's own text.
func serverFacts(s *report.Server) (facts []string) {
	if s.Transport == "" || s.Activity == "memcheck" || !s.Complete && s.ProtocolVersion == "" && s.ToolCount == 0 {
		return nil
	}
	if facts = append(facts, words.Count(s.ToolCount, "tool")); s.Activity == "probe" {
		return append(facts, words.Count(s.Calls, "call"))
	}
	if s.PromptCount > 0 {
		facts = append(facts, words.Count(s.PromptCount, "prompt"))
	}
	if s.ResourceCount > 0 {
		facts = append(facts, words.Count(s.ResourceCount, "resource"))
	}
	facts = append(facts, words.Count(s.Tokens, "token"))
	if note := map[string]string{"new": "first scan", "unchanged": "no drift"}[s.Baseline]; note != "" {
		facts = append(facts, note)
	}
	if s.Approval == "approved" {
		facts = append(facts, "approved")
	}
	if s.Score != nil {
		facts = append(facts, fmt.Sprintf("score %d (%s)", *s.Score, *s.Grade))
	}
	return facts
}

// serverIdentity is the server's own text.
func serverIdentity(s *report.Server) string {
	return Visible(strings.TrimSpace(s.ServerName + " " + s.ServerVersion))
}

func reachOf(tool report.Tool) string { return cmp.Or(strings.Join(tool.Capabilities, ", "), "none") }

// sentence makes an error message one.
func sentence(message string) string {
	if message != "" && 'a' <= message[0] && message[0] <= 'z' && !strings.ContainsAny(strings.SplitN(message, " ", 2)[0], "/.:_-") {
		message = strings.ToUpper(message[:1]) + message[1:]
	}
	return strings.TrimSuffix(message, ".") + "."
}
