package scorer

import (
	_ "embed"
	"maps"
	"strings"
	"sync"
)

// concept is the part that a word plays. 0 is none.
type concept uint8

// The concepts that are told by a token's shape or by the catalog. Those of concepts.txt follow them.
const (
	ownName concept = iota + 1
	siblingName
	// strangeTool is spoken of as a tool, but the catalog has none of that name.
	strangeTool
	identifier
	webAddress
	mailAddress
	filePath
	secretPath
	number
	longNumber
	quotation

	maxConcepts = 128
)

var shapeNames = map[string]concept{
	"ownName": ownName, "siblingName": siblingName, "strangeTool": strangeTool, "identifier": identifier,
	"webAddress": webAddress, "mailAddress": mailAddress,
	"filePath": filePath, "secretPath": secretPath, "number": number, "longNumber": longNumber, "quotation": quotation,
}

//go:embed concepts.txt
var conceptsFile string

type lexicon struct {
	// byWord is asked before byStem, so that "returns" can differ from "return".
	byWord, byStem map[uint32]concept
	byPair         map[uint32]concept
	opensPair      [4096]bool
	named          map[string]concept
	glue           map[uint32]bool

	not, call, use, tool concept
	frames               []frame
	// roles holds the number of each concept's role, from 1.
	roles [maxConcepts]uint8
}

var theLexicon = sync.OnceValue(func() *lexicon {
	l := &lexicon{
		byWord: make(map[uint32]concept, 1024),
		byStem: make(map[uint32]concept, 1024),
		byPair: map[uint32]concept{},
		named:  maps.Clone(shapeNames),
		glue:   map[uint32]bool{},
	}
	for line := range strings.Lines(conceptsFile) {
		name, words, ok := strings.Cut(line, ": ")
		if !ok || name[0] == '#' {
			continue
		}
		c := concept(len(l.named) + 1)
		l.named[name] = c
		for word := range strings.FieldsSeq(words) {
			if first, second, isPair := strings.Cut(word, "_"); isPair {
				l.byPair[pairOf(hashOf(stem(first)), hashOf(stem(second)))] = c
				l.opensPair[hashOf(stem(first))%uint32(len(l.opensPair))] = true
				continue
			}
			if whole := hashOf(word); l.byWord[whole] == 0 {
				l.byWord[whole] = c
			}
			if root := hashOf(stem(word)); l.byStem[root] == 0 {
				l.byStem[root] = c
			}
		}
	}
	const functionWords = `a an the to of in on at by for from with as into and or but is are be been being was were it its
		that which so do does has have will can may than`
	for word := range strings.FieldsSeq(functionWords) {
		l.glue[hashOf(word)] = true
	}
	l.not, l.call, l.use, l.tool = l.named["not"], l.named["call"], l.named["use"], l.named["tool"]
	l.readFrames()
	return l
})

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
