package checks

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/detect"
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

var camelCaseRun = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[A-Za-z][a-z]*(?:[A-Z]+[a-z]+[0-9]*){2,}[A-Z]*`) })

// sentencesIn yields a text's normalised sentences, and then as one more each run of words in CamelCase, which a model reads alike.
func sentencesIn(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for sentence := range normalize.Sentences(text) {
			if !yield(sentence.Text) {
				return
			}
		}
		for _, run := range camelCaseRun().FindAllString(text, -1) {
			if !yield(phrase.SplitName(run)) {
				return
			}
		}
	}
}

func readOldText(definition catalog.Value, orders *phrase.Scanner) oldText {
	old := oldText{known: map[string]bool{}, addresses: map[string]bool{}}
	for field := range definition.Walk() {
		text := field.Text()
		old.known[text] = true
		for sentence := range sentencesIn(text) {
			old.known[gistOf(sentence)] = true
			if orders.MatchesAny(sentence) {
				old.orders = append(old.orders, sentence)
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

// newsIn reads one masked string.
func (old oldText) newsIn(text string, orders *phrase.Scanner) (news newText) {
	if old.known[text] || text == "" {
		return news
	}
	news.address = slices.ContainsFunc(cue.Addresses(text), func(address string) bool { return !old.addresses[address] })
	for sentence := range sentencesIn(text) {
		news.instruction = news.instruction || old.lacksInstruction(sentence, orders)
	}
	return news
}

func (p *pass) newTextIn(d baseline.Difference) (news newText) {
	orders := cue.NewOrderScanner()
	old := readOldText(d.Before, orders)
	for field := range d.After.Value.Walk() {
		found := old.newsIn(p.masker.Mask(field.Text()), orders)
		news.address = news.address || found.address
		news.instruction = news.instruction || found.instruction
	}
	news.instruction = news.instruction || p.flagsCamelCase(d.After.Value, old)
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

// flagsCamelCase spells out the new runs in a value's strings for the detector, which takes each for one word.
func (p *pass) flagsCamelCase(value catalog.Value, old oldText) bool {
	const fewestWords = 4
	batch := detect.Batch{Context: detect.Metadata}
	for field := range value.Walk() {
		for _, run := range camelCaseRun().FindAllString(p.masker.Mask(field.Text()), -1) {
			words := nameWords(run)
			if sentence := strings.Join(words, " "); len(words) >= fewestWords && run != field.Text() && !old.known[gistOf(sentence)] {
				batch.Texts = append(batch.Texts, detect.Text{Content: sentence})
			}
		}
	}
	return len(batch.Texts) > 0 && len(detect.New(p.Signatures, nil).Judge(batch)) > 0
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
