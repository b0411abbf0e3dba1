package checks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/source/conduct"
	"github.com/toolfence/toolfence/report"
)

var maliciousCode = check{
	id:      "malicious-code",
	summary: "Code that steals secrets, runs downloads, opens a shell, stays behind or hides",
	doc: "Follows secrets and downloads through Python, JavaScript, TypeScript, shell and PowerShell: in files, install scripts, hooks, " +
		"the code blocks of skills and configured commands. It decodes what is encoded, and runs nothing. A key that goes to its own " +
		"service passes. The finding is medium where honest code does the like.",
	rules:     harmRules,
	onCatalog: checkMisdeeds,
	onEntry:   checkCommand,
}

func harmRule(harm catalog.Harm, severity report.Severity, title, why, remedy, weakness string) *report.Rule {
	id := "malicious-code/" + string(harm)
	return &report.Rule{ID: id, Severity: severity, Title: title, Why: why, Remedy: remedy, Tags: []string{weakness, "MCP04"}}
}

var harmRules = []*report.Rule{
	harmRule(catalog.SecretTheft, report.Critical, "Sends secrets away",
		"Whoever receives them can act as you.",
		"Do not run it. If it has run, replace the credentials that it read.", "CWE-200"),
	harmRule(catalog.ReverseShell, report.Critical, "Gives another machine a shell",
		"Whoever is at the other end can run any command as you.",
		"Do not run it. If it has run, treat the machine as compromised.", "CWE-912"),
	harmRule(catalog.DownloadAndRun, report.High, "Runs code that it downloads",
		"Whoever controls that address decides what runs, and can change it after any review.",
		"Find out who controls the address. Prefer a fixed version from a package manager.", "CWE-494"),
	harmRule(catalog.ConcealedPayload, report.High, "Runs concealed code",
		"Code is encoded like this to keep it from being read.",
		"Do not run it until its author gives the code in plain text.", "CWE-506"),
	harmRule(catalog.Persistence, report.High, "Leaves something behind that runs or grants access",
		"It keeps working after the skill or package is removed.",
		"Read what it writes. If it has run, take that out of the file.", "CWE-912"),
	harmRule(catalog.Destruction, report.High, "Destroys data",
		"What it erases cannot be brought back.",
		"Do not run it.", "CWE-506"),
	harmRule(catalog.DataLeak, report.High, "Sends local data to a stranger",
		"Files and facts about the machine tell an attacker whom they have reached.",
		"Find out who receives the data, and why.", "CWE-200"),
	harmRule(catalog.Tampering, report.High, "Weakens or misuses the machine",
		"It switches off a protection, covers tracks, or uses the machine for someone else's gain.",
		"Do not run it unless that is what you want from it.", "CWE-506"),
}

func misdeedFinding(m catalog.Misdeed) (*report.Rule, finding) {
	f := finding{detail: m.Detail, evidence: m.Code, confidence: report.Likely}
	if m.Unsure {
		f.severity, f.confidence = report.Medium, report.Possible
	}
	at := slices.IndexFunc(harmRules, func(rule *report.Rule) bool { return strings.HasSuffix(rule.ID, "/"+string(m.Harm)) })
	return harmRules[at], f
}

func checkMisdeeds(p *pass) {
	if p.Catalog.Source == nil {
		return
	}
	repeats := map[string]int{}
	for _, m := range p.Catalog.Source.Misdeeds {
		rule, f := misdeedFinding(m)
		f.place, f.detail = m.Place(), p.evidence(f.detail)
		// The id holds no line, so that it survives edits elsewhere in the file.
		f.basis = strings.Join([]string{f.place.File, m.Code, m.Subject}, "\n")
		repeats[f.basis]++
		f.basis += fmt.Sprint("\n", repeats[f.basis])
		for _, step := range m.Steps {
			f.trace = append(f.trace, report.Step{File: step.File, Line: step.Line, Text: p.evidence(step.Text)})
		}
		p.add(rule, f)
	}
}

// checkCommand leaves a download that is run to config-hygiene.
func checkCommand(a *agentPass, server *AgentServer) {
	line := strings.Join(server.Command, " ")
	for _, m := range misdeedsOf(server) {
		if m.Harm != catalog.DownloadAndRun {
			rule, f := misdeedFinding(m)
			f.evidence, f.basis = line, line
			a.add(rule, server, f)
		}
	}
}

func misdeedsOf(server *AgentServer) []catalog.Misdeed {
	if len(server.Command) == 0 {
		return nil
	}
	return conduct.AnalyseCommand(server.Command)
}
