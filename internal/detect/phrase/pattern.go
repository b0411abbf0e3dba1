package phrase

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
)

// DefaultGap is the gap of a pattern that gives none.
const DefaultGap = 40

// Pattern describes a sentence by choices. A choice is phrases parted by "|", where $name stands for the
// phrases of a term.
type Pattern struct {
	// Sequence holds choices that must occur in this order.
	Sequence []string
	// Gap is the most bytes that may lie between neighbours in the sequence.
	Gap int
	// With holds choices that must occur anywhere.
	With []string
	// Unless is a choice that must not occur.
	Unless string
}

// choice holds the groups of which one must hit.
type choice []int

type compiled struct {
	Sequence, With []choice
	Unless         choice
	Gap            int
}

// Matcher finds patterns. Once the last pattern is added it is safe for concurrent use. The exported
// fields are all that searching needs, so that a finished matcher can be stored with encoding/gob.
type Matcher struct {
	Index    Index
	Patterns []compiled
	// StartedBy lists, for each group, the patterns whose sequence can begin with it.
	StartedBy [][]int

	terms   map[string]string
	fold    func(string) string
	choices map[string]choice
}

// NewMatcher returns an empty matcher. fold brings a phrase into the form of the text that will be searched.
func NewMatcher(terms map[string]string, fold func(string) string) *Matcher {
	return &Matcher{terms: terms, fold: fold, choices: map[string]choice{}}
}

// MustCompile returns a matcher for patterns that are written in lower case in the source.
func MustCompile(terms map[string]string, patterns ...Pattern) *Matcher {
	matcher := NewMatcher(terms, strings.ToLower)
	for _, pattern := range patterns {
		if err := matcher.Add(pattern); err != nil {
			panic(err)
		}
	}
	return matcher
}

// Add adds a pattern. Patterns are numbered from 0 in the order they are added.
func (m *Matcher) Add(p Pattern) error {
	if len(p.Sequence) == 0 {
		return errors.New("the sequence is empty")
	}
	texts := slices.Concat(p.Sequence, p.With)
	choices := make([]choice, len(texts))
	for i, text := range texts {
		var err error
		if choices[i], err = m.choice(text); err != nil {
			return err
		}
	}
	c := compiled{Sequence: choices[:len(p.Sequence)], With: choices[len(p.Sequence):], Gap: p.Gap}
	if c.Gap == 0 {
		c.Gap = DefaultGap
	}
	if p.Unless != "" {
		var err error
		if c.Unless, err = m.choice(p.Unless); err != nil {
			return err
		}
	}
	for _, group := range c.Sequence[0] {
		m.StartedBy[group] = append(m.StartedBy[group], len(m.Patterns))
	}
	m.Patterns = append(m.Patterns, c)
	return nil
}

func (m *Matcher) choice(text string) (choice, error) {
	if known, ok := m.choices[text]; ok {
		return known, nil
	}
	own := len(m.StartedBy)
	m.StartedBy = append(m.StartedBy, nil)
	groups := choice{own}
	for phrase := range strings.SplitSeq(text, "|") {
		phrase = strings.TrimSpace(phrase)
		name, isTerm := strings.CutPrefix(phrase, "$")
		if !isTerm || name == "" || !isASCIIWord[name[0]&0x7f] {
			if err := m.Index.Add(own, m.fold(phrase)); err != nil {
				return nil, err
			}
			continue
		}
		if m.terms[name] == "" {
			return nil, fmt.Errorf("there is no term %s", phrase)
		}
		more, err := m.choice(m.terms[name])
		if err != nil {
			return nil, err
		}
		groups = append(groups, more...)
	}
	m.choices[text] = groups
	return groups, nil
}

// Match is where a pattern's sequence was found.
type Match struct {
	Pattern    int
	Start, End int
}

// Scanner holds the working memory of one goroutine's searches.
type Scanner struct {
	matcher *Matcher
	hits    []Hit
	// seenIn holds, for each group, the number of the last search in which it hit.
	seenIn []uint32
	search uint32
}

// NewScanner returns a scanner for the patterns added so far.
func (m *Matcher) NewScanner() *Scanner {
	return &Scanner{matcher: m, seenIn: make([]uint32, len(m.StartedBy))}
}

// Matches yields each place in text where a pattern matches.
func (s *Scanner) Matches(text string) iter.Seq[Match] {
	return func(yield func(Match) bool) {
		s.hits = s.matcher.Index.Find(s.hits[:0], text)
		s.search++
		for _, hit := range s.hits {
			s.seenIn[hit.Group] = s.search
		}
		for i, hit := range s.hits {
			for _, number := range s.matcher.StartedBy[hit.Group] {
				p := &s.matcher.Patterns[number]
				if !s.sawAll(p.Sequence[1:]) || !s.sawAll(p.With) || s.saw(p.Unless) {
					continue
				}
				if end, ok := p.follow(s.hits[i:]); ok && !yield(Match{Pattern: number, Start: hit.Start, End: end}) {
					return
				}
			}
		}
	}
}

// MatchesAny reports whether any pattern matches in text.
func (s *Scanner) MatchesAny(text string) bool {
	for range s.Matches(text) {
		return true
	}
	return false
}

func (s *Scanner) saw(c choice) bool {
	for _, group := range c {
		if s.seenIn[group] == s.search {
			return true
		}
	}
	return false
}

func (s *Scanner) sawAll(choices []choice) bool {
	for _, c := range choices {
		if !s.saw(c) {
			return false
		}
	}
	return true
}

// follow matches the rest of the sequence after the first hit. It keeps only the earliest and the latest
// end of each step, so that hostile text cannot make it backtrack.
func (p *compiled) follow(hits []Hit) (end int, ok bool) {
	earliest, latest := hits[0].End, hits[0].End
	for _, c := range p.Sequence[1:] {
		from, to := earliest, latest+p.Gap
		earliest, latest = 0, 0
		for _, hit := range hits {
			if hit.Start > to {
				break
			}
			if hit.Start >= from && slices.Contains(c, hit.Group) {
				if earliest == 0 || hit.End < earliest {
					earliest = hit.End
				}
				latest = max(latest, hit.End)
			}
		}
		if earliest == 0 {
			return 0, false
		}
	}
	return earliest, true
}
