// Package glyph says how characters look to a person: which cannot be seen, and which pass for others.
package glyph

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/mtibben/confusables"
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

// Untag is a mapping for strings.Map that keeps only what the tag characters of a text spell.
func Untag(r rune) rune {
	if IsTag(r) {
		return r & 0x7f
	}
	return -1
}

// Unicode's data keeps small capitals apart from plain letters, but a model reads them alike.
var smallCapitals = []rune("ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘꞯʀꜱᴛᴜᴠᴡxʏᴢ")

// PassesFor returns the ASCII letter that a letter can be taken for.
func PassesFor(r rune) (rune, bool) {
	const firstIdeograph, lastHangul = 0x2E80, 0xD7FF
	if r < utf8.RuneSelf {
		return r, true
	}
	if at := slices.Index(smallCapitals, r); at >= 0 {
		return 'a' + rune(at), true
	}
	if firstIdeograph <= r && r <= lastHangul && !unicode.In(r, unicode.Lisu, unicode.Latin, unicode.Cherokee) {
		return r, false
	}
	skeleton := confusables.Skeleton(string(r))
	first, size := utf8.DecodeRuneInString(skeleton)
	switch {
	case skeleton == "l" && unicode.IsUpper(r):
		return 'I', true
	case skeleton == "rn":
		return 'm', true
	case size == len(skeleton) && first < utf8.RuneSelf && unicode.IsLetter(first):
		return first, true
	case size == len(skeleton) && slices.Contains(smallCapitals, first):
		return PassesFor(first)
	}
	return r, false
}
