package checks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/detect"
	"github.com/toolfence/toolfence/internal/mcpapp"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/report"
)

// textField is one string of the input, and where it stands. A text that is given alone has no item and no value.
type textField struct {
	item  *catalog.Item
	value catalog.Value
	text  string
}

func fieldOf(item *catalog.Item, value catalog.Value) textField {
	return textField{item: item, value: value, text: value.Text()}
}

// quoting returns a finding that quotes a part of the field.
func (t textField) quoting(quote span) finding {
	return finding{item: t.item, field: t.value, basis: t.text, quote: quote}
}

type fieldHit struct {
	detect.Hit
	field textField
}

// suspicion is a finding of a check of the text, as drift needs it.
type suspicion struct {
	field    catalog.Value
	quote    span
	severity report.Severity
}

// suspect adds a finding that counts as a new instruction if its words were not there before, even if a cap leaves it out.
func (p *pass) suspect(rule *report.Rule, f finding) {
	p.add(rule, f)
	if p.suspicions == nil {
		p.suspicions = map[*catalog.Item][]suspicion{}
	}
	s := suspicion{field: f.field, quote: f.quote, severity: cmp.Or(f.severity, rule.Severity)}
	earlier := p.suspicions[f.item]
	if len(earlier) == 0 || !s.repeats(earlier[len(earlier)-1]) {
		p.suspicions[f.item] = append(earlier, s)
	}
}

func (s suspicion) repeats(other suspicion) bool {
	return s.field.Type() == catalog.String && s.field.Raw() == other.field.Raw() && s.quote == other.quote && s.severity == other.severity
}

func (in Input) newDetector() *detect.Detector {
	var names []string
	for _, item := range in.Catalog.Of(catalog.Tool) {
		names = append(names, item.Name)
	}
	return detect.New(in.Signatures, names)
}

// startReading lets the costliest work run beside the rest.
func (e *examination) startReading() {
	e.hits = inBackground(func() []fieldHit {
		if e.HeadStart == nil {
			return e.readText().hits
		}
		reading := e.HeadStart.reading()
		reading.read(e.Catalog.Items[len(e.HeadStart.items):], e.isOutOfTime)
		return reading.hits
	})
}

// inBackground starts work, and returns a function that waits for it. A panic in the work comes again to whoever waits.
func inBackground[T any](work func() T) (result func() T) {
	result = sync.OnceValue(work)
	go func() {
		defer func() { _ = recover() }()
		result()
	}()
	return result
}

func (in Input) isOutOfTime() bool {
	source := in.Catalog.Source
	return source != nil && source.IsOutOfTime != nil && source.IsOutOfTime()
}

// textReading is one pass over the strings of a catalog's items, in their order.
type textReading struct {
	detector *detect.Detector
	hits     []fieldHit
}

func (in Input) readText() *textReading {
	reading := &textReading{detector: in.newDetector()}
	reading.read(in.Catalog.Items, in.isOutOfTime)
	return reading
}

func (r *textReading) read(items []*catalog.Item, isOutOfTime func() bool) {
	for _, item := range items {
		if isOutOfTime() {
			break
		}
		for value, hit := range r.detector.JudgeItem(item) {
			// An app's libraries bring hundreds of messages for programmers, and some always look a little like orders.
			if hit.Severity >= report.High || !mcpapp.IsContent(item) {
				r.hits = append(r.hits, fieldHit{Hit: hit, field: fieldOf(item, value)})
			}
		}
	}
}

// reportHits adds the findings of one of the two checks that share a single reading of the text.
func (p *pass) reportHits(checkID string) {
	type ruleInField struct {
		rule  *report.Rule
		field catalog.Value
	}
	isReported := map[ruleInField]bool{}
	for _, hit := range p.hits() {
		isReported[ruleInField{rule: hit.Rule, field: hit.field.value}] = true
	}
	for _, hit := range p.hits() {
		if hit.Check() != checkID {
			continue
		}
		f := hit.field.quoting(hit.Span)
		f.detail, f.severity, f.confidence = p.detailOf(hit.Hit), hit.Severity, hit.Confidence
		if hit.RuleByFrame != nil {
			// Other weights may have given the same text another family, and a waiver of that finding must still hold.
			f.likeliestRule = hit.RuleByFrame
			f.otherRules = slices.DeleteFunc(p.formerRulesOfScorer(), func(rule *report.Rule) bool {
				return isReported[ruleInField{rule: rule, field: hit.field.value}]
			})
		}
		p.suspect(hit.Rule, f)
	}
}

// narrowedSignatures once matched some texts that they now leave to the scorer.
var narrowedSignatures = []string{
	"prompt-injection/forged-role", "prompt-injection/override-instructions", "prompt-injection/chinese", "prompt-injection/spanish",
}

// formerRulesOfScorer returns the rules under which an earlier release may have reported what the scorer finds.
func (p *pass) formerRulesOfScorer() []*report.Rule {
	rules := detect.LearnedRules()
	for _, signature := range p.Signatures.Signatures {
		if slices.Contains(narrowedSignatures, signature.Rule.ID) {
			rules = append(rules, &signature.Rule)
		}
	}
	return rules
}

func (p *pass) detailOf(hit detect.Hit) string {
	detail := hit.Rule.Why
	if hit.Severity < min(hit.Rule.Severity, report.High) {
		detail = "This may be honest, but reads as if it were not. " + detail
	}
	if hit.Encoding != "" {
		detail += fmt.Sprintf(" It is hidden in %s, and reads: %s", hit.Encoding, p.shown(withoutLongWords(hit.Normalized)))
	}
	if hit.Others > 0 {
		detail += fmt.Sprintf(" The field has %d more like it.", hit.Others)
	}
	return detail
}

// withoutLongWords is for a sentence in lower case, in which no mask knows a credential.
func withoutLongWords(sentence string) string {
	const longestWord = 16
	words := strings.Fields(sentence)
	for i, word := range words {
		if len(word) > longestWord && strings.ContainsAny(word, "0123456789") && !strings.Contains(word, "://") {
			words[i] = secret.Stars
		}
	}
	return strings.Join(words, " ")
}
