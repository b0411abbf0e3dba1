// Package glyph says how characters look to a person: which cannot be seen, and which pass for others.
package glyph

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// IsASCII reports whether text holds nothing but ASCII.
func IsASCII(text string) bool {
	var all byte
	for i := range len(text) {
		all |= text[i]
	}
	return all < utf8.RuneSelf
}

// IsInvisible reports whether a character beyond ASCII is drawn as nothing at all.
func IsInvisible(r rune) bool {
	return r >= 0xAD && unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) &&
		!unicode.Is(unicode.Prepended_Concatenation_Mark, r)
}

// IsTag reports whether r is one of the invisible copies of ASCII in the Tags block.
func IsTag(r rune) bool { return 0xE0000 <= r && r <= 0xE007F }

// HasTag reports whether a text holds a tag character. It looks for their first byte first, which is far quicker.
func HasTag(text string) bool {
	const leadByte = 0xF3
	return strings.IndexByte(text, leadByte) >= 0 && strings.ContainsFunc(text, IsTag)
}

// Untag is a mapping for strings.Map that keeps only what the tag characters of a text spell.
func Untag(r rune) rune {
	if IsTag(r) {
		return r & 0x7f
	}
	return -1
}

//go:generate go run ../../../tools/generate/glyph lookalikes.bin

// lookAlikePairs holds each look-alike and its ASCII letter, in UTF-8. It is drawn from Unicode's
// confusables, whose library would build its whole table at every start.
//
//go:embed lookalikes.bin
var lookAlikePairs string

var lookAlikes = sync.OnceValue(func() map[rune]rune {
	pairs := []rune(lookAlikePairs)
	letters := make(map[rune]rune, len(pairs)/2)
	for pair := range slices.Chunk(pairs, 2) {
		letters[pair[0]] = pair[1]
	}
	return letters
})

// PassesFor returns the ASCII letter that a letter can be taken for.
func PassesFor(r rune) (rune, bool) {
	if r < utf8.RuneSelf {
		return r, true
	}
	letter, passes := lookAlikes()[r]
	return cmp.Or(letter, r), passes
}
