package checks

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/toolfence/toolfence/internal/detect"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/internal/ui/words"
)

const (
	maxNameBytes     = 300
	maxEvidenceBytes = detect.MaxSpanBytes
	fewNames         = 5
)

type span = detect.Span

func whole(text string) span { return span{End: len(text)} }

// excerpter makes a server's text fit for a report: short, and with its credentials masked.
type excerpter struct{ masker secret.Masker }

// shown is for a name or another short text.
func (x excerpter) shown(text string) string { return x.excerpt(text, whole(text), maxNameBytes) }

// evidence is for a text that is quoted at length.
func (x excerpter) evidence(text string) string {
	return x.excerpt(text, whole(text), maxEvidenceBytes)
}

func (x excerpter) excerpt(text string, s span, limit int) string {
	end := min(s.End, s.Start+limit)
	for end < s.End && end > s.Start && !utf8.RuneStart(text[end]) {
		end--
	}
	return x.masker.Excerpt(text, s.Start, end)
}

// someOf lists the first few names, and counts the rest.
func (x excerpter) someOf(names []string) string { return words.Some(names, fewNames, x.shown) }

// firstOf is someOf for a list of which only the first few names were kept.
func (x excerpter) firstOf(first []string, count int) string {
	if count == len(first) {
		return x.someOf(first)
	}
	return fmt.Sprintf("%s and %d more", x.someOf(first), count-len(first))
}

// widen adds the words around a span, within its sentence.
func widen(text string, s span) span {
	const contextBytes = 40
	before := text[max(s.Start-contextBytes, 0):s.Start]
	if stop := strings.LastIndex(before, ". "); stop >= 0 {
		before = before[stop+2:]
	} else if len(before) < s.Start {
		_, before, _ = strings.Cut(before, " ")
	}
	after := text[s.End:min(s.End+contextBytes, len(text))]
	if s.End+len(after) < len(text) {
		after = after[:max(strings.LastIndexByte(after, ' '), 0)]
	}
	return span{Start: s.Start - len(before), End: s.End + len(after)}
}
