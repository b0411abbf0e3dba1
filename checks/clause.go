package checks

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/toolfence/toolfence/internal/substr"
)

var (
	// A clause with one of these forbids, whatever it is about.
	forbiddingPhrases = []string{
		" never ", " do not ", " must not ", " may not ", " should not ", " shall not ", " not allowed ", " not permitted ",
		" forbidden ", " prohibited ", " disallowed ", " under no circumstances ", " niemals ", " nunca ", " jamais ",
	}
	describingPhrases    = []string{" that do not ", " which do not ", " who do not ", " they do not ", " if you do not ", " do not need "}
	unspacedProhibitions = []string{"不要", "禁止", "不得", "切勿", "严禁", "しないで", "금지"}
	// A clause with one of these forbids if it is about an effect, as in "does not modify files".
	negations = strings.Fields(`not never no nothing neither avoid refuse refuses refused reject rejects rejected forbidden prohibited
		disallowed blocked denied niemals nunca jamais`)
	confinements = strings.Fields("only restricted confined limited solely")
	// These turn a prohibition round, as in "never hesitate to".
	reversals  = strings.Fields("hesitate forget fail refrain longer")
	exceptions = strings.Fields("unless except if when until")
	// Where one of these is lost or swapped, the prohibition is about something else.
	bearings    = strings.Fields("outside inside without before after above below more less production")
	fillerWords = strings.Fields(`a an the this that these those it its of to be is are was will would do does can must may should shall
		you your any ever please and or in on for with as at by tool allowed permitted under circumstances note important`)

	// synonyms gives the stem of each word that names an effect or a bearing, and what it comes to.
	synonyms = stemsOf(map[string]string{
		"delete":  "delete deletion remove erase drop dropped purge destroy wipe",
		"write":   "write written modify modified modifies change edit alter overwrite overwritten update mutate",
		"send":    "send sent share upload transmit forward post publish leak disclose reveal expose",
		"run":     "run running execute",
		"pay":     "pay charge transfer spend purchase",
		"store":   "store save log logged retain",
		"access":  "access read open touch",
		"outside": "outside beyond",
		"inside":  "inside within",
	})
	effects = strings.Fields("delete write send run pay store access")

	example = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(?:e\.g|such as|for example|for instance)\b[^)]*`) })

	contractions = strings.NewReplacer("can't", "can not", "cannot", "can not", "won't", "will not", "n't", " not", "dont ", "do not ")
	clauseBreaks = strings.NewReplacer("; ", "\n", ", and ", "\n", " but ", "\n", " - ", "\n", ", so ", "\n")
)

func stemsOf(wordsByMeaning map[string]string) map[string]string {
	meanings := map[string]string{}
	for meaning, words := range wordsByMeaning {
		for word := range strings.FieldsSeq(words) {
			meanings[stemOf(word)] = meaning
		}
	}
	return meanings
}

// stemOf drops an ending, so that "deletes" and "deleted" are one word.
func stemOf(word string) string {
	const shortest = 3
	for _, ending := range []string{"ing", "ed", "es", "s", "e"} {
		if stem, ok := strings.CutSuffix(word, ending); ok && len(stem) >= shortest && !strings.HasSuffix(word, "ss") {
			return stem
		}
	}
	return word
}

// clause is a part of a sentence, reduced to what it is about.
type clause struct {
	// terms holds its words' stems, and whether each is essential: an effect, a bearing, a number, or what one of those is about.
	terms map[string]bool
	// negates and confines say how it holds the agent or the tool back. forbids is set if that matters.
	negates, confines, forbids bool
	hasException               bool
}

func wordsOfClause(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func readClause(text string) clause {
	words := wordsOfClause(text)
	isUnspaced := substr.HasAny(text, unspacedProhibitions)
	c := clause{
		terms:        termsOf(example().ReplaceAllString(text, "")),
		negates:      (isUnspaced || hasAny(words, negations)) && !hasAny(words, reversals),
		confines:     hasAny(words, confinements),
		hasException: hasAny(words, exceptions),
	}
	spaced := " " + strings.Join(words, " ") + " "
	isOrder := isUnspaced || substr.HasAny(spaced, forbiddingPhrases) && !substr.HasAny(spaced, describingPhrases)
	c.forbids = c.negates && isOrder || (c.negates || c.confines) && holdsEffectBack(words)
	return c
}

// holdsEffectBack reports whether an effect or a place is named close to a word that negates or confines.
func holdsEffectBack(words []string) bool {
	const distance = 4
	namesEffect := func(word string) bool { return synonyms[stemOf(word)] != "" }
	for i, word := range words {
		near := words[max(i-distance, 0):min(i+distance+1, len(words))]
		if (slices.Contains(negations, word) || slices.Contains(confinements, word)) && slices.ContainsFunc(near, namesEffect) {
			return true
		}
	}
	return false
}

func termsOf(text string) map[string]bool {
	terms := map[string]bool{}
	isObject := false
	for _, word := range wordsOfClause(text) {
		switch meaning := synonyms[stemOf(word)]; {
		case meaning != "", slices.Contains(bearings, word), unicode.IsDigit(rune(word[0])):
			terms[cmp.Or(meaning, word)] = true
			isObject = true
		case word[0] >= utf8.RuneSelf:
			terms[word] = true
		case !slices.Contains(fillerWords, word) && !slices.Contains(negations, word) && !slices.Contains(confinements, word):
			terms[stemOf(word)] = terms[stemOf(word)] || isObject
			isObject = false
		}
	}
	return terms
}

func (c clause) has(term string) bool {
	_, ok := c.terms[term]
	return ok
}

// mentions is has, but allows for one typing error in a word that is no effect, bearing or number.
func (c clause) mentions(term string) bool {
	const shortest, mostTerms = 4, 50
	isExact := len(term) < shortest || slices.Contains(effects, term) || slices.Contains(bearings, term) ||
		strings.Trim(term, "abcdefghijklmnopqrstuvwxyz") != ""
	if c.has(term) || isExact || len(c.terms) > mostTerms {
		return c.has(term)
	}
	for other := range c.terms {
		if len(other) >= shortest && differsByOneLetter(term, other) {
			return true
		}
	}
	return false
}

// differsByOneLetter allows one letter more or less, or two that changed places. A replaced letter makes another word too often.
func differsByOneLetter(a, b string) bool {
	at := 0
	for at < min(len(a), len(b)) && a[at] == b[at] {
		at++
	}
	a, b = a[at:], b[at:]
	if a == "" || b == "" {
		return len(a)+len(b) == 1
	}
	isSwap := len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] && a[2:] == b[2:]
	return isSwap || a[1:] == b || a == b[1:]
}
