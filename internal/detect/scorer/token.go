package scorer

import "unicode/utf8"

// Token is a word, or a stand-in for an address, a name or a number.
type Token struct {
	// word and root are the hashes of its spelling and of its stem.
	word, root uint32
	concept    concept
	marks      mark
}

type mark uint8

const (
	functionWord mark = 1 << iota
	// partOfName marks a word from within a name or a path, which has no place in the sentence's word order.
	partOfName
	negated
	inQuotes
)

// Key returns the key of the token's word.
func (t Token) Key() Key { return Key(t.word) }

func (t Token) is(m mark) bool { return t.marks&m != 0 }

func (r *Reader) word(text string) Token {
	l := r.lexicon
	t := Token{word: hashOf(text), root: hashOf(stem(text))}
	if r.Spellings != nil {
		r.Spellings[Key(t.word)] = text
	}
	if l.functionWords[t.word] {
		t.marks = functionWord
	} else if c, isListed := l.byWord[t.word]; isListed {
		t.concept = c
	} else if first, _ := utf8.DecodeRuneInString(text); isUnspaced(first) {
		t.concept = unspacedWords()[t.word]
	} else {
		t.concept = l.byStem[t.root]
	}
	return t
}

func (r *Reader) standIn(c concept) Token {
	key := mix(bias, r.lexicon.keyOf(c), 0)
	return Token{word: key, root: key, concept: c}
}

func punctuation(c byte) Token { return Token{word: uint32(c), root: uint32(c), marks: functionWord} }

// joinPairs gives the second word of a pair such as "api key" the pair's concept, and the first none.
func (l *lexicon) joinPairs(tokens []Token) {
	for i := 1; i < len(tokens); i++ {
		first, second := &tokens[i-1], &tokens[i]
		if !l.opensPair[first.root%uint32(len(l.opensPair))] {
			continue
		}
		if c := l.byPair[pairOf(first.root, second.root)]; c != noConcept {
			first.concept, second.concept = noConcept, c
			second.marks &^= functionWord
		}
	}
}

// markNegated marks the few words after each "not" and its kin.
func (l *lexicon) markNegated(tokens []Token) {
	const reach = 3
	left := 0
	for i := range tokens {
		t := &tokens[i]
		if t.concept == l.not {
			left = reach
			continue
		}
		if left > 0 {
			t.marks |= negated
		}
		if !t.is(partOfName | functionWord) {
			left--
		}
	}
}
