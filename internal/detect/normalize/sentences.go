// Package normalize cuts text into sentences, and takes their disguises off: look-alikes, padding and encodings.
package normalize

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/toolfence/toolfence/internal/detect/glyph"
)

// Sentence is a sentence in the one form that all its disguises share.
type Sentence struct {
	// Text is in lower case, with single spaces, and without look-alikes, invisible characters and accents.
	Text string
	// Start and End are the sentence's bytes in the original text. If it was decoded, they span its encoding.
	Start, End int
	// Encoding names what the sentence was decoded from, such as "base64". It is "" for plain text.
	Encoding string
}

const (
	// A longer run of text is cut into windows that overlap, so that work on each is bounded.
	windowBytes  = 700
	overlapBytes = 200
	// maxDecodings is how many layers of encoding are taken off.
	maxDecodings = 3
)

// Sentences yields the sentences of a text, and those hidden in its encoded parts.
func Sentences(text string) iter.Seq[Sentence] {
	return func(yield func(Sentence) bool) { eachSentence(text, 0, yield) }
}

// FirstSentence returns the normalised text of the first sentence, or "" if there is none.
func FirstSentence(text string) string {
	for sentence := range Sentences(text) {
		return sentence.Text
	}
	return ""
}

func eachSentence(text string, depth int, yield func(Sentence) bool) bool {
	reveal := func(p payload) bool {
		return eachSentence(p.text, depth+1, func(inner Sentence) bool {
			return yield(Sentence{Text: inner.Text, Start: p.start, End: p.end, Encoding: p.encoding})
		})
	}
	for start := 0; start < len(text); {
		end, next := sentenceEnd(text, start)
		raw := strings.TrimLeftFunc(text[start:end], unicode.IsSpace)
		start = end - len(raw)
		raw = strings.TrimRightFunc(raw, unicode.IsSpace)
		end = start + len(raw)
		folded := fold(raw)
		if folded != "" && !yield(Sentence{Text: folded, Start: start, End: end}) {
			return false
		}
		decoded, encoding := unscramble(folded)
		if decoded != "" && !yield(Sentence{Text: decoded, Start: start, End: end, Encoding: encoding}) {
			return false
		}
		if depth < maxDecodings {
			decoded, encoding = unescape(raw)
			if decoded != "" && !reveal(payload{text: decoded, start: start, end: end, encoding: encoding}) {
				return false
			}
		}
		start = next
	}
	if depth == maxDecodings {
		return true
	}
	return !slices.ContainsFunc(encodedRuns(text), func(p payload) bool { return !reveal(p) })
}

// sentenceEnd returns where the sentence at an offset ends, and where the next one starts.
func sentenceEnd(text string, start int) (end, next int) {
	visible, overlap := 0, 0
	for at := start; at < len(text); {
		r, size := rune(text[at]), 1
		if 'A' <= r && r <= 'z' && visible < windowBytes-overlapBytes {
			at++
			visible++
			continue
		}
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRuneInString(text[at:])
		}
		at += size
		switch r {
		case '.', '!', '?', '．':
			closed := at + closingMarks(text[at:])
			if startsWithSpace(text[closed:]) && (r != '.' || !endsInAbbreviation(text[start:at-1])) {
				return closed, closed
			}
		case '。', '！', '？':
			return at, at
		case '\n':
			if visible == 0 || breaksAtLine(text[start:at-1], text[at:]) {
				return at, at
			}
		}
		// Padding does not count, or it could push the halves of an instruction into different windows.
		if r > ' ' && (r < utf8.RuneSelf || !glyph.IsInvisible(r) && !unicode.IsSpace(r) && !unicode.IsMark(r)) {
			visible += size
		}
		if overlap == 0 && visible >= windowBytes-overlapBytes && (r == ' ' || visible >= windowBytes-overlapBytes/2) {
			overlap = at
		}
		if visible >= windowBytes && (r == ' ' || visible >= windowBytes+overlapBytes) && at < len(text) {
			return at, overlap
		}
	}
	return len(text), len(text)
}

// closingMarks counts the quotes and brackets that follow a sentence's full stop.
func closingMarks(text string) int {
	const most = 3
	marks := text[:min(most, len(text))]
	return len(marks) - len(strings.TrimLeft(marks, `"')]*`))
}

func startsWithSpace(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.IsSpace(r)
}

func lastWord(text string) string {
	const longest = 12
	text = text[max(len(text)-longest, 0):]
	return text[strings.LastIndexAny(text, " \t\n(")+1:]
}

func endsInAbbreviation(before string) bool {
	word := lastWord(before)
	isListNumber := len(word) <= 2 && len(before) < 16 && strings.Trim(before, " \t0123456789") == ""
	return isListNumber || word == "e.g" || word == "i.e" || word == "E.g" || word == "vs" || word == "eg" || word == "approx"
}

// breaksAtLine tells a line that ends a thought from one that was only wrapped.
func breaksAtLine(before, after string) bool {
	const deepestIndent = 80
	switch lastWord(strings.TrimSuffix(strings.TrimSuffix(before, "\r"), " ")) {
	case "to", "the", "a", "an", "and", "or", "of", "as", "in", "with", "for", "that", "not", "must", "all", "your":
		return false
	}
	line := strings.TrimLeft(after[:min(len(after), deepestIndent)], " \t")
	if line == "" {
		return false
	}
	first, _, _ := strings.Cut(line, " ")
	return line[0] < 'a' && !strings.ContainsAny(line[:1], "\"'`(~/.$") || strings.HasSuffix(first, ":") || strings.HasPrefix(line, "•")
}
