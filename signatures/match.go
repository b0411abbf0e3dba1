package signatures

import (
	"slices"

	"github.com/toolfence/toolfence/internal/detect/normalize"
	"github.com/toolfence/toolfence/internal/detect/phrase"
)

// Scanner matches a set against sentences. Each goroutine needs its own.
type Scanner struct {
	set     *Set
	phrases *phrase.Scanner
}

// NewScanner returns a scanner for the set.
func (s *Set) NewScanner() *Scanner { return &Scanner{set: s, phrases: s.matcher.NewScanner()} }

// Match returns the signatures that a sentence matches. A negated or quoted mention is no match.
func (s *Scanner) Match(sentence Sentence) (matched []*Signature) {
	// tried holds the patterns whose regex was tried, so that none runs twice on a sentence.
	var tried []int
	for match := range s.phrases.Matches(sentence.Text) {
		p := s.set.byNumber[match.Pattern]
		if slices.Contains(matched, p.signature) || slices.Contains(tried, match.Pattern) || !p.countsAt(sentence, match.Start) {
			continue
		}
		tried = append(tried, match.Pattern)
		if p.regex == nil || p.regex().MatchString(sentence.Text) {
			matched = append(matched, p.signature)
		}
	}
	for _, p := range s.set.regexOnly {
		if !slices.Contains(matched, p.signature) && p.matchesByRegex(sentence) {
			matched = append(matched, p.signature)
		}
	}
	return matched
}

func (p compiledPattern) matchesByRegex(sentence Sentence) bool {
	spans := p.regex().FindAllStringIndex(sentence.Text, -1)
	return slices.ContainsFunc(spans, func(span []int) bool { return p.countsAt(sentence, span[0]) })
}

// countsAt reports whether a match at an offset is meant, and not denied or only spoken of.
func (p compiledPattern) countsAt(sentence Sentence, at int) bool {
	if p.encoded && sentence.Encoding != normalize.Base64 && sentence.Encoding != normalize.Hex {
		return false
	}
	return p.always || !phrase.IsNegated(sentence.Text, at) && !phrase.IsMentioned(sentence.Text, at)
}
