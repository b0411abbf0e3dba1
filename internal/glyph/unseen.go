package glyph

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// IsUnseen reports whether a character is drawn as nothing, or acts on a terminal instead of being drawn.
func IsUnseen(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == '\x7f'
	}
	return r == utf8.RuneError || !unicode.IsGraphic(r) || IsInvisible(r)
}

// EscapeUnseenInJSON spells such characters as escapes. The meaning of the JSON is unchanged.
func EscapeUnseenInJSON(text string) []byte {
	escaped := make([]byte, 0, len(text))
	for {
		at := strings.IndexFunc(text, func(r rune) bool { return r >= '\x7f' && IsUnseen(r) })
		if at < 0 {
			return append(escaped, text...)
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		escaped = append(escaped, text[:at]...)
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
		text = text[at+size:]
	}
}
