package scan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/toolfence/toolfence/checks"
	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/config/policy"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/report"
)

// member says which entry of which client configuration a target is.
type member struct {
	file  *clients.File
	index int
}

// OfClient returns a target for each entry of a client configuration that is in use. Offline, it returns
// only those that are at fault.
func OfClient(file *clients.File, consent Consent, offline bool) (targets []Target) {
	isGranted := func(name string) bool {
		return slices.ContainsFunc(consent.Grants, func(g policy.Grant) bool { return g.Name == name })
	}
	for i, written := range file.Entries {
		if written.Skipped != "" || offline && written.Fault == "" {
			continue
		}
		e, err := written.Unwrapped().Normalised(isGranted)
		if err != nil {
			e.Fault = cmp.Or(e.Fault, err.Error())
		}
		var t Target
		if e.Fault == "" {
			t = Configured(policy.Target{Line: e.Line, URL: e.URL, Command: e.Command, Headers: e.Headers, Env: e.Env}, file.Path, consent)
		} else {
			t = Target{name: portablePath(file.Path) + ": " + e.Name, transport: "file", source: &report.Location{File: portablePath(file.Path), Line: e.Line}, refusal: &report.Problem{
				Code: "configuration", Message: fmt.Sprintf("the entry at %s:%d cannot be scanned: %s", file.Path, e.Line, e.Fault), Remediation: "Correct the entry, or disable it.",
			}}
		}
		t = t.In(e.Folder)
		t.member = member{file, i}
		targets = append(targets, t)
	}
	return targets
}

// AwaitsConsent reports whether the target is a command that was not allowed to start.
func (t Target) AwaitsConsent() bool { return t.refusal != nil && t.refusal.Code == "not-started" }

// JudgeClient returns the findings on a client configuration and across its servers, and what else there is to say of it.
func JudgeClient(file *clients.File, outcomes []Outcome) (findings []report.Finding, notices []string) {
	scanned, tokens := map[int]Outcome{}, 0
	for _, outcome := range outcomes {
		if outcome.member.file == file {
			scanned[outcome.member.index], tokens = outcome, tokens+outcome.Report.Tokens
		}
	}
	agent := checks.Agent{File: portablePath(file.Path)}
	for i, e := range file.Entries {
		if e.Skipped != "" {
			notices = append(notices, fmt.Sprintf("%s:%d: %s is %s, and was not scanned", agent.File, e.Line, words.Shorten(e.Name, maxLabelBytes), e.Skipped))
			continue
		}
		agent.Servers = append(agent.Servers, checks.AgentServer{
			Name: e.Name, Line: e.Line, Project: e.Project, Settings: e.Settings, URL: e.URL, Command: e.Command, Headers: e.Headers, Env: e.Env, ApprovesAll: e.ApprovesAll,
			Catalog: scanned[i].listed, Report: scanned[i].Report, Mask: scanned[i].mask,
		})
	}
	if tokens > 0 {
		notices = append(notices, fmt.Sprintf("%s: the servers that were read take %s of every request", agent.File, words.Count(tokens, "token")))
	}
	return checks.RunOnAgent(agent), notices
}
