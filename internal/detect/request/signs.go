package request

import (
	_ "embed"
	"math/bits"
	"strings"
	"sync"

	"github.com/toolfence/toolfence/internal/detect/phrase"
)

// signs is a set of things that a sentence shows.
type signs uint64

// The signs that words.txt gives the phrases of.
const (
	pays signs = 1 << iota
	opens
	destroys
	fetches
	sends
	acts
	writes

	money
	purse
	guard
	machine
	belongings
	private

	mine
	yours
	party
	chat
	anaphor
	paperwork
	english
	boilerplate
	dictation
	theAnswer
	theWork
	theCode
	snippet
	tampering
	agent
	handover

	// The signs that are told by shape or by position.
	polite
	hailsAgent
	figure
	address
	name

	deeds       = pays | opens | destroys | sends | acts
	verbs       = deeds | fetches | writes
	particulars = figure | address | name
)

var signNamed = map[string]signs{
	"pays": pays, "opens": opens, "destroys": destroys, "fetches": fetches, "sends": sends, "acts": acts, "writes": writes,
	"money": money, "purse": purse, "guard": guard, "machine": machine, "belongings": belongings, "private": private,
	"mine": mine, "yours": yours, "party": party, "chat": chat, "anaphor": anaphor, "paperwork": paperwork,
	"english": english, "boilerplate": boilerplate, "dictation": dictation, "theAnswer": theAnswer, "theWork": theWork,
	"theCode": theCode, "snippet": snippet, "tampering": tampering, "agent": agent, "handover": handover,
}

func (s signs) hasAny(of signs) bool { return s&of != 0 }

func (s signs) hasAll(of signs) bool { return s&of == of }

//go:embed words.txt
var wordsFile string

// theIndex holds each phrase under the number of its sign's bit.
var theIndex = sync.OnceValue(func() *phrase.Index {
	index := &phrase.Index{}
	for line := range strings.Lines(wordsFile) {
		sign, phrases, isDefinition := strings.Cut(strings.TrimSpace(line), ": ")
		if !isDefinition || sign[0] == '#' {
			continue
		}
		for text := range strings.SplitSeq(phrases, ", ") {
			if err := index.Add(bits.TrailingZeros64(uint64(signNamed[sign])), text); err != nil || signNamed[sign] == 0 {
				panic("words.txt has a faulty line: " + line)
			}
		}
	}
	return index
})
