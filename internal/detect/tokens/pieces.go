package tokens

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// class is a set of the character classes that o200k_base splits text by.
type class uint8

const (
	upper class = 1 << iota
	lower
	letter
	digit
	space
	newline
	symbol
)

var asciiClasses = func() (classes [utf8.RuneSelf]class) {
	for r := range classes {
		classes[r] = classOf(rune(r))
	}
	return classes
}()

func classOf(r rune) class {
	switch {
	case r == '\r' || r == '\n':
		return space | newline
	case unicode.IsSpace(r):
		return space
	case unicode.IsLower(r):
		return letter | lower
	case unicode.IsUpper(r) || unicode.IsTitle(r):
		return letter | upper
	case unicode.IsLetter(r):
		return letter | upper | lower
	case unicode.IsMark(r):
		return symbol | upper | lower
	case unicode.IsNumber(r):
		return digit
	}
	return symbol
}

func classAt(text string, at int) (c class, size int) {
	if at >= len(text) {
		return 0, 0
	}
	if text[at] < utf8.RuneSelf {
		return asciiClasses[text[at]], 1
	}
	r, size := utf8.DecodeRuneInString(text[at:])
	return classOf(r), size
}

// run skips characters of a class. It also returns the end of the last one that is in the class marked.
func run(text string, at int, of, marked class) (end, lastMarked int) {
	for {
		c, size := classAt(text, at)
		if c&of == 0 {
			return at, lastMarked
		}
		at += size
		if c&marked != 0 {
			lastMarked = at
		}
	}
}

// pieceEnd returns the length of the first piece of text: a word, up to three digits, symbols or space.
func pieceEnd(text string) int {
	first, size := classAt(text, 0)
	if first&(letter|digit|newline) == 0 {
		if end := wordEnd(text, size); end > size {
			return end
		}
	}
	if end := wordEnd(text, 0); end > 0 {
		return end
	}
	if first&digit != 0 {
		return digitsEnd(text)
	}
	start := 0
	if text[0] == ' ' {
		start = 1
	}
	if end, _ := run(text, start, symbol, 0); end > start {
		return len(text) - len(strings.TrimLeft(text[end:], "\r\n/"))
	}
	return spaceEnd(text)
}

func wordEnd(text string, start int) int {
	capitals, lastCaseless := run(text, start, upper, lower)
	end, _ := run(text, capitals, lower, 0)
	if end == capitals && lastCaseless > 0 {
		end = lastCaseless
	}
	if end == start || end == len(text) || text[end] != '\'' {
		return end
	}
	for _, suffix := range [...]string{"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"} {
		if len(text)-end >= len(suffix) && strings.EqualFold(text[end:end+len(suffix)], suffix) {
			return end + len(suffix)
		}
	}
	return end
}

func digitsEnd(text string) int {
	end := 0
	for range 3 {
		if c, size := classAt(text, end); c&digit != 0 {
			end += size
		}
	}
	return end
}

// spaceEnd leaves the last space of a run to the word that follows it.
func spaceEnd(text string) int {
	end, lastNewline := run(text, 0, space, newline)
	if lastNewline > 0 {
		return lastNewline
	}
	if _, size := utf8.DecodeLastRuneInString(text[:end]); end < len(text) && end > size {
		return end - size
	}
	return end
}
