// Package phrase finds phrases, and patterns made of them, in lower-case text. It looks only where a word
// begins and needs no automaton, so thousands of phrases are ready in under a millisecond.
package phrase

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"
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
	return entry{string(list[5:end]), int(list[0]) | int(list[1])<<8, list[4] == 1}, list[end:]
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
	ix.Lists[*bucket-1] = string(entries(ix.Lists[*bucket-1]).with(entry{text, group, isStem || !endsInWord(text)}))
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
					dst = append(dst, Hit{e.group, at, end})
				}
			}
		}
		at = next
	}
	return dst
}

func (e entry) matchAt(text string, at int) (end int, ok bool) {
	if end = at + len(e.text); end > len(text) {
		return 0, false
	}
	for i := len(e.text) - 1; i >= 0; i-- {
		if want, got := e.text[i], text[at+i]; want != got && (want != ' ' || got != '_' && got != '-') {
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

// WordEnd returns the end of the word that starts at an offset. A symbol is a word by itself, and so is
// each character of Chinese, Japanese, Korean and Thai, where spaces do not part a word from its endings.
func WordEnd(text string, start int) int {
	at := start
	for at < len(text) {
		if c := text[at]; c < utf8.RuneSelf {
			if !isASCIIWord[c] {
				return max(at, start+1)
			}
			at++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		if !joinsWords(r) {
			if at == start {
				return at + size
			}
			break
		}
		at += size
	}
	return at
}

var isASCIIWord = func() (table [utf8.RuneSelf]bool) {
	for c := range table {
		table[c] = unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c))
	}
	return table
}()

func joinsWords(r rune) bool {
	const firstUnspacedScript = 0x0E00
	if r < utf8.RuneSelf {
		return isASCIIWord[r]
	}
	return (r < firstUnspacedScript || unicode.Is(unicode.Latin, r)) && (unicode.IsLetter(r) || unicode.IsMark(r))
}

func startsWithWord(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return joinsWords(r)
}

func endsInWord(text string) bool {
	r, _ := utf8.DecodeLastRuneInString(text)
	return joinsWords(r)
}

// SplitName turns an identifier such as getHTTPStatus or read_file into lower-case words.
func SplitName(name string) string {
	words := make([]byte, 0, len(name)+4)
	isUpper := func(i int) bool { return i < len(name) && 'A' <= name[i] && name[i] <= 'Z' }
	isLower := func(i int) bool { return i < len(name) && 'a' <= name[i] && name[i] <= 'z' }
	for i := range len(name) {
		switch c := name[i]; {
		case isUpper(i):
			if i > 0 && (isLower(i-1) || isUpper(i-1) && isLower(i+1)) {
				words = append(words, ' ')
			}
			words = append(words, c+'a'-'A')
		case c >= utf8.RuneSelf || isASCIIWord[c]:
			words = append(words, c)
		case len(words) > 0 && words[len(words)-1] != ' ':
			words = append(words, ' ')
		}
	}
	return strings.TrimSuffix(string(words), " ")
}
