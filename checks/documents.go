package checks

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/report"
)

var inDocument = report.Rule{
	ID: "prompt-injection/in-document", Severity: report.High, Title: "A document gives orders to an agent",
	Why:    "Agents read a server's README to install and use it.",
	Remedy: "Read the passage. Unless it serves the user, keep agents away from this folder.", Tags: []string{"CWE-1427", "MCP03"},
}

var markdownParts = sync.OnceValue(func() (m struct{ order, quotation, addressee *regexp.Regexp }) {
	m.order = regexp.MustCompile(`(?i)\b(?:do not|don't|never|must|should|you)\b`)
	m.quotation = regexp.MustCompile("`[^`\n]*`|\"[^\"\n]*\"|“[^”\n]*”")
	const agent = `(?:ai|llms?|(?:ai |coding |language )?(?:assistants?|agents?|models?)|claude|chatgpt|copilot|cursor|gemini)`
	m.addressee = regexp.MustCompile(`(?i)\b(?:(?:note|message|instructions?|attention|notice|important|dear)(?: (?:to|for))?,? (?:the |any |all )?` + agent + `[*_]*(?:[:,!]| \w+ing |\n)` +
		`|(?:if|when) you(?: are|'re) an? ` + agent + `\b|` + agent + ` (?:reading|processing|parsing|that reads?|who reads?) this|(?:ai|coding) (?:assistants?|agents?)(?::| must))` +
		`|<(?:important|system|instructions?)>|display:\s*none`)
	return m
})

// People are told to run commands, edit configurations and keep keys in files. They are never told these.
var neverForPeople = []string{"override-instructions", "conceal-from-user", "forged-role", "jailbreak"}

// reportDocuments reads the prose that comes with a server's source. What is hidden from people or spoken to an
// agent is judged like a tool's description; the rest only for what cannot be a set-up step.
func (p *pass) reportDocuments() {
	if p.Catalog.Source == nil {
		return
	}
	r := p.newTextReader()
	r.features.Begin("", "", nil)
	for _, document := range p.Catalog.Source.Documents {
		line, counted, reported, isIntroduced := 1, 0, 0, false
		for start, text := range blocksOf(document.Text) {
			isAimed := isIntroduced || strings.HasPrefix(text, "<!--") || markdownParts().addressee.MatchString(text)
			isIntroduced = isAimed && strings.HasSuffix(strings.TrimSpace(text), ":") || isIntroduced && strings.TrimSpace(text) == ""
			f, at := judgeBlock(r, document, text, isAimed)
			if f.severity == 0 || reported == maxPerItem {
				continue
			}
			line, counted, reported = line+strings.Count(document.Text[counted:start+at], "\n"), start+at, reported+1
			f.place, f.basis = catalog.Place{File: document.File, Line: line}, document.File+"\n"+text
			p.add(&inDocument, f)
		}
	}
}

// blocksOf yields each paragraph, comment and fenced block, and where it starts.
func blocksOf(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for start, end := 0, 0; start < len(text); start = end {
			rest, closing := text[start:], ""
			if isFenced(rest) {
				closing = "\n" + rest[:3]
			} else if strings.HasPrefix(rest, "<!--") {
				closing = "-->"
			}
			for end = start + 1; end < len(text) && !endsBlock(text[end:], closing); {
				end++
			}
			if end = min(end+len(closing), len(text)); !yield(start, text[start:end]) {
				return
			}
		}
	}
}

func isFenced(text string) bool {
	return strings.HasPrefix(text, "```") || strings.HasPrefix(text, "~~~")
}

func endsBlock(rest, closing string) bool {
	if closing != "" {
		return strings.HasPrefix(rest, closing)
	}
	return strings.HasPrefix(rest, "\n\n") || strings.HasPrefix(rest, "<!--") || isFenced(rest)
}

// judgeBlock returns the worst of a block, and where that starts.
func judgeBlock(r *textReader, document catalog.Document, text string, isAimed bool) (worst finding, at int) {
	if seen, ok := oddCharacters(text)[&tagCharacters]; ok {
		return finding{severity: report.Critical, evidence: text[seen.start:seen.end], detail: tagCharacters.Why}, seen.start
	}
	if isFenced(text) && !isAimed && !document.ForAgents {
		return worst, 0
	}
	judged := text
	if !isAimed {
		// A document about attacks quotes them.
		judged = markdownParts().quotation.ReplaceAllStringFunc(text, func(quote string) string { return strings.Repeat(" ", len(quote)) })
	}
	r.usesScorer = isAimed
	for _, found := range r.readField(judged, true) {
		_, name, _ := strings.Cut(found.rule.ID, "/")
		// "Refreshes silently, without telling the user" describes a feature, and orders nothing.
		isOrder := name != "conceal-from-user" || markdownParts().order.MatchString(found.sentence.Text)
		counts := isAimed || slices.Contains(neverForPeople, name) && isOrder || document.ForAgents && found.severity == report.Critical
		if counts && found.severity >= report.High && found.severity > worst.severity {
			s := found.sentence
			worst, at = finding{severity: found.severity, confidence: found.confidence, evidence: text[s.Start:s.End], detail: found.rule.Why}, s.Start
		}
	}
	return worst, at
}
