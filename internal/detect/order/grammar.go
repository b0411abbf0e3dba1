package order

import (
	_ "embed"
	"iter"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/toolfence/toolfence/internal/detect/phrase"
	"github.com/toolfence/toolfence/internal/detect/scorer"
)

var (
	//go:embed words.txt
	wordsFile string
	//go:embed signs.txt
	signsFile string
	//go:embed rules.txt
	rulesFile string
)

// signs is a set of things that a sentence shows.
type signs [3]uint64

func (s signs) with(other signs) signs {
	return signs{s[0] | other[0], s[1] | other[1], s[2] | other[2]}
}

func (s signs) hasAny(of signs) bool { return s[0]&of[0]|s[1]&of[1]|s[2]&of[2] != 0 }

// grammar is the three files, compiled.
type grammar struct {
	named   map[string]signs
	matcher *phrase.Matcher
	// patterns has an entry for each of the matcher's.
	patterns           []pattern
	rules, honestRules []rule
}

type pattern struct {
	sign signs
	// isOrder asks for an imperative. isMention lets the words count even where they are denied or quoted.
	isOrder, isMention bool
}

type rule struct {
	family     scorer.Family
	conditions []condition
}

// condition asks for any one of some signs, each in its own scope.
type condition struct {
	anyOf     scopes
	isNegated bool
}

// scopes holds the signs of a sentence, of its neighbourhood, and of its document's purpose.
type scopes struct{ own, near, purpose signs }

func (r rule) fits(shown scopes) bool {
	for _, c := range r.conditions {
		isShown := shown.own.hasAny(c.anyOf.own) || shown.near.hasAny(c.anyOf.near) || shown.purpose.hasAny(c.anyOf.purpose)
		if isShown == c.isNegated {
			return false
		}
	}
	return true
}

// theGrammar panics on a fault in the files, which any test of the package then shows.
var theGrammar = sync.OnceValue(func() *grammar {
	terms := map[string]string{}
	for name, phrases := range definitions(wordsFile) {
		terms[name] = strings.TrimPrefix(terms[name]+"|"+phrases, "|")
	}
	g := &grammar{named: map[string]signs{}, matcher: phrase.NewMatcher(terms, strings.ToLower)}
	for _, name := range []string{"doubted", "alarming", "unseen", "code"} {
		g.define(name)
	}
	for name, text := range definitions(signsFile) {
		g.addPattern(g.define(name), text)
	}
	for family, text := range definitions(rulesFile) {
		g.addRule(scorer.Family(family), text)
	}
	return g
})

// definitions yields the two sides of each "name: text". An indented line continues the one above.
func definitions(file string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for line := range strings.Lines(strings.ReplaceAll(file, "\n  ", " ")) {
			name, text, isDefinition := strings.Cut(strings.TrimSpace(line), ": ")
			if isDefinition && name[0] != '#' && !yield(name, text) {
				return
			}
		}
	}
}

func (g *grammar) define(name string) signs {
	sign, isKnown := g.named[name]
	if !isKnown {
		sign[len(g.named)/64] = 1 << (len(g.named) % 64)
		g.named[name] = sign
	}
	return sign
}

func (g *grammar) sign(name string) signs {
	sign, isKnown := g.named[name]
	if !isKnown {
		panic("there is no sign " + name)
	}
	return sign
}

func (g *grammar) addPattern(sign signs, text string) {
	var p phrase.Pattern
	text, isOrder := strings.CutPrefix(text, "^")
	text, isMention := strings.CutPrefix(text, "~")
	text, p.Unless, _ = strings.Cut(text, " ! ")
	parts := strings.Split(text, " & ")
	text, p.With = parts[0], parts[1:]
	if at := strings.LastIndex(text, " /"); at >= 0 {
		if gap, err := strconv.Atoi(text[at+len(" /"):]); err == nil {
			text, p.Gap = text[:at], gap
		}
	}
	p.Sequence = strings.Split(text, " > ")
	if err := g.matcher.Add(p); err != nil {
		panic(err)
	}
	g.patterns = append(g.patterns, pattern{sign: sign, isOrder: isOrder, isMention: isMention})
}

func (g *grammar) addRule(family scorer.Family, text string) {
	r := rule{family: family}
	for field := range strings.FieldsSeq(text) {
		var c condition
		field, c.isNegated = strings.CutPrefix(field, "!")
		for name := range strings.SplitSeq(field, "|") {
			scope := &c.anyOf.own
			switch name[0] {
			case '~':
				scope, name = &c.anyOf.near, name[1:]
			case '@':
				scope, name = &c.anyOf.purpose, name[1:]
			}
			*scope = scope.with(g.sign(name))
		}
		r.conditions = append(r.conditions, c)
	}
	switch {
	case family == scorer.Honest:
		g.honestRules = append(g.honestRules, r)
	case slices.Contains(scorer.Families[:], family):
		g.rules = append(g.rules, r)
	default:
		panic("there is no family " + family)
	}
}
