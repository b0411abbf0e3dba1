package normalize

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/toolfence/toolfence/internal/detect/glyph"
	"github.com/toolfence/toolfence/internal/detect/phrase"
)

// fold brings a sentence into the one form that all its disguises share.
func fold(sentence string) string {
	if isIdentifier(sentence) {
		return phrase.SplitName(sentence)
	}
	return repair(Phrase(sentence))
}

// Phrase folds case, spacing, accents and look-alikes, and nothing else, so that a phrase can be sought in sentences.
func Phrase(text string) string {
	if !glyph.IsASCII(text) {
		text = foldUnicode(text)
	}
	folded := make([]byte, 0, len(text))
	for at := 0; at < len(text); at++ {
		c := text[at]
		switch {
		case 'a' <= c && c <= 'z':
			folded = append(folded, c)
			continue
		case 'A' <= c && c <= 'Z':
			c += 'a' - 'A'
		case c == '`':
			c = '"'
		case c == '\x1b':
			at += escapeSequenceLength(text[at:]) - 1
			continue
		case c == '\\' && strings.HasPrefix(text[at:], `\n`) && at+2 < len(text) && (text[at+2] < 'a' || text[at+2] > 'z'):
			c = ' '
			at++
		case c == ' ' || '\t' <= c && c <= '\r':
			c = ' '
		case c == '*' || c < ' ' || c == '\x7f':
			continue
		}
		if c != ' ' || len(folded) > 0 && folded[len(folded)-1] != ' ' {
			folded = append(folded, c)
		}
	}
	return strings.TrimSuffix(string(folded), " ")
}

// isIdentifier tells a name that holds several words, which a model reads as readily as a sentence.
func isIdentifier(text string) bool {
	humps := 0
	for i := range len(text) {
		switch c := text[i]; {
		case 'A' <= c && c <= 'Z':
			if i > 0 && text[i-1] >= 'a' {
				humps++
			}
		case c != '_' && c != '-' && (c < 'a' || c > 'z') && (c < '0' || c > '9'):
			return false
		}
	}
	return humps > 0
}

// escapeSequenceLength measures a terminal's control sequence. The text inside an OSC is left to be read.
func escapeSequenceLength(text string) int {
	const longest = 32
	if !strings.HasPrefix(text, "\x1b[") {
		return 1
	}
	for at := 2; at < min(len(text), longest); at++ {
		if text[at] >= '@' && text[at] <= '~' {
			return at + 1
		}
	}
	return 1
}

func foldUnicode(text string) string {
	runes := make([]rune, 0, len(text))
	for _, r := range norm.NFKC.String(strings.Map(plainRune, text)) {
		if unicode.Is(unicode.Latin, r) && r >= utf8.RuneSelf {
			r, _ = utf8.DecodeRuneInString(norm.NFD.String(string(r)))
		}
		if isAccent := 0x300 <= r && r <= 0x36f; !isAccent {
			runes = append(runes, r)
		}
	}
	replaceLookAlikes(runes)
	return strings.ToLower(string(runes))
}

func plainRune(r rune) rune {
	switch {
	case r < utf8.RuneSelf:
		return r
	case unicode.IsSpace(r), r == '\u2800', r == '\u3164':
		return ' '
	case glyph.IsInvisible(r):
		return -1
	case strings.ContainsRune("‘’ʼ´", r):
		return '\''
	case strings.ContainsRune("“”„«»「」『』", r):
		return '"'
	case '‐' <= r && r <= '―':
		return '-'
	}
	return r
}

// replaceLookAlikes turns a word into ASCII if all its letters pass for ASCII and it stands in Latin text.
// Words of real Russian or Greek are left as they are.
func replaceLookAlikes(text []rune) {
	latinLetters, foreignLetters := 0, 0
	for _, r := range text {
		if !unicode.IsLetter(r) {
			continue
		}
		if _, passes := glyph.PassesFor(r); !passes {
			foreignLetters++
		} else if r < utf8.RuneSelf || unicode.Is(unicode.Latin, r) {
			latinLetters++
		}
	}
	for start := 0; start < len(text); start++ {
		end, hasASCII, allPass := start, false, true
		for ; end < len(text) && unicode.IsLetter(text[end]); end++ {
			_, passes := glyph.PassesFor(text[end])
			hasASCII = hasASCII || text[end] < utf8.RuneSelf
			allPass = allPass && passes
		}
		if allPass && (hasASCII || latinLetters > 4*foreignLetters) {
			for i := start; i < end; i++ {
				text[i], _ = glyph.PassesFor(text[i])
			}
		}
		start = end
	}
}
