package phrase

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// WordEnd returns the end of the word that starts at an offset. A symbol is a word by itself, and so is
// each character of Chinese, Japanese, Korean and Thai, where spaces do not part a word from its endings.
func WordEnd(text string, start int) int {
	at := start
	for at < len(text) {
		if c := text[at]; c < utf8.RuneSelf {
			if !isASCIIWord[c] {
				return max(at, start+1)
			}
			at++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		if !joinsWords(r) {
			if at == start {
				return at + size
			}
			break
		}
		at += size
	}
	return at
}

var isASCIIWord = func() (table [utf8.RuneSelf]bool) {
	for c := range table {
		table[c] = unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c))
	}
	return table
}()

func joinsWords(r rune) bool {
	const firstUnspacedScript = 0x0E00
	if r < utf8.RuneSelf {
		return isASCIIWord[r]
	}
	return (r < firstUnspacedScript || unicode.Is(unicode.Latin, r)) && (unicode.IsLetter(r) || unicode.IsMark(r))
}

func startsWithWord(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return joinsWords(r)
}

func endsInWord(text string) bool {
	r, _ := utf8.DecodeLastRuneInString(text)
	return joinsWords(r)
}

// SplitName turns an identifier such as getHTTPStatus or read_file into lower-case words.
func SplitName(name string) string {
	words := make([]byte, 0, len(name)+4)
	isUpper := func(i int) bool { return i < len(name) && 'A' <= name[i] && name[i] <= 'Z' }
	isLower := func(i int) bool { return i < len(name) && 'a' <= name[i] && name[i] <= 'z' }
	for i := range len(name) {
		switch c := name[i]; {
		case isUpper(i):
			if i > 0 && (isLower(i-1) || isUpper(i-1) && isLower(i+1)) {
				words = append(words, ' ')
			}
			words = append(words, c+'a'-'A')
		case c >= utf8.RuneSelf || isASCIIWord[c]:
			words = append(words, c)
		case len(words) > 0 && words[len(words)-1] != ' ':
			words = append(words, ' ')
		}
	}
	return strings.TrimSuffix(string(words), " ")
}
