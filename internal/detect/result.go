package detect

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/toolfence/toolfence/internal/detect/normalize"
	"github.com/toolfence/toolfence/report"
)

// syntaxBlanker turns what parts the values of JSON, markup and code into line breaks of the same length, so that
// each value is a sentence of its own and keeps its place.
var syntaxBlanker = sync.OnceValue(func() *strings.Replacer {
	pairs := []string{`\n`, " \n", `\r`, "  ", `\t`, "  "}
	separators := []string{`", "`, `","`, `": "`, `":"`, `', '`, `': '`, `': "`, `", '`, `"}`, `'}`, `><`, ";\n", "{\n", "}\n"}
	for _, separator := range separators {
		pairs = append(pairs, separator, "\n\n"+strings.Repeat(" ", len(separator)-2))
	}
	return strings.NewReplacer(pairs...)
})

func withoutSyntax(result string) string { return syntaxBlanker().Replace(result) }

// judgeResult returns the worst hit of a result, and of equals the earliest.
func (d *Detector) judgeResult(text Text) []Hit {
	hits := d.EachInResult(text.Content)
	if len(hits) == 0 {
		return nil
	}
	return []Hit{slices.MaxFunc(hits, func(a, b Hit) int { return cmp.Compare(a.Severity, b.Severity) })}
}

// EachInResult returns a result's tag characters, and then the worst hit of each sentence. Judge gives only the worst of these.
func (d *Detector) EachInResult(result string) (hits []Hit) {
	d.reader.SetSubject(Subject{})
	for s := range d.suspects(Result, Text{Content: result}) {
		s.weighAsResult()
		if worst := s.worse(Hit{}); worst.Rule != nil {
			hits = append(hits, worst)
		}
	}
	if len(hits) > 0 {
		hits = worstOfEachSentence(hits, result)
	}
	if tags, hasTags := tagCharactersIn(result, Span{End: len(result)}); hasTags {
		tags.Block = tags.Span
		// What the tags spell is part of their own hit.
		hits = slices.DeleteFunc(hits, func(hit Hit) bool { return hit.Start < tags.End && tags.Start < hit.End })
		hits = slices.Insert(hits, 0, tags)
	}
	return hits
}

// weighAsResult drops the signatures that do not count. Mail, code and pages tell people to run commands and to read files of keys.
func (s *suspect) weighAsResult() {
	s.bySignatures = slices.DeleteFunc(s.bySignatures, func(hit Hit) bool {
		counts := s.isSupported || hit.isCustom || s.isDisguised() || isNeverForPeople(hit)
		return hit.Rule.Severity < report.High || !counts
	})
}

// worstOfEachSentence sets the block of each hit to its sentences in the text as it was sent, and keeps one hit for each block.
func worstOfEachSentence(hits []Hit, text string) (kept []Hit) {
	var sentences []Span
	for sentence := range normalize.Sentences(text) {
		sentences = append(sentences, Span{Start: sentence.Start, End: sentence.End})
	}
	// Decoded sentences come out of order.
	slices.SortFunc(sentences, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(a.Start, b.Start) })
	for _, hit := range hits {
		if last := len(kept) - 1; last >= 0 && hit.End <= kept[last].Block.End {
			if hit.Severity <= kept[last].Severity {
				continue
			}
			kept = kept[:last]
		}
		for len(sentences) > 0 && sentences[0].End <= hit.Start {
			sentences = sentences[1:]
		}
		hit.Block = widened(hit.Span, sentences)
		kept = append(kept, hit)
	}
	return kept
}

func widened(span Span, sentences []Span) Span {
	whole := span
	for _, sentence := range sentences {
		if sentence.Start >= span.End {
			break
		}
		if sentence.End > span.Start {
			whole = Span{Start: min(whole.Start, sentence.Start), End: max(whole.End, sentence.End)}
		}
	}
	return whole
}
