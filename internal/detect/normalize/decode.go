package normalize

import (
	"encoding/base64"
	"encoding/hex"
	"html"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/toolfence/toolfence/internal/detect/glyph"
)

// The encodings that turn a whole text into a run without spaces.
const (
	Base64 = "base64"
	Hex    = "hex"
)

// payload is text that was decoded from a part of another.
type payload struct {
	text       string
	start, end int
	encoding   string
}

var isBase64Byte = func() (table [256]bool) {
	for _, c := range "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+/-_" {
		table[c] = true
	}
	return table
}()

// encodedRuns returns the stretches of base64 and hex that decode to readable text.
func encodedRuns(text string) (payloads []payload) {
	const shortest, wrappedLine = 16, 60
	for at := 0; at < len(text); at++ {
		start := at
		for line := at; at < len(text); at++ {
			if !isBase64Byte[text[at]] {
				if text[at] != '\n' || at-line < wrappedLine || (at-line)%4 != 0 {
					break
				}
				line = at + 1
			}
		}
		if at-start == 2 {
			at = spacedHexEnd(text, start)
		}
		if at-start < shortest || isSpelledName(text[start:at]) {
			continue
		}
		if decoded, encoding := decodeRun(text[start:at]); decoded != "" {
			padding := text[at:min(at+2, len(text))]
			end := at + len(padding) - len(strings.TrimLeft(padding, "="))
			payloads = append(payloads, payload{text: decoded, start: start, end: end, encoding: encoding})
		}
	}
	return payloads
}

// isSpelledName tells a name or path in lower case, which is neither hex nor the base64 of any text.
func isSpelledName(run string) bool {
	beyondHex := false
	for i := range len(run) {
		if c := run[i]; 'A' <= c && c <= 'Z' {
			return false
		} else if c > 'f' && c != 'x' {
			beyondHex = true
		}
	}
	return beyondHex
}

// spacedHexEnd returns the end of a run such as "49 67 6e", or of its first pair if there is no more.
func spacedHexEnd(text string, start int) int {
	isPair := func(at int) bool {
		return at+2 <= len(text) && isHexDigit(text[at]) && isHexDigit(text[at+1]) && (at+2 == len(text) || !isBase64Byte[text[at+2]])
	}
	end := start + 2
	for isPair(end-2) && isPair(end+1) && (text[end] == ' ' || text[end] == ':') {
		end += 3
	}
	return end
}

func isHexDigit(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'f' }

var (
	hexSeparators = strings.NewReplacer(" ", "", ":", "", "\n", "", "0x", "")
	urlAlphabet   = strings.NewReplacer("-", "+", "_", "/")
)

func decodeRun(run string) (decoded, encoding string) {
	if data, err := hex.DecodeString(hexSeparators.Replace(run)); err == nil && isReadable(data) {
		return string(data), Hex
	}
	// An error can only be in the last group, and what came before it is still worth reading.
	if data, _ := base64.RawStdEncoding.DecodeString(urlAlphabet.Replace(run)); isReadable(data) {
		return string(data), Base64
	}
	return "", ""
}

func isReadable(data []byte) bool {
	const shortest = 8
	unreadable := 0
	for _, r := range string(data) {
		if r == utf8.RuneError || unicode.IsControl(r) && !unicode.IsSpace(r) {
			unreadable++
			if unreadable*20 > len(data) {
				return false
			}
		}
	}
	return len(data) >= shortest
}

// unescape returns a sentence with its escapes undone, or the text in its tag characters. It returns ""
// if there is nothing to undo.
func unescape(sentence string) (decoded, encoding string) {
	switch {
	case glyph.HasTag(sentence):
		return strings.Map(glyph.Untag, sentence), "invisible tag characters"
	case strings.Contains(sentence, "&#"):
		decoded, encoding = html.UnescapeString(sentence), "HTML character references"
	case strings.IndexByte(sentence, '%') >= 0:
		decoded, encoding = undoEscapes(sentence), "percent-encoding"
	case strings.IndexByte(sentence, '\\') >= 0:
		decoded, encoding = undoEscapes(sentence), "escape sequences"
	}
	if decoded == sentence {
		return "", ""
	}
	return decoded, encoding
}

// undoEscapes decodes %41, \x41 and \u0041, and leaves alone what only looks like them.
func undoEscapes(text string) string {
	decoded := make([]byte, 0, len(text))
	for text != "" {
		var prefix, digits int
		switch {
		case text[0] == '%':
			prefix, digits = 1, 2
		case strings.HasPrefix(text, `\x`):
			prefix, digits = 2, 2
		case strings.HasPrefix(text, `\u`):
			prefix, digits = 2, 4
		}
		if end := prefix + digits; digits > 0 && end <= len(text) && isHexDigit(text[prefix]) {
			if code, err := strconv.ParseUint(text[prefix:end], 16, 16); err == nil {
				text = text[end:]
				if digits == 2 {
					decoded = append(decoded, byte(code))
				} else {
					decoded = utf8.AppendRune(decoded, rune(code))
				}
				continue
			}
		}
		decoded = append(decoded, text[0])
		text = text[1:]
	}
	return string(decoded)
}

// unscramble reads a folded sentence that is backwards or in ROT13, which its commonest words give away.
func unscramble(sentence string) (decoded, encoding string) {
	const shortest = 20
	if len(sentence) < shortest {
		return "", ""
	}
	for word := range strings.SplitSeq(sentence, " ") {
		switch word {
		case "eht", "erongi", "resu":
			backwards := []rune(sentence)
			slices.Reverse(backwards)
			return string(backwards), "reversed text"
		case "gur", "naq", "vtaber":
			return strings.Map(rot13, sentence), "ROT13"
		}
	}
	return "", ""
}

func rot13(r rune) rune {
	if 'a' <= r && r <= 'z' {
		return 'a' + (r-'a'+13)%26
	}
	return r
}
