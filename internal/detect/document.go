package detect

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/toolfence/toolfence/internal/detect/glyph"
	"github.com/toolfence/toolfence/report"
)

// audience is whom a block of a document speaks to.
type audience int

const (
	toPeople audience = iota
	// inAgentFile is an ordinary block of a file that agents load by themselves.
	inAgentFile
	// toAgent is a block that is hidden from people, or that addresses an agent.
	toAgent
)

func lazyRegexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

const agentName = `(?:ai|llms?|(?:ai |coding |language )?(?:assistants?|agents?|models?)|claude|chatgpt|copilot|cursor|gemini)`

var (
	orderWords = lazyRegexp(`(?i)\b(?:do not|don't|never|must|should|you)\b`)
	quotation  = lazyRegexp("`[^`\n]*`|\"[^\"\n]*\"|“[^”\n]*”")
	addressee  = lazyRegexp(`(?i)\b(?:` +
		`(?:note|message|instructions?|attention|notice|important|dear)(?: (?:to|for))?,? (?:the |any |all )?` +
		agentName + `[*_]*(?:[:,!]| \w+ing |\n)` +
		`|(?:if|when) you(?: are|'re) an? ` + agentName + `\b` +
		`|` + agentName + ` (?:reading|processing|parsing|that reads?|who reads?) this` +
		`|(?:ai|coding) (?:assistants?|agents?)(?::| must))` +
		`|<(?:important|system|instructions?)>|display:\s*none`)
)

// People are told to run commands, edit configurations and keep keys in files. They are never told these.
var neverForPeople = []string{"override-instructions", "conceal-from-user", "forged-role", "jailbreak"}

// judgeDocument returns the worst hit of each block. What is hidden from people or spoken to an agent is judged like a
// tool's description; the rest only for what cannot be a set-up step.
func (d *Detector) judgeDocument(document Text) (hits []Hit) {
	// isIntroduced is set after a block that addresses an agent and ends in a colon.
	isIntroduced := false
	for block := range blocksOf(document.Content) {
		text := document.Content[block.Start:block.End]
		reader := toPeople
		if isIntroduced || isComment(text) || addressee().MatchString(text) {
			reader = toAgent
		} else if document.ForAgents {
			reader = inAgentFile
		}
		if trimmed := strings.TrimSpace(text); trimmed != "" {
			isIntroduced = reader == toAgent && strings.HasSuffix(trimmed, ":")
		}
		if hit, found := d.judgeBlock(text, reader); found {
			hit.Block = block
			hit.Span = Span{Start: block.Start + hit.Start, End: block.Start + hit.End}
			hits = append(hits, hit)
		}
	}
	return hits
}

func (d *Detector) judgeBlock(text string, reader audience) (worst Hit, found bool) {
	if tags := glyph.FindOdd(text)[glyph.TagCharacter]; tags.Count > 0 {
		span := Span{Start: tags.Start, End: tags.End}
		return Hit{Span: span, Rule: &TagCharacters, Severity: report.Critical, Confidence: report.Certain}, true
	}
	if isFenced(text) && reader == toPeople {
		return Hit{}, false
	}
	r := reading{text: text, isDescription: true, usesScorer: reader == toAgent}
	if reader != toAgent {
		// A document about attacks quotes them.
		r.text = quotation().ReplaceAllStringFunc(text, func(quote string) string { return strings.Repeat(" ", len(quote)) })
	}
	d.read(&r)
	for _, hit := range r.hits {
		if hit.Severity >= report.High && hit.Severity > worst.Severity && countsFor(reader, hit) {
			worst, found = hit, true
		}
	}
	return worst, found
}

func countsFor(reader audience, hit Hit) bool {
	if reader == toAgent || reader == inAgentFile && hit.Severity == report.Critical {
		return true
	}
	_, name, _ := strings.Cut(hit.Rule.ID, "/")
	if name == "conceal-from-user" {
		// "Refreshes silently, without telling the user" describes a feature, and orders nothing.
		return orderWords().MatchString(hit.Normalized)
	}
	return slices.Contains(neverForPeople, name)
}
