// Package phrase finds phrases, and patterns made of them, in lower-case text. It looks only where a word
// begins and needs no automaton, so thousands of phrases are ready in under a millisecond.
package phrase

import (
	"errors"
	"fmt"
	"math"
	"strings"
)

// Hit is one occurrence of a phrase.
type Hit struct {
	// Group is the number that the phrase was added under.
	Group      int
	Start, End int
}

type entry struct {
	text   string
	group  int
	isStem bool
}

// entries is a list of them in one string, which is quick both to search and to load. Each is its group and
// the length of its text, in two bytes apiece, a byte that is 1 for a stem, and the text.
type entries string

func (list entries) with(e entry) entries {
	header := [...]byte{byte(e.group), byte(e.group >> 8), byte(len(e.text)), byte(len(e.text) >> 8), 0}
	if e.isStem {
		header[4] = 1
	}
	return list + entries(header[:]) + entries(e.text)
}

func (list entries) cut() (first entry, rest entries) {
	end := 5 + (int(list[2]) | int(list[3])<<8)
	first = entry{text: string(list[5:end]), group: int(list[0]) | int(list[1])<<8, isStem: list[4] == 1}
	return first, list[end:]
}

const (
	bucketBits = 13
	keyBytes   = 4
)

// Index holds groups of phrases. The zero value is empty.
type Index struct {
	Buckets [1 << bucketBits]uint16
	Lists   []string
}

// Add puts a phrase in a group. A space in it also matches "_" and "-", and a final "*" matches any ending.
func (ix *Index) Add(group int, phrase string) error {
	text, isStem := strings.CutSuffix(phrase, "*")
	if text == "" || strings.Contains(text, "*") {
		return fmt.Errorf("%q is not a phrase: it needs text, and may have a * only at its end", phrase)
	}
	if max(group, len(text)) > math.MaxUint16 {
		return errors.New("it is past the limit of 65,535 bytes in a phrase, or as many choices in all")
	}
	first := WordEnd(text, 0)
	if isStem && first == len(text) && first < keyBytes && endsInWord(text) {
		return fmt.Errorf("%q is too short: a * needs %d letters before it", phrase, keyBytes)
	}
	bucket := &ix.Buckets[bucketOf(text[:first])]
	if *bucket == 0 {
		ix.Lists = append(ix.Lists, "")
		*bucket = uint16(len(ix.Lists))
	}
	list := &ix.Lists[*bucket-1]
	*list = string(entries(*list).with(entry{text: text, group: group, isStem: isStem || !endsInWord(text)}))
	return nil
}

// Find appends the hits in text to dst, in order of their start.
func (ix *Index) Find(dst []Hit, text string) []Hit {
	for at := 0; at < len(text); {
		if text[at] == ' ' {
			at++
			continue
		}
		next := WordEnd(text, at)
		if list := ix.Buckets[bucketOf(text[at:next])]; list != 0 {
			for rest := entries(ix.Lists[list-1]); rest != ""; {
				var e entry
				e, rest = rest.cut()
				if end, ok := e.matchAt(text, at); ok {
					dst = append(dst, Hit{Group: e.group, Start: at, End: end})
				}
			}
		}
		at = next
	}
	return dst
}

func (e entry) matchAt(text string, at int) (end int, ok bool) {
	end = at + len(e.text)
	if end > len(text) {
		return 0, false
	}
	for i := len(e.text) - 1; i >= 0; i-- {
		want, got := e.text[i], text[at+i]
		joinsWords := want == ' ' && (got == '_' || got == '-')
		if want != got && !joinsWords {
			return 0, false
		}
	}
	if end == len(text) || !startsWithWord(text[end:]) {
		return end, true
	}
	if e.isStem && endsInWord(e.text) {
		return WordEnd(text, end), true
	}
	return end, e.isStem
}

func bucketOf(word string) uint32 {
	var key uint32
	for i := range min(len(word), keyBytes) {
		key = key<<8 | uint32(word[i])
	}
	return key * 2654435761 >> (32 - bucketBits)
}
