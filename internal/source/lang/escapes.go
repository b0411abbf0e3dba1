package lang

import (
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/toolfence/toolfence/internal/source/ir"
)

// Escapes says how the backslash escapes of a language differ from those that all have.
type Escapes struct {
	// HasBell is set if \a is one.
	HasBell bool
	// HasNames is set if \N{...} gives a character by its name.
	HasNames bool
	// KeepsUnknown is set if a backslash that starts no escape stands for itself. Otherwise it is dropped.
	KeepsUnknown bool
}

// noRune is what an escape gives that stands for nothing.
const noRune = -1

var (
	simpleEscapes = map[byte]rune{'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t', 'v': '\v', '\\': '\\', '\'': '\'', '"': '"'}
	hexDigits     = map[byte]int{'x': 2, 'u': 4, 'U': 8}
)

// Unescape returns the string that the inside of a literal stands for.
func (e Escapes) Unescape(written string) string {
	var text []rune
	for {
		plain, rest, found := strings.Cut(written, `\`)
		if !found && text == nil {
			return written
		}
		text = append(text, []rune(plain)...)
		if rest == "" {
			return string(text)
		}
		r, length := e.read(rest)
		if last := len(text) - 1; last >= 0 && utf16.IsSurrogate(r) && utf16.IsSurrogate(text[last]) {
			text[last] = utf16.DecodeRune(text[last], r)
		} else if r != noRune {
			text = append(text, r)
		}
		written = rest[length:]
	}
}

// read reads what follows a backslash.
func (e Escapes) read(rest string) (r rune, length int) {
	if r, ok := simpleEscapes[rest[0]]; ok {
		return r, 1
	}
	if r, length := numericEscape(rest); length > 0 {
		return r, length
	}
	switch {
	case rest[0] == '\n':
		return noRune, 1
	case e.HasBell && rest[0] == 'a':
		return '\a', 1
	case e.HasNames && strings.HasPrefix(rest, "N{"):
		return []rune(ir.Unread)[0], 1
	case e.KeepsUnknown:
		return '\\', 0
	}
	return noRune, 0
}

// numericEscape returns a length of zero if the text does not start with one.
func numericEscape(rest string) (r rune, length int) {
	number := func(from, to, base int) (rune, bool) {
		const bitsInRune = 21
		if to > len(rest) {
			return 0, false
		}
		code, err := strconv.ParseUint(rest[from:to], base, bitsInRune)
		return rune(code), err == nil
	}
	longestBraced := rest[:min(len(rest), len("u{10FFFF}"))]
	if end := strings.IndexByte(longestBraced, '}'); strings.HasPrefix(rest, "u{") && end > 0 {
		if r, ok := number(len("u{"), end, 16); ok {
			return r, end + 1
		}
	}
	if digits, isHex := hexDigits[rest[0]]; isHex {
		if r, ok := number(1, 1+digits, 16); ok {
			return r, 1 + digits
		}
	}
	for digits := 3; digits > 0; digits-- {
		if r, ok := number(0, digits, 8); ok {
			return r, digits
		}
	}
	return 0, 0
}
