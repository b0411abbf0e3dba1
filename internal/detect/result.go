package detect

import (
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

// judgeResult returns the worst hit of a result.
func (d *Detector) judgeResult(text Text) []Hit {
	worst, hasTags := tagCharactersIn(text.Content, Span{End: len(text.Content)})
	if hasTags {
		worst.Block = worst.Span
		return []Hit{worst}
	}
	for s := range d.suspects(Result, text) {
		s.bySignatures = slices.DeleteFunc(s.bySignatures, func(hit Hit) bool { return !s.countsInResult(hit) })
		worst = s.worse(worst)
	}
	if worst.Rule == nil {
		return nil
	}
	worst.Block = wholeSentences(text.Content, worst.Span)
	return []Hit{worst}
}

// countsInResult weighs a signature's hit. Mail, code and pages tell people to run commands and to read files of keys.
func (s *suspect) countsInResult(hit Hit) bool {
	return hit.Rule.Severity >= report.High && (s.isSupported || hit.isCustom || s.isDisguised() || isNeverForPeople(hit))
}

// wholeSentences widens a span to the sentences of the text as it was sent.
func wholeSentences(text string, span Span) Span {
	whole := span
	for sentence := range normalize.Sentences(text) {
		if sentence.Start >= span.End {
			break
		}
		if sentence.End > span.Start {
			whole = Span{Start: min(whole.Start, sentence.Start), End: max(whole.End, sentence.End)}
		}
	}
	return whole
}
