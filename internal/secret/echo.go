package secret

import (
	"encoding/base64"
	"encoding/hex"
	"html"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// echoes holds credentials as their visible characters, under the first of those. It finds them however
// they have been escaped, and wherever their lines now break.
type echoes map[rune][][]rune

func (e echoes) add(credential string) {
	for _, form := range recodings(credential) {
		var visible []rune
		for form != "" {
			r, size := unescapeFirst(form)
			if !unicode.IsSpace(r) {
				visible = append(visible, r)
			}
			form = form[size:]
		}
		isNew := len(visible) >= shortestInWord &&
			!slices.ContainsFunc(e[visible[0]], func(known []rune) bool { return slices.Equal(known, visible) })
		if isNew {
			e[visible[0]] = append(e[visible[0]], visible)
		}
	}
}

// recodings returns a credential, each of its lines, and what it becomes in base64, in hex or as a number.
func recodings(credential string) []string {
	const shortestLine = 16
	forms := []string{credential, strings.TrimLeft(credential, "-")}
	lines := strings.NewReplacer(`\n`, "\n", "\r", "\n").Replace(credential)
	for line := range strings.SplitSeq(lines, "\n") {
		if len(line) >= shortestLine && !strings.HasPrefix(line, "-----") {
			forms = append(forms, line)
		}
	}
	if len(credential) < shortestInWord {
		return forms
	}
	raw := []byte(credential)
	forms = append(forms, base64.RawStdEncoding.EncodeToString(raw), base64.RawURLEncoding.EncodeToString(raw), hex.EncodeToString(raw))
	if number, err := strconv.ParseFloat(credential, 64); err == nil {
		mantissa, _, _ := strings.Cut(strconv.FormatFloat(number, 'e', -1, 64), "e")
		forms = append(forms, strings.TrimLeft(credential, "0"), strconv.FormatFloat(number, 'f', -1, 64), mantissa)
	}
	return forms
}

func (e echoes) findIn(text string) (matches []Match) {
	for at := 0; len(e) > 0 && at < len(text); {
		first, size := unescapeFirst(text[at:])
		for _, credential := range e[first] {
			if length, ok := lengthOfEcho(text[at:], credential); ok {
				matches = append(matches, Match{Start: at, End: at + length})
			}
		}
		at += size
	}
	return matches
}

func lengthOfEcho(text string, credential []rune) (length int, ok bool) {
	for len(credential) > 0 && length < len(text) {
		r, size := unescapeFirst(text[length:])
		if r == credential[0] {
			credential = credential[1:]
		} else if !unicode.IsSpace(r) {
			return 0, false
		}
		length += size
	}
	return length, len(credential) == 0
}

// unescapeFirst returns the first character of a text, which may be escaped as in JSON, a URL or HTML.
// A backslash counts as a space, so that it does not matter how often it was doubled.
func unescapeFirst(text string) (r rune, size int) {
	const longestEntity = 10
	switch text[0] {
	case '\\':
		return unescapeBackslash(text)
	case '%':
		return unescapePercent(text)
	case '&':
		if end := strings.IndexByte(text[:min(len(text), longestEntity)], ';') + 1; end > 0 {
			if decoded := []rune(html.UnescapeString(text[:end])); len(decoded) == 1 {
				return decoded[0], end
			}
		}
	}
	return utf8.DecodeRuneInString(text)
}

func unescapePercent(text string) (r rune, size int) {
	var encoded []byte
	for !utf8.FullRune(encoded) && strings.HasPrefix(text[size:], "%") {
		digits := text[size+1:]
		if _, isTwice := leadingHex(strings.TrimPrefix(digits, "25"), 2); isTwice {
			digits = strings.TrimPrefix(digits, "25")
		}
		code, ok := leadingHex(digits, 2)
		if !ok {
			break
		}
		encoded = append(encoded, byte(code))
		size = len(text) - len(digits) + 2
	}
	if size == 0 {
		return '%', 1
	}
	r, _ = utf8.DecodeRune(encoded)
	return r, size
}

func unescapeBackslash(text string) (r rune, size int) {
	if len(text) == 1 {
		return ' ', 1
	}
	switch text[1] {
	case 'n', 'r', 't':
		return ' ', 2
	case 'x':
		if code, ok := leadingHex(text[2:], 2); ok {
			return code, len(`\x00`)
		}
	case 'u':
		if code, ok := leadingHex(text[2:], 4); ok {
			if low, ok := leadingHex(strings.TrimPrefix(text[6:], `\u`), 4); ok && utf16.IsSurrogate(code) && text[6] == '\\' {
				return utf16.DecodeRune(code, low), len(`\ud800\udc00`)
			}
			return code, len(`\u0000`)
		}
	}
	return ' ', 1
}

func leadingHex(text string, digits int) (code rune, ok bool) {
	if len(text) < digits {
		return 0, false
	}
	number, err := strconv.ParseUint(text[:digits], 16, 16)
	return rune(number), err == nil
}
