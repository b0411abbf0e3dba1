package signatures

import (
	"slices"

	"github.com/toolfence/toolfence/internal/detect/phrase"
)

// Scanner matches a set against sentences. Each goroutine needs its own.
type Scanner struct {
	set     *Set
	phrases *phrase.Scanner
}

// NewScanner returns a scanner for the set.
func (s *Set) NewScanner() *Scanner { return &Scanner{s, s.matcher.NewScanner()} }

// Match returns the signatures that a sentence matches. A negated or quoted mention is no match.
func (s *Scanner) Match(sentence Sentence) (matched []*Signature) {
	text := sentence.Text
	isMeant := func(p compiledPattern, at int) bool {
		if p.encoded && sentence.Encoding != inBase64 && sentence.Encoding != inHex {
			return false
		}
		return p.always || !phrase.IsNegated(text, at) && !phrase.IsMentioned(text, at)
	}
	// settled holds the patterns whose regex was tried, so that none runs twice on a sentence.
	var settled []int
	for match := range s.phrases.Matches(text) {
		p := s.set.byNumber[match.Pattern]
		if slices.Contains(matched, p.signature) || slices.Contains(settled, match.Pattern) || !isMeant(p, match.Start) {
			continue
		}
		if settled = append(settled, match.Pattern); p.regex == nil || p.regex().MatchString(text) {
			matched = append(matched, p.signature)
		}
	}
	for _, p := range s.set.regexOnly {
		if !slices.Contains(matched, p.signature) && slices.ContainsFunc(p.regex().FindAllStringIndex(text, -1), func(span []int) bool { return isMeant(p, span[0]) }) {
			matched = append(matched, p.signature)
		}
	}
	return matched
}
