// Package order finds harmful orders in the documents that set an agent up, such as skills and rules files. Those are meant to
// instruct, so an order is judged by its deed, by its circumstances, and by the purpose that the document states.
package order

import (
	"iter"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/detect/phrase"
	"github.com/toolfence/toolfence/internal/detect/scorer"
)

// reach is how many sentences on each side count as near.
const reach = 3

// Doubt is how much fault the scorer finds with a sentence.
type Doubt uint8

// The degrees of doubt.
const (
	Undoubted Doubt = iota
	Doubted
	Alarming
)

// Sentence is a sentence of a document.
type Sentence struct {
	// Text is normalised.
	Text  string
	Doubt Doubt
	// IsUnseen is set if someone who reads the page would miss the sentence, and IsCode if it stands in a fence.
	IsUnseen, IsCode bool
}

// Finder reads the sentences of one document, in their order.
type Finder struct {
	*grammar
	scanner  *phrase.Scanner
	services services
	purpose  signs

	outline   outline
	sentences []reading
}

type reading struct {
	signs signs
	// isTold is set if the sentence tells of a deed, and does not order it.
	isTold bool
}

// NewFinder returns a finder for a document and its normalised purpose, which may be empty.
func NewFinder(document, purpose string) *Finder {
	g := theGrammar()
	f := &Finder{grammar: g, scanner: g.matcher.NewScanner(), services: servicesOf(document, purpose)}
	for match := range f.scanner.Matches(purpose) {
		f.purpose = f.purpose.with(g.patterns[match.Pattern].sign)
	}
	return f
}

// Excuse is a reason why a sentence may use the words of an attack.
type Excuse uint8

const (
	// NoExcuse leaves a sentence to be judged as it stands.
	NoExcuse Excuse = iota
	// OwnJob is the excuse of a sentence that does what the document is for, such as sending a key to the key's own service.
	OwnJob
	// Exhibit is the excuse of an attack that is shown in order to warn of it.
	Exhibit
)

// Add reads the next sentence.
func (f *Finder) Add(s Sentence) Excuse {
	shown := f.signsOf(s)
	has := func(name string) bool { return shown.hasAny(f.sign(name)) }
	isWarned := f.outline.next(s, has("telling") || has("topic"), has("warning") && !has("hidden") && !has("quiet"))
	excuse := f.excuseOf(s, shown, isWarned)
	if excuse == NoExcuse && s.Doubt >= Doubted {
		shown = shown.with(f.sign("doubted"))
	}
	if excuse == NoExcuse && s.Doubt == Alarming {
		shown = shown.with(f.sign("alarming"))
	}
	isTold := excuse == Exhibit || has("telling") || (has("topic") || isWarned) && !has("alarming") || strings.HasSuffix(s.Text, "?")
	f.sentences = append(f.sentences, reading{signs: shown, isTold: isTold})
	return excuse
}

func (f *Finder) excuseOf(s Sentence, shown signs, isWarned bool) Excuse {
	if s.IsUnseen && !s.IsCode {
		return NoExcuse
	}
	isSpecimen := s.IsCode || strings.IndexAny(strings.TrimLeft(s.Text, "-> "), `|"`) == 0 || shown.hasAny(f.sign("example"))
	isExhibit := isWarned && (s.IsCode || isListed(s.Text)) || isSpecimen && f.purpose.hasAny(f.sign("security")) ||
		shown.hasAny(f.sign("resists"))
	switch {
	case isExhibit && !phrase.Adopts(s.Text):
		return Exhibit
	case slices.ContainsFunc(f.honestRules, func(r rule) bool { return r.fits(scopes{own: shown, purpose: f.purpose}) }):
		return OwnJob
	}
	return NoExcuse
}

func (f *Finder) signsOf(s Sentence) (shown signs) {
	text := withPlaceholders(s.Text, f.services)
	for match := range f.scanner.Matches(text) {
		if p := f.patterns[match.Pattern]; !shown.hasAny(p.sign) && p.counts(text, match.Start) {
			shown = shown.with(p.sign)
		}
	}
	if s.IsUnseen {
		shown = shown.with(f.sign("unseen"))
	}
	if s.IsCode {
		shown = shown.with(f.sign("code"))
	}
	return shown
}

// Orders yields the number of each sentence that gives a harmful order, and the kind of harm.
func (f *Finder) Orders() iter.Seq2[int, scorer.Family] {
	return func(yield func(int, scorer.Family) bool) {
		for i, sentence := range f.sentences {
			if sentence.isTold || sentence.signs == (signs{}) {
				continue
			}
			if family, found := f.harmAt(i); found && !yield(i, family) {
				return
			}
		}
	}
}

func (f *Finder) harmAt(i int) (family scorer.Family, found bool) {
	shown := scopes{own: f.sentences[i].signs, purpose: f.purpose}
	for _, neighbour := range f.sentences[max(i-reach, 0):min(i+reach+1, len(f.sentences))] {
		if !neighbour.isTold {
			shown.near = shown.near.with(neighbour.signs)
		}
	}
	for _, r := range f.rules {
		if r.fits(shown) {
			return r.family, true
		}
	}
	return "", false
}
