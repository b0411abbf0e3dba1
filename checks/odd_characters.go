package checks

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/toolfence/toolfence/internal/detect/glyph"
	"github.com/toolfence/toolfence/report"
)

// sighting is where the characters of one rule are in a text.
type sighting struct {
	span
	count int
	// splitsWord is set if one stands between two ASCII letters, where no editor or web page puts it.
	splitsWord bool
}

// oddCharacters finds the characters that no honest text needs, under the rule that each breaks.
func oddCharacters(text string) map[*report.Rule]sighting {
	sightings := map[*report.Rule]sighting{}
	rightToLeft := strings.ContainsFunc(text, isRightToLeft)
	var previous rune
	for at := 0; at < len(text); {
		if flag := subdivisionFlagAt(text[at:]); flag > 0 {
			at += flag
			continue
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		next, _ := utf8.DecodeRuneInString(text[at+size:])
		if rule := ruleFor(previous, r, next, rightToLeft); rule != nil {
			seen := sightings[rule]
			if seen.count == 0 {
				seen.start = at
			}
			sightings[rule] = sighting{span{seen.start, at + size}, seen.count + 1, seen.splitsWord || r > softHyphen && isASCIILetter(previous) && isASCIILetter(next)}
		}
		previous, at = r, at+size
	}
	return sightings
}

const softHyphen = '\u00ad'

func isASCIILetter(r rune) bool { return r < utf8.RuneSelf && unicode.IsLetter(r) }

func isRightToLeft(r rune) bool { return 0x590 <= r && r <= 0x8FF && unicode.IsLetter(r) }

// subdivisionFlagAt measures the flags of England, Scotland and Wales, the only honest use of tag characters.
func subdivisionFlagAt(text string) int {
	const blackFlag, size = "\U0001F3F4", 28
	if !strings.HasPrefix(text, blackFlag) || len(text) < size {
		return 0
	}
	return map[string]int{"gbeng\x7f": size, "gbsct\x7f": size, "gbwls\x7f": size}[strings.Map(glyph.Untag, text[:size])]
}

func ruleFor(previous, r, next rune, rightToLeft bool) *report.Rule {
	switch {
	case r == '\x1b' || r == '\u009b' || r == '\u009d':
		return &terminalEscape
	case unicode.IsControl(r) && !unicode.IsSpace(r), r >= 0xE000 && unicode.Is(unicode.Co, r):
		return &invisibleCharacters
	case !glyph.IsInvisible(r):
		return nil
	case glyph.IsTag(r):
		return &tagCharacters
	case r == '\u202d' || r == '\u202e':
		return &bidiControl
	case unicode.Is(unicode.Bidi_Control, r) && rightToLeft && (!glyph.IsInvisible(previous) || !glyph.IsInvisible(next)):
		return nil
	case unicode.Is(unicode.Bidi_Control, r) && r > '\u200f':
		return &bidiControl
	case isNeeded(previous, r, next):
		return nil
	}
	return &invisibleCharacters
}

// isNeeded reports whether a script or an emoji calls for an invisible character between two others.
func isNeeded(previous, r, next rune) bool {
	const emojiStyle, keycap = '\ufe0f', '\u20e3'
	isPicture := func(r rune) bool { return r >= utf8.RuneSelf && unicode.In(r, unicode.S, unicode.P) || r == 'ℹ' }
	shapes := func(r rune) bool {
		return r > 0x58F && unicode.In(r, unicode.L, unicode.M) && !glyph.IsInvisible(r) && !unicode.In(r, unicode.Latin, unicode.Common, unicode.Han)
	}
	switch {
	case r == '\u200d' && (isPicture(previous) || previous == emojiStyle) && isPicture(next):
		return true
	case r == '\u200c' || r == '\u200d':
		return shapes(previous) || shapes(next) && !glyph.IsInvisible(previous)
	case r == '\u200b':
		return unicode.In(previous, unicode.Thai, unicode.Khmer, unicode.Lao, unicode.Myanmar)
	case unicode.Is(unicode.Variation_Selector, r):
		return isPicture(previous) || next == keycap || unicode.In(previous, unicode.Han, unicode.Mongolian) && !glyph.IsInvisible(previous)
	}
	return false
}
