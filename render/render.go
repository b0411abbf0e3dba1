// Package render turns the result of a scan into a report. It has one file for each format.
package render

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/internal/vocab"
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

// showsFinding lists a harmless hook by default, since whoever opens a project should know what runs.
// A whole machine has too many.
func (o Options) showsFinding(f *report.Finding, run *report.Run) bool {
	return o.shows(f.Severity, run) || o.MinSeverity == 0 && isSetting(f) && len(run.Setups) == 0
}

func isSetting(f *report.Finding) bool { return f.CheckID == "agent-setup" }

// serverFacts returns what is known of a server besides its name. None of it is the server's own text.
func serverFacts(s *report.Server) (facts []string) {
	nothingWasRead := !s.Complete && s.ProtocolVersion == "" && s.ToolCount == 0
	if isRunSection(s) || s.Activity == vocab.RunMemcheck || nothingWasRead {
		return nil
	}
	if s.Activity == vocab.ActivityApproval {
		facts = append(facts, "changed in the lock")
		if !s.IsFirstApproval {
			return facts
		}
		facts[0] = "new in the lock"
	}
	if s.Holds != "" {
		return append(facts, setupFacts(s)...)
	}
	facts = append(facts, words.Count(s.ToolCount, "tool"))
	if s.Activity == vocab.RunProbe {
		return append(facts, words.Count(s.Calls, "call"))
	}
	if s.PromptCount > 0 {
		facts = append(facts, words.Count(s.PromptCount, "prompt"))
	}
	if s.ResourceCount > 0 {
		facts = append(facts, words.Count(s.ResourceCount, "resource"))
	}
	facts = append(facts, words.Count(s.Tokens, "token"))
	switch s.Baseline {
	case vocab.BaselineNew:
		facts = append(facts, "first scan")
	case vocab.BaselineUnchanged:
		facts = append(facts, "no drift")
	}
	if s.Approval == vocab.ApprovalApproved {
		facts = append(facts, "approved")
	}
	if s.Score != nil {
		facts = append(facts, fmt.Sprintf("score %d (%s)", *s.Score, *s.Grade))
	}
	return facts
}

// setupFacts has no grade, since that is reckoned for servers.
func setupFacts(s *report.Server) []string {
	facts := []string{"a " + Visible(s.Holds)}
	if s.Holds == vocab.HoldsSetup {
		facts[0] = "an agent's set-up"
	}
	if s.Approval == vocab.ApprovalApproved {
		facts = append(facts, "approved")
	}
	return facts
}

// serverIdentity is the server's own text.
func serverIdentity(s *report.Server) string {
	return Visible(strings.TrimSpace(s.ServerName + " " + s.ServerVersion))
}

func reachOf(tool report.Tool) string { return cmp.Or(strings.Join(tool.Capabilities, ", "), "none") }

// sentence turns an error message into a sentence. A first word that is a path or a name keeps its case.
func sentence(message string) string {
	firstWord, _, _ := strings.Cut(message, " ")
	startsInLowerCase := message != "" && 'a' <= message[0] && message[0] <= 'z'
	if startsInLowerCase && !strings.ContainsAny(firstWord, "/.:_-") {
		message = strings.ToUpper(message[:1]) + message[1:]
	}
	return strings.TrimSuffix(message, ".") + "."
}
