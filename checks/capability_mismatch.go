package checks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/detect/phrase"
	"github.com/toolfence/toolfence/internal/detect/reach"
	"github.com/toolfence/toolfence/internal/substr"
	"github.com/toolfence/toolfence/report"
)

var capabilityMismatch = check{
	id:      "capability-mismatch",
	summary: "Parameters or effects beyond what a tool admits",
	doc: "Holds a tool's parameters against its name and description, and its name and description against its annotations. " +
		"In a server's source it also holds what the handler does against both.",
	rules:     []*report.Rule{&unadmittedParameter, &falseAnnotation, &unadmittedEffect},
	onCatalog: checkMismatch,
}

var (
	unadmittedParameter = report.Rule{
		ID:       "capability-mismatch/parameter",
		Severity: report.Medium,
		Title:    "Takes a command that its description does not admit",
		Why:      "Whoever approves the tool by its description does not learn that it runs commands or code.",
		Remedy:   "Have the parameter removed, or the description say what it runs.",
		Tags:     []string{"CWE-912", "MCP03"},
	}
	falseAnnotation = report.Rule{
		ID:       "capability-mismatch/annotation",
		Severity: report.Medium,
		Title:    "Annotations understate what it does",
		Why:      "Clients skip the confirmation for tools that are marked harmless.",
		Remedy:   "Have the annotations corrected, and do not approve calls by them.",
		Tags:     []string{"CWE-451", "MCP02"},
	}
	unadmittedEffect = report.Rule{
		ID:       "capability-mismatch/effect",
		Severity: report.Medium,
		Title:    "Its handler does more than it admits",
		Why:      "Whoever approves the tool by its description and annotations does not learn of this.",
		Remedy:   "Read the line. Have it removed, or have the tool say what it does.",
		Tags:     []string{"CWE-912", "MCP03"},
	}
)

var (
	wordsThatAdmitRunning = []string{
		"command", "shell", "exec", "run", "script", "code", "terminal", "process", "eval", "launch", "start", "cli ", "bash", "job",
		"container", "repl", "python",
	}
	verbsThatWrite = []string{"create", "update", "write", "send", "insert", "upload", "edit", "transfer", "deploy", "rename", "overwrite"}
)

func checkMismatch(p *pass) {
	p.reportEffects()
	for _, t := range p.tools {
		p.reportUnadmittedParameters(t)
		p.reportFalseAnnotation(t)
	}
}

func (p *pass) reportUnadmittedParameters(t *tool) {
	const running = reach.Shell | reach.Code
	if t.accepted&running == 0 || admitsRunning(t) {
		return
	}
	for name, parameter := range t.parameters() {
		if parameterReach(p.classifier, name, parameter)&running != 0 {
			p.add(&unadmittedParameter, finding{item: t.Item, field: parameter, evidence: name, confidence: report.Likely})
		}
	}
}

func (p *pass) reportFalseAnnotation(t *tool) {
	readOnly, destructive := t.hint("readOnlyHint"), t.hint("destructiveHint")
	f := finding{item: t.Item, confidence: report.Likely}
	switch effect := effectOf(t); {
	case readOnly.IsTrue() && effect != "":
		f.field = readOnly
		f.detail = fmt.Sprintf("It is marked read-only, but says that it %s.", effect)
	case destructive.Raw() == "false" && t.named&t.described&reach.Destructive != 0:
		f.field = destructive
		f.detail = "It is marked as not destructive, but says that it deletes."
	default:
		return
	}
	p.add(&falseAnnotation, f)
}

func admitsRunning(t *tool) bool {
	return substr.HasAny(" "+phrase.SplitName(t.Name)+" "+strings.ToLower(t.Description())+" ", wordsThatAdmitRunning)
}

// effectOf says how a tool changes things, by its own words, or returns "".
func effectOf(t *tool) string {
	stated := t.named | t.described
	firstWord, _, _ := strings.Cut(t.summary, " ")
	verb := strings.TrimSuffix(firstWord, "s")
	switch {
	case t.saysReadOnly():
		return ""
	case stated&reach.Destructive != 0:
		return "deletes"
	case stated&(reach.Shell|reach.Code) != 0:
		return "runs commands or code"
	case slices.Contains(verbsThatWrite, verb) && hasAny(nameWords(t.Name), verbsThatWrite):
		return verb + "s something"
	}
	return ""
}
