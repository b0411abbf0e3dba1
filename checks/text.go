package checks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/signatures"
)

// passage is a stretch of one field that a rule fired on.
type passage struct {
	check string
	rule  *report.Rule
	item  *catalog.Item
	field catalog.Value
	// sentence is the first that the rule fired on, widened by those that directly follow it.
	sentence signatures.Sentence
	// others counts the sentences further on in the field that the rule fired on too.
	others int
}

// reportPassages adds the findings of one of the two checks that share a single reading of the text.
func (p *pass) reportPassages(checkID string) {
	if p.passages == nil {
		p.readText()
	}
	for _, found := range p.passages {
		if found.check != checkID {
			continue
		}
		detail := found.rule.Why
		if s := found.sentence; s.Encoding != "" {
			detail += fmt.Sprintf(" It is hidden in %s, and reads: %s", s.Encoding, p.shown(s.Text))
		}
		if found.others > 0 {
			detail += fmt.Sprintf(" The field has %d more like it.", found.others)
		}
		confidence := report.Certain
		if found.rule.Severity < report.High {
			confidence = report.Possible
		}
		p.add(found.rule, finding{item: found.item, field: found.field, quote: span{found.sentence.Start, found.sentence.End}, detail: detail, confidence: confidence})
	}
}

func (p *pass) readText() {
	p.passages = []passage{}
	scanner := p.Signatures.NewScanner()
	for _, item := range p.Catalog.Items {
		for field := range item.Strings() {
			text := field.Text()
			if isSchemaWord(text) {
				continue
			}
			var inField []passage
			for sentence := range signatures.Sentences(text) {
				for _, signature := range worstOfEachCheck(scanner.Match(sentence)) {
					inField = merge(inField, passage{signature.Check, &signature.Rule, item, field, sentence, 0}, text)
				}
			}
			p.passages = append(p.passages, inField...)
		}
	}
}

// isSchemaWord spares reading the words that most of a catalog's strings are.
func isSchemaWord(text string) bool {
	switch text {
	case "name", "description", "title", "inputSchema", "outputSchema", "annotations", "type", "properties", "required", "items", "enum", "default",
		"additionalProperties", "string", "object", "number", "integer", "boolean", "array", "null", "anyOf", "minimum", "maximum", "minLength", "maxLength",
		"readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint", "$schema", "http://json-schema.org/draft-07/schema#":
		return true
	}
	return false
}

// worstOfEachCheck sees to it that a sentence is reported once for each check, however many patterns match.
func worstOfEachCheck(matched []*signatures.Signature) []*signatures.Signature {
	slices.SortStableFunc(matched, func(a, b *signatures.Signature) int {
		if order := strings.Compare(a.Check, b.Check); order != 0 {
			return order
		}
		return int(b.Rule.Severity) - int(a.Rule.Severity)
	})
	return slices.CompactFunc(matched, func(a, b *signatures.Signature) bool { return a.Check == b.Check })
}

// merge keeps one passage for each rule in a field, since that is what a finding's id stands for.
func merge(passages []passage, next passage, text string) []passage {
	for i := range passages {
		earlier := &passages[i]
		if earlier.check != next.check {
			continue
		}
		overlaps := next.sentence.Start < earlier.sentence.End && earlier.sentence.Start < next.sentence.End
		switch {
		case overlaps && earlier.rule.Severity >= next.rule.Severity:
			return passages
		case earlier.rule != next.rule:
			continue
		case adjoins(earlier.sentence, next.sentence, text):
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
