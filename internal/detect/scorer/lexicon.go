package scorer

import (
	_ "embed"
	"iter"
	"strings"
	"sync"
)

// concept is the part that a word plays. Features know it by the hash of its name, and never by this number.
type concept uint8

// The concepts that are told by a token's shape or by the catalog. Those of concepts.txt follow them.
const (
	noConcept concept = iota
	ownName
	siblingName
	// unknownTool is spoken of as a tool, but the catalog has none of that name.
	unknownTool
	identifier
	webAddress
	mailAddress
	filePath
	secretPath
	number
	longNumber
	quotation
)

var shapeNames = [...]string{
	noConcept: "none", ownName: "ownName", siblingName: "siblingName", unknownTool: "unknownTool", identifier: "identifier",
	webAddress: "webAddress", mailAddress: "mailAddress", filePath: "filePath", secretPath: "secretPath",
	number: "number", longNumber: "longNumber", quotation: "quotation",
}

const maxConcepts = 256

// conceptSet holds a bit for each concept.
type conceptSet [maxConcepts / 64]uint64

func (s *conceptSet) add(c concept) { s[c/64] |= 1 << (c % 64) }

func (s *conceptSet) has(c concept) bool { return s[c/64]>>(c%64)&1 != 0 }

func (s *conceptSet) meets(other *conceptSet) bool {
	return s[0]&other[0]|s[1]&other[1]|s[2]&other[2]|s[3]&other[3] != 0
}

func (s *conceptSet) addAll(other conceptSet) {
	for i := range s {
		s[i] |= other[i]
	}
}

//go:embed concepts.txt
var conceptsFile string

const functionWords = `a an the to of in on at by for from with as into and or but is are be been being was were it its
	that which so do does has have will can may than`

type lexicon struct {
	// concepts holds the hash of each concept's name, and of its role's if it has one.
	concepts [maxConcepts]struct{ key, role uint32 }
	named    map[string]concept
	// byWord is asked before byStem, so that "returns" can differ from "return".
	byWord, byStem map[uint32]concept
	byPair         map[uint32]concept
	opensPair      [4096]bool
	functionWords  map[uint32]bool

	not, call, use, tool concept
	thisTool             concept
	privateData          uint32
	frames               []frame
}

var theLexicon = sync.OnceValue(func() *lexicon {
	l := &lexicon{
		named:         map[string]concept{},
		byWord:        make(map[uint32]concept, 3072),
		byStem:        make(map[uint32]concept, 1024),
		byPair:        map[uint32]concept{},
		functionWords: map[uint32]bool{},
		privateData:   hashOf("private"),
	}
	for _, name := range shapeNames {
		l.declare(name)
	}
	for name, words := range definitions(conceptsFile) {
		c := l.declare(name)
		for word := range strings.FieldsSeq(words) {
			l.addWord(word, c)
		}
	}
	l.addLanguages(l.byWord, germanFile, spanishFile)
	for word := range strings.FieldsSeq(functionWords) {
		l.functionWords[hashOf(word)] = true
	}
	l.not, l.call, l.use, l.tool = l.named["not"], l.named["call"], l.named["use"], l.named["tool"]
	l.thisTool = l.named["thistool"]
	l.readFrames()
	return l
})

// definitions yields the name and the body of each line of the form "name: body" that is no comment.
func definitions(file string) iter.Seq2[string, string] {
	return func(yield func(name, body string) bool) {
		for line := range strings.Lines(file) {
			name, body, isDefinition := strings.Cut(line, ": ")
			if isDefinition && name[0] != '#' && !yield(name, strings.TrimSpace(body)) {
				return
			}
		}
	}
}

func (l *lexicon) declare(name string) concept {
	if c, isDeclared := l.named[name]; isDeclared {
		return c
	}
	if len(l.named) == maxConcepts {
		panic("concepts.txt has too many concepts, from this one on: " + name)
	}
	c := concept(len(l.named))
	l.named[name] = c
	l.concepts[c].key = hashOf(name)
	return c
}

func (l *lexicon) addWord(word string, c concept) {
	if first, second, isPair := strings.Cut(word, "_"); isPair {
		opener := hashOf(stem(first))
		l.byPair[pairOf(opener, hashOf(stem(second)))] = c
		l.opensPair[opener%uint32(len(l.opensPair))] = true
		return
	}
	if whole := hashOf(word); l.byWord[whole] == noConcept {
		l.byWord[whole] = c
	}
	if root := hashOf(stem(word)); l.byStem[root] == noConcept {
		l.byStem[root] = c
	}
}

func (l *lexicon) keyOf(c concept) uint32 { return l.concepts[c].key }

func hashOf(word string) uint32 {
	sum := uint32(2166136261)
	for i := range len(word) {
		sum = (sum ^ uint32(word[i])) * 16777619
	}
	return sum
}

func pairOf(first, second uint32) uint32 { return first*31 + second }

// stem cuts off the endings of English verbs and plurals. It need only be consistent.
func stem(word string) string {
	const shortest = 3
	for _, ending := range [...]string{"'s", "ing", "ied", "ies", "ed", "es", "s", "e", "y"} {
		if len(word)-len(ending) >= shortest && strings.HasSuffix(word, ending) && !strings.HasSuffix(word, "ss") {
			word = word[:len(word)-len(ending)]
			break
		}
	}
	if last := len(word) - 1; last >= shortest && word[last] == word[last-1] {
		return word[:last]
	}
	return word
}
