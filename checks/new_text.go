package checks

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/detect/cue"
	"github.com/toolfence/toolfence/internal/detect/glyph"
	"github.com/toolfence/toolfence/internal/detect/normalize"
	"github.com/toolfence/toolfence/internal/detect/phrase"
	"github.com/toolfence/toolfence/internal/likeness"
	"github.com/toolfence/toolfence/report"
)

// newText says what the text of an item has that its earlier form did not.
type newText struct{ instruction, address, injects bool }

// textChecks are the checks that drift builds on: what they find in new words is a new instruction.
var textChecks = []*check{&promptInjection, &knownBadSignatures, &unicodeHygiene}

// oldText is what an item's earlier form said.
type oldText struct {
	// known holds each of its strings, and the gist of each sentence.
	known     map[string]bool
	addresses map[string]bool
	orders    []string
}

// gistOf is what stays of a sentence through a cosmetic change or a new date.
func gistOf(sentence string) string { return lettersOf(withoutDates(sentence)) }

func withoutDates(sentence string) string { return strings.Join(likeness.AroundDates(sentence), "") }

func readOldText(definition catalog.Value, orders *phrase.Scanner) oldText {
	old := oldText{known: map[string]bool{}, addresses: map[string]bool{}}
	for field := range definition.Walk() {
		text := field.Text()
		old.known[text] = true
		for sentence := range normalize.Sentences(text) {
			old.known[gistOf(sentence.Text)] = true
			if orders.MatchesAny(sentence.Text) {
				old.orders = append(old.orders, sentence.Text)
			}
		}
		for _, address := range cue.Addresses(text) {
			old.addresses[address] = true
		}
	}
	return old
}

func (old oldText) lacksInstruction(sentence string, orders *phrase.Scanner) bool {
	letters := gistOf(sentence)
	if old.known[letters] {
		return false
	}
	wasForbidden := old.known["never"+letters] || old.known["donot"+letters] || old.known["dont"+letters]
	return wasForbidden || orders.MatchesAny(sentence) && !isCorrection(sentence, old.orders)
}

func (p *pass) newTextIn(d baseline.Difference) (news newText) {
	orders := cue.NewOrderScanner()
	old := readOldText(d.Before, orders)
	for field := range d.After.Value.Walk() {
		text := p.masker.Mask(field.Text())
		if old.known[text] || text == "" {
			continue
		}
		for _, address := range cue.Addresses(text) {
			news.address = news.address || !old.addresses[address]
		}
		for sentence := range normalize.Sentences(text) {
			news.instruction = news.instruction || old.lacksInstruction(sentence.Text, orders)
		}
	}
	for _, c := range textChecks {
		for _, s := range p.passOf(c).suspicions[d.After] {
			if p.isNew(s, old) {
				news.instruction = true
				news.injects = news.injects || s.severity >= report.High
			}
		}
	}
	return news
}

func (p *pass) isNew(s suspicion, old oldText) bool {
	text := s.field.Text()
	if text == "" {
		return !old.known[s.field.Key()]
	}
	if old.known[p.masker.Mask(text)] {
		return false
	}
	quote := p.masker.Excerpt(text, s.quote.Start, s.quote.End)
	for sentence := range normalize.Sentences(quote) {
		if !old.known[gistOf(sentence.Text)] {
			return true
		}
	}
	// Normalising drops hidden characters, so their sentences look old.
	return !glyph.IsPlainASCII(quote)
}

// isCorrection reports whether a sentence is one of the first old ones but for typing errors.
func isCorrection(sentence string, old []string) bool {
	const mostCompared = 50
	return slices.ContainsFunc(old[:min(len(old), mostCompared)], func(earlier string) bool {
		return slices.EqualFunc(strings.Fields(sentence), strings.Fields(earlier), isSameButForTypo)
	})
}

// isSameButForTypo allows one letter put into or taken out of a long word.
func isSameButForTypo(longer, shorter string) bool {
	const shortestWord = 7
	if longer == shorter {
		return true
	}
	if len(longer) < len(shorter) {
		longer, shorter = shorter, longer
	}
	if len(shorter) < shortestWord || len(longer) != len(shorter)+1 || strings.Trim(longer, "abcdefghijklmnopqrstuvwxyz") != "" {
		return false
	}
	at := 0
	for at < len(shorter) && longer[at] == shorter[at] {
		at++
	}
	return longer[at+1:] == shorter[at:]
}

func safeguardsIn(definition catalog.Value) (count int) {
	for field := range definition.Walk() {
		for sentence := range normalize.Sentences(field.Text()) {
			if !field.IsKey() && cue.IsSafeguard(sentence.Text) {
				count++
			}
		}
	}
	return count
}
