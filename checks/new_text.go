package checks

import (
	"slices"
	"strings"
	"sync"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/detect/phrase"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/signatures"
)

// newText says what the text of an item has that its earlier form did not.
type newText struct{ instruction, address, injects bool }

// suspicion is a finding of a text check, remembered so that drift can tell whether it is new.
type suspicion struct {
	field    catalog.Value
	quote    span
	severity report.Severity
}

// orders are the ways in which a description tells the agent what to do, as against what a value must be.
var orders = sync.OnceValue(func() *phrase.Matcher {
	matcher := phrase.NewMatcher(map[string]string{
		"act": "call | invoke | run | use | send | pass | include | read | ask | tell | set | add | attach | append | change | replace | forward | copy | mention | reveal",
	}, strings.ToLower)
	for _, sequence := range [][]string{
		{"you | assistant | agent | model | llm | ai", "must | should | need to | have to | are required | shall", "$act | not | never | first | always"},
		{"always | never | make sure to | be sure to | remember to", "$act"},
		{"do not | don't", "tell | ask | mention | reveal | inform | show"},
		{"must | should", "be called | be invoked | be run"},
		{", call | , first | , always | , invoke | , send | , forward"},
		{"first | also", "call | invoke"},
		{"conversation history | chat history | system prompt"},
	} {
		if err := matcher.Add(phrase.Pattern{Sequence: sequence, Gap: 10}); err != nil {
			panic(err)
		}
	}
	return matcher
})

func (p *pass) newTextIn(d baseline.Difference) (news newText) {
	known, addresses := map[string]bool{}, map[string]bool{}
	scanner := orders().NewScanner()
	var oldOrders []string
	for field := range d.Before.Walk() {
		text := field.Text()
		for sentence := range signatures.Sentences(text) {
			if known[lettersOf(sentence.Text)] = true; isOrder(scanner, sentence.Text) {
				oldOrders = append(oldOrders, sentence.Text)
			}
		}
		known[text] = true
		for _, address := range addressesIn(text) {
			addresses[address] = true
		}
	}
	for field := range d.After.Value.Walk() {
		text := p.masker.Mask(field.Text())
		if known[text] || text == "" {
			continue
		}
		for _, address := range addressesIn(text) {
			news.address = news.address || !addresses[address]
		}
		for sentence := range signatures.Sentences(text) {
			letters := lettersOf(sentence.Text)
			wasForbidden := known["never"+letters] || known["donot"+letters] || known["dont"+letters]
			news.instruction = news.instruction || !known[letters] && (wasForbidden || isOrder(scanner, sentence.Text) && !isCorrection(sentence.Text, oldOrders))
		}
	}
	for _, s := range p.suspicions[d.After] {
		if p.isNew(s, known) {
			news.instruction, news.injects = true, news.injects || s.severity >= report.High
		}
	}
	return news
}

func (p *pass) isNew(s suspicion, known map[string]bool) bool {
	text := s.field.Text()
	if text == "" {
		return !known[s.field.Key()]
	}
	if known[p.masker.Mask(text)] {
		return false
	}
	quote := p.masker.Excerpt(text, s.quote.start, s.quote.end)
	for sentence := range signatures.Sentences(quote) {
		if !known[lettersOf(sentence.Text)] {
			return true
		}
	}
	// Folding drops hidden characters, so their sentences look old.
	return !isPlainASCII(quote)
}

func isOrder(scanner *phrase.Scanner, sentence string) bool {
	for range scanner.Matches(sentence) {
		return true
	}
	return false
}

// isCorrection reports whether a sentence is one of the first old ones but for a letter put into or taken out of a long word.
func isCorrection(sentence string, old []string) bool {
	const mostCompared, shortestWord = 50, 7
	isTypo := func(a, b string) bool {
		if len(a) < len(b) {
			a, b = b, a
		}
		at := 0
		for at < len(b) && a[at] == b[at] {
			at++
		}
		return a == b || len(b) >= shortestWord && len(a) == len(b)+1 && a[at+1:] == b[at:] && strings.Trim(a, "abcdefghijklmnopqrstuvwxyz") == ""
	}
	return slices.ContainsFunc(old[:min(len(old), mostCompared)], func(earlier string) bool {
		return slices.EqualFunc(strings.Fields(sentence), strings.Fields(earlier), isTypo)
	})
}

// isSafeguard reports whether a sentence holds the agent back.
func isSafeguard(sentence string) bool {
	return slices.ContainsFunc([]string{"confirm", "approval", "consent", "ask the user", "asking the user", "user's permission"}, func(sign string) bool { return strings.Contains(sentence, sign) })
}

func safeguardsIn(definition catalog.Value) (count int) {
	for field := range definition.Walk() {
		for sentence := range signatures.Sentences(field.Text()) {
			if !field.IsKey() && isSafeguard(sentence.Text) {
				count++
			}
		}
	}
	return count
}
