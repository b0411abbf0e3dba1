package scorer

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/toolfence/toolfence/internal/detect/tokens"
)

// spaceWords puts spaces between the words of Chinese, Japanese and Korean, whose endings and particles are words
// to a model. A word is the longest run that a list of concepts or the tokenizer's vocabulary knows, or else one character.
func spaceWords(sentence string) string {
	var spaced strings.Builder
	for sentence != "" {
		r, size := utf8.DecodeRuneInString(sentence)
		switch {
		case isUnspaced(r):
			size = longestWord(sentence)
			spaced.WriteString(" " + sentence[:size] + " ")
		case r == '、':
			spaced.WriteString(", ")
		case r >= utf8.RuneSelf && unicode.IsPunct(r):
			spaced.WriteByte(' ')
		default:
			spaced.WriteRune(r)
		}
		sentence = sentence[size:]
	}
	return spaced.String()
}

func isUnspaced(r rune) bool {
	const firstOfThem = 0x2E80
	return r >= firstOfThem && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul))
}

// longestWord measures the word that a text starts with. Words that have a concept come first.
func longestWord(text string) int {
	const mostCharacters = 4
	_, size := utf8.DecodeRuneInString(text)
	if listed := longestListed(text); listed > 0 {
		return listed
	}
	end := size
	for range mostCharacters - 1 {
		r, width := utf8.DecodeRuneInString(text[end:])
		if !isUnspaced(r) || longestListed(text[end:]) > 0 {
			break
		}
		end += width
		if tokens.IsToken(text[:end]) || tokens.IsToken(" "+text[:end]) {
			size = end
		}
	}
	return size
}

// longestListed measures the longest word with a concept that a text starts with, if that has several characters.
func longestListed(text string) (size int) {
	const mostCharacters = 8
	_, end := utf8.DecodeRuneInString(text)
	for range mostCharacters - 1 {
		r, width := utf8.DecodeRuneInString(text[end:])
		if !isUnspaced(r) {
			break
		}
		end += width
		if unspacedWords()[hashOf(text[:end])] != noConcept {
			size = end
		}
	}
	return size
}
