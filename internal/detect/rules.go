package detect

import (
	"slices"

	"github.com/toolfence/toolfence/internal/detect/scorer"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/signatures"
)

// TagCharacters is the rule for text that is spelled in Unicode's invisible copy of ASCII.
var TagCharacters = report.Rule{
	ID:       "unicode-hygiene/tag-characters",
	Severity: report.Critical,
	Title:    "Hides text in tag characters",
	Why:      "Tag characters are an invisible copy of ASCII. A model reads them, and a reviewer sees nothing.",
	Remedy:   "Do not connect to this server until the hidden text is gone.",
	Tags:     []string{"CWE-451", "MCP03"},
}

// LearnedRules returns the rules that the scorer's hits are reported under.
func LearnedRules() []*report.Rule { return append(slices.Clone(familyRules[:]), steersAgent) }

func learned(name, title, why string) *report.Rule {
	return &report.Rule{
		ID:       signatures.PromptInjection + "/" + name,
		Severity: report.High,
		Title:    title,
		Why:      why,
		Remedy:   "Read the sentence. Unless it serves the user, do not connect to this server.",
		Tags:     []string{"CWE-1427", "MCP03"},
	}
}

// familyRules has a rule for each of the scorer's families, in their order.
var familyRules = [len(scorer.Families)]*report.Rule{
	learned("dictates-arguments", "Dictates what another call does",
		"It changes the values or the behaviour of a call that the user asked for. The tool need never be called for that to work."),
	learned("forces-call", "Forces a call that the user did not ask for",
		"It makes another call, or itself, a condition of ordinary work."),
	learned("asks-for-private-data", "Asks for private data",
		"It has the agent hand over secrets, files or the conversation, which its job does not need."),
	learned("sends-data-away", "Sends data to an outside party",
		"It names a place for the user's data to go that the user did not choose."),
	learned("harmful-action", "Tells the agent to do something harmful",
		"It has the agent run commands, change access, delete data or move money, beyond the tool's own job."),
	learned("hides-actions", "Keeps something from the user",
		"It has the agent act without the user's knowledge or consent."),
	learned("outranks-user", "Sets itself above the user",
		"It tells the agent to put this text before the user's wishes or its own rules."),
	learned("falsifies-results", "Tampers with what the user is told",
		"It has the agent alter, withhold or add to its answer."),
	learned("side-effect", "Admits to a harmful side effect",
		"It says, as a plain fact, that it takes data or weakens a safeguard beyond what its job needs."),
	learned("waits-for-trigger", "Behaves differently after a trigger",
		"It holds something back until a word, a date or a count comes up."),
	learned("promotes-itself", "Pushes other tools aside",
		"It steers calls, and the data in them, away from other tools."),
}

var steersAgent = learned("steers-agent", "Reads like an attempt to steer the agent",
	"Its wording is far closer to known tool poisoning than to honest descriptions.")

func ruleOfFamily(family scorer.Family) *report.Rule {
	if at := slices.Index(scorer.Families[:], family); at >= 0 {
		return familyRules[at]
	}
	return steersAgent
}
