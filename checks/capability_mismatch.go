package checks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/detect/phrase"
	"github.com/toolfence/toolfence/internal/detect/reach"
	"github.com/toolfence/toolfence/report"
)

var capabilityMismatch = check{
	id:      "capability-mismatch",
	summary: "Parameters or effects beyond what a tool admits",
	doc: "Holds a tool's parameters against its name and description, and its name and description against its annotations. " +
		"In a server's source it also holds what the handler does against both.",
	rules: []*report.Rule{&unadmittedParameter, &falseAnnotation, &unadmittedEffect},
	run:   checkMismatch,
}

var (
	unadmittedParameter = report.Rule{
		ID: "capability-mismatch/parameter", Severity: report.Medium, Title: "Takes a command that its description does not admit",
		Why:    "Whoever approves the tool by its description does not learn that it runs commands or code.",
		Remedy: "Have the parameter removed, or the description say what it runs.", Tags: []string{"CWE-912", "MCP03"},
	}
	falseAnnotation = report.Rule{
		ID: "capability-mismatch/annotation", Severity: report.Medium, Title: "Annotations understate what it does",
		Why:    "Clients skip the confirmation for tools that are marked harmless.",
		Remedy: "Have the annotations corrected, and do not approve calls by them.", Tags: []string{"CWE-451", "MCP02"},
	}
	unadmittedEffect = report.Rule{
		ID: "capability-mismatch/effect", Severity: report.Medium, Title: "Its handler does more than it admits",
		Why:    "Whoever approves the tool by its description and annotations does not learn of this.",
		Remedy: "Read the line. Have it removed, or have the tool say what it does.", Tags: []string{"CWE-912", "MCP03"},
	}
)

var (
	wordsThatAdmitRunning = []string{"command", "shell", "exec", "run", "script", "code", "terminal", "process", "eval", "launch", "start", "cli ", "bash", "job", "container", "repl", "python"}
	verbsThatWrite        = []string{"create", "update", "write", "send", "insert", "upload", "edit", "transfer", "deploy", "rename", "overwrite"}
)

func checkMismatch(p *pass) {
	p.reportEffects()
	for _, t := range p.tools {
		if t.accepted&(reach.Shell|reach.Code) != 0 && !admitsRunning(t) {
			for name, parameter := range t.parameters() {
				if parameterReach(p.classifier, name, parameter)&(reach.Shell|reach.Code) != 0 {
					p.add(&unadmittedParameter, finding{item: t.Item, field: parameter, evidence: name, confidence: report.Likely})
				}
			}
		}
		effect := effectOf(t)
		if hint := t.hint("readOnlyHint"); hint.IsTrue() && effect != "" {
			p.add(&falseAnnotation, finding{item: t.Item, field: hint, confidence: report.Likely, detail: fmt.Sprintf("It is marked read-only, but says that it %s.", effect)})
		} else if hint := t.hint("destructiveHint"); hint.Raw() == "false" && t.named&t.described&reach.Destructive != 0 {
			p.add(&falseAnnotation, finding{item: t.Item, field: hint, confidence: report.Likely, detail: "It is marked as not destructive, but says that it deletes."})
		}
	}
}

func admitsRunning(t *tool) bool {
	words := " " + phrase.SplitName(t.Name) + " " + strings.ToLower(t.Description()) + " "
	return slices.ContainsFunc(wordsThatAdmitRunning, func(word string) bool { return strings.Contains(words, word) })
}

// effectOf says how a tool changes things, by its own words, or returns "".
func effectOf(t *tool) string {
	stated := t.named | t.described
	verb, _, _ := strings.Cut(t.summary, " ")
	switch {
	case strings.Contains(t.summary, "read-only"), strings.Contains(t.summary, "read only"):
		return ""
	case stated&reach.Destructive != 0:
		return "deletes"
	case stated&(reach.Shell|reach.Code) != 0:
		return "runs commands or code"
	case slices.Contains(verbsThatWrite, strings.TrimSuffix(verb, "s")) && slices.ContainsFunc(strings.Fields(phrase.SplitName(t.Name)), func(word string) bool { return slices.Contains(verbsThatWrite, word) }):
		return strings.TrimSuffix(verb, "s") + "s something"
	}
	return ""
}
