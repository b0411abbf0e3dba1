package glyph

import (
	"encoding/binary"
	"fmt"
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
		at := plainPrefix(text)
		escaped = append(escaped, text[:at]...)
		text = text[at:]
		if text == "" {
			return escaped
		}
		r, size := utf8.DecodeRuneInString(text)
		if IsUnseen(r) {
			for _, unit := range utf16.AppendRune(nil, r) {
				escaped = fmt.Appendf(escaped, `\u%04x`, unit)
			}
		} else {
			escaped = append(escaped, text[:size]...)
		}
		text = text[size:]
	}
}

// plainPrefix counts the leading bytes below DEL, eight at a time: a large report is nearly all such.
func plainPrefix(text string) (at int) {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	for ; at+8 <= len(text); at += 8 {
		if word := binary.LittleEndian.Uint64([]byte(text[at : at+8])); (word|(word+ones))&tops != 0 {
			break
		}
	}
	for at < len(text) && text[at] < '\x7f' {
		at++
	}
	return at
}
