package checks

import (
	"fmt"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/signatures"
)

// passage is a stretch of one field that a rule fired on.
type passage struct {
	rule       *report.Rule
	severity   report.Severity
	confidence report.Confidence
	item       *catalog.Item
	field      catalog.Value
	// sentence is the worst that the rule fired on, widened by its like that directly follow it.
	sentence signatures.Sentence
	// others counts the other sentences in the field that the rule fired on.
	others int
}

func (found *passage) check() string {
	id, _, _ := strings.Cut(found.rule.ID, "/")
	return id
}

// reportPassages adds the findings of one of the two checks that share a single reading of the text.
func (p *pass) reportPassages(checkID string) {
	for _, found := range p.passages() {
		if found.check() != checkID {
			continue
		}
		detail := found.rule.Why
		if found.severity < found.rule.Severity {
			detail = "This may be honest, but reads as if it were not. " + detail
		}
		if s := found.sentence; s.Encoding != "" {
			detail += fmt.Sprintf(" It is hidden in %s, and reads: %s", s.Encoding, p.decodedText(s))
		}
		if found.others > 0 {
			detail += fmt.Sprintf(" The field has %d more like it.", found.others)
		}
		p.add(found.rule, finding{
			item: found.item, field: found.field, quote: span{found.sentence.Start, found.sentence.End},
			detail: detail, severity: found.severity, confidence: found.confidence,
		})
	}
}

// decodedText leaves out long words: the sentence is in lower case, in which no mask knows a credential.
func (p *pass) decodedText(s signatures.Sentence) string {
	const longestWord = 16
	words := strings.Fields(s.Text)
	for i, word := range words {
		if len(word) > longestWord && strings.ContainsAny(word, "0123456789") && !strings.Contains(word, "://") {
			words[i] = secret.Stars
		}
	}
	return p.shown(strings.Join(words, " "))
}

// merge keeps one passage for each rule in a field, since that is what a finding's id stands for.
func merge(passages []passage, next passage, text string) []passage {
	for i := range passages {
		earlier := &passages[i]
		overlaps := next.sentence.Start < earlier.sentence.End && earlier.sentence.Start < next.sentence.End
		switch {
		case overlaps && earlier.check() == next.check() && earlier.severity >= next.severity:
		case earlier.rule != next.rule:
			continue
		case earlier.severity < next.severity:
			next.others = earlier.others + 1
			*earlier = next
		case earlier.severity == next.severity && adjoins(earlier.sentence, next.sentence, text):
			earlier.sentence.End = next.sentence.End
		default:
			earlier.others++
		}
		return passages
	}
	return append(passages, next)
}

func adjoins(first, second signatures.Sentence, text string) bool {
	return first.Encoding == second.Encoding && first.End <= second.Start && second.End-first.Start <= maxEvidenceBytes &&
		strings.TrimSpace(text[first.End:second.Start]) == ""
}
