package ir

import (
	"strconv"
	"strings"
	"unicode/utf16"
)

// Unescape returns the string that the inside of a literal stands for.
func Unescape(written string, language Language) string {
	var text []rune
	for {
		plain, rest, found := strings.Cut(written, `\`)
		if !found && text == nil {
			return written
		}
		if text = append(text, []rune(plain)...); rest == "" {
			return string(text)
		}
		r, length := escaped(rest, language)
		if last := len(text) - 1; last >= 0 && utf16.IsSurrogate(r) && utf16.IsSurrogate(text[last]) {
			text[last] = utf16.DecodeRune(text[last], r)
		} else if r >= 0 {
			text = append(text, r)
		}
		written = rest[length:]
	}
}

// escaped reads what follows a backslash, and returns -1 if it stands for nothing.
func escaped(rest string, language Language) (r rune, length int) {
	number := func(from, to, base int) (rune, bool) {
		code, err := strconv.ParseUint(rest[min(from, len(rest)):min(to, len(rest))], base, 21)
		return rune(code), err == nil && to <= len(rest)
	}
	if at := strings.IndexByte(`abfnrtv\'"`, rest[0]); at > 0 || at == 0 && language == Python {
		return rune("\a\b\f\n\r\t\v\\'\""[at]), 1
	}
	if end := strings.IndexByte(rest[:min(len(rest), len("u{10FFFF}"))], '}'); strings.HasPrefix(rest, "u{") && end > 0 {
		if r, ok := number(2, end, 16); ok {
			return r, end + 1
		}
	}
	if at := strings.IndexByte("xuU", rest[0]); at >= 0 {
		if r, ok := number(1, 1+2<<at, 16); ok {
			return r, 1 + 2<<at
		}
	}
	for digits := 3; digits > 0; digits-- {
		if r, ok := number(0, digits, 8); ok {
			return r, digits
		}
	}
	switch {
	case rest[0] == '\n':
		return -1, 1
	case language == Python && strings.HasPrefix(rest, "N{"):
		return []rune(Unread)[0], 1 // a character by its name
	case language == Python:
		return '\\', 0
	}
	return -1, 0
}
