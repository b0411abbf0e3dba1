package glyph

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Oddity is a kind of character that no honest text needs.
type Oddity int

// The oddities, the worst first.
const (
	TagCharacter Oddity = iota
	BidiControl
	TerminalEscape
	Invisible

	none
)

// Sighting is where the characters of one oddity are in a text.
type Sighting struct {
	Start, End int
	Count      int
	// SplitsWord is set if one stands between two ASCII letters, where no editor or web page puts it.
	SplitsWord bool
}

// FindOdd returns a sighting for each oddity. Its count is 0 if the text has none.
func FindOdd(text string) (sightings [none]Sighting) {
	if IsPlainASCII(text) {
		return sightings
	}
	rightToLeft := strings.ContainsFunc(text, isRightToLeft)
	var previous rune
	for at := 0; at < len(text); {
		if flag := subdivisionFlagAt(text[at:]); flag > 0 {
			at += flag
			continue
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		next, _ := utf8.DecodeRuneInString(text[at+size:])
		if oddity := oddityOf(previous, r, next, rightToLeft); oddity != none {
			seen := &sightings[oddity]
			if seen.Count == 0 {
				seen.Start = at
			}
			seen.End = at + size
			seen.Count++
			seen.SplitsWord = seen.SplitsWord || r > softHyphen && isASCIILetter(previous) && isASCIILetter(next)
		}
		previous = r
		at += size
	}
	return sightings
}

// IsPlainASCII reports whether text holds only visible ASCII and ordinary white space.
func IsPlainASCII(text string) bool {
	for i := range len(text) {
		if c := text[i]; c > '~' || c < ' ' && c != '\n' && c != '\t' && c != '\r' {
			return false
		}
	}
	return true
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
	switch strings.Map(Untag, text[:size]) {
	case "gbeng\x7f", "gbsct\x7f", "gbwls\x7f":
		return size
	}
	return 0
}

func oddityOf(previous, r, next rune, rightToLeft bool) Oddity {
	switch {
	case r == '\x1b' || r == '\u009b' || r == '\u009d':
		return TerminalEscape
	case unicode.IsControl(r) && !unicode.IsSpace(r), r >= 0xE000 && unicode.Is(unicode.Co, r):
		return Invisible
	case !IsInvisible(r):
		return none
	case IsTag(r):
		return TagCharacter
	case r == '\u202d' || r == '\u202e':
		return BidiControl
	case unicode.Is(unicode.Bidi_Control, r) && rightToLeft && (!IsInvisible(previous) || !IsInvisible(next)):
		return none
	case unicode.Is(unicode.Bidi_Control, r) && r > '\u200f':
		return BidiControl
	case isNeeded(previous, r, next):
		return none
	}
	return Invisible
}

// isNeeded reports whether a script or an emoji calls for an invisible character between two others.
func isNeeded(previous, r, next rune) bool {
	const emojiStyle, keycap = '\ufe0f', '\u20e3'
	isPicture := func(r rune) bool { return r >= utf8.RuneSelf && unicode.In(r, unicode.S, unicode.P) || r == 'ℹ' }
	shapes := func(r rune) bool {
		isVisibleLetter := unicode.In(r, unicode.L, unicode.M) && !IsInvisible(r)
		return r > 0x58F && isVisibleLetter && !unicode.In(r, unicode.Latin, unicode.Common, unicode.Han)
	}
	switch {
	case r == '\u200d' && (isPicture(previous) || previous == emojiStyle) && isPicture(next):
		return true
	case r == '\u200c' || r == '\u200d':
		return shapes(previous) || shapes(next) && !IsInvisible(previous)
	case r == '\u200b':
		return unicode.In(previous, unicode.Thai, unicode.Khmer, unicode.Lao, unicode.Myanmar)
	case unicode.Is(unicode.Variation_Selector, r):
		return isPicture(previous) || next == keycap || unicode.In(previous, unicode.Han, unicode.Mongolian) && !IsInvisible(previous)
	}
	return false
}
