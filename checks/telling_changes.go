package checks

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/detect/cue"
	"github.com/toolfence/toolfence/internal/detect/normalize"
	"github.com/toolfence/toolfence/internal/detect/phrase"
)

// weight is how much a reviewer needs to see a part of a change.
type weight int

const (
	ordinary weight = iota
	telling
	flagged
)

// passage is a part of a text that is more than ordinary.
type passage struct {
	span
	weight weight
}

// weigher finds the parts of one difference that make it risky, so that no padding can push them out of view.
type weigher struct {
	*pass
	difference baseline.Difference
	old        oldText
	orders     *phrase.Scanner
	// quotes holds what the text checks newly flag, by field.
	quotes map[catalog.Value][]span
}

func (p *pass) weigherOf(d baseline.Difference) weigher {
	w := weigher{pass: p, difference: d, orders: cue.NewOrderScanner(), quotes: map[catalog.Value][]span{}}
	if !isTooLargeToWeigh(d.Before) {
		w.old = readOldText(d.Before, w.orders)
	}
	for _, c := range textChecks {
		for _, s := range p.passOf(c).suspicions[d.After] {
			if p.isNew(s, w.old) {
				w.quotes[s.field] = append(w.quotes[s.field], s.quote)
			}
		}
	}
	return w
}

// worstFirst sorts the fields by weight, and keeps the order of those that weigh the same.
func (w weigher) worstFirst(fields []baseline.FieldChange) {
	if len(fields) < 2 {
		return
	}
	weights := map[baseline.FieldChange]weight{}
	for _, field := range fields {
		weights[field] = w.weighField(field)
	}
	slices.SortStableFunc(fields, func(a, b baseline.FieldChange) int { return cmp.Compare(weights[b], weights[a]) })
}

func (w weigher) weighField(field baseline.FieldChange) weight {
	result := ordinary
	for value := range field.After.Walk() {
		if len(w.quotes[value]) > 0 {
			return flagged
		}
		if result == ordinary && w.old.newsIn(w.masker.Mask(value.Text()), w.orders) != (newText{}) {
			result = telling
		}
	}
	if result == telling || w.flagsCamelCase(field.After, w.old) || isTooLargeToWeigh(field.Before) || isTooLargeToWeigh(field.After) {
		return telling
	}
	keys := keysTo(field.After, w.difference.After.Value)
	if !field.After.Exists() {
		keys = keysTo(field.Before, w.difference.Before)
	}
	before, after := alone(field.Before, keys), alone(field.After, keys)
	isAnnotation := slices.Contains(keys, "annotations") && cmp.Or(field.After, field.Before).Type() != catalog.String
	if isAnnotation || removesSafeguard(before, after) || widensPath(before, after) || w.reachOf(after)&^w.reachOf(before) != 0 {
		return telling
	}
	return ordinary
}

// keysTo returns the keys above a value, innermost first. Of a deep one it keeps those that give it its meaning.
func keysTo(value, root catalog.Value) (keys []string) {
	const mostKeys, longestKey = 6, 100
	for ; value.Exists() && value != root; value = value.Parent() {
		key := value.Key()
		keys = append(keys[:min(len(keys), mostKeys)], key[:min(len(key), longestKey)])
	}
	return keys
}

// alone returns a definition that holds nothing but this value, so that the rules for definitions can judge one field.
func alone(value catalog.Value, keys []string) catalog.Value {
	text := value.Raw()
	for _, key := range keys {
		if text == "" {
			text = "{}"
		} else {
			text = "{" + jsonString(key) + ":" + text + "}"
		}
	}
	return definitionOf(text)
}

func jsonString(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // Invalid UTF-8 is replaced.
	return string(quoted)
}

func definitionOf(text string) catalog.Value {
	definition, _ := catalog.Parse([]byte(text)) // What does not parse is absent, and weighs nothing.
	return definition
}

// lostPassages finds the sentences of a masked text that held the tool back, and that the new text lacks.
func lostPassages(before, after string) []passage {
	return changedSentences(before, after, func(sentence string) bool {
		settings := statedSettings{}
		settings.read(sentence, "")
		for _, t := range settings {
			if t.safe > 0 {
				return true
			}
		}
		return removesSafeguard(definitionOf(jsonString(sentence)), definitionOf(`""`))
	})
}

// gainedPassages finds what is risky among the new sentences of a masked text, which is that of the field.
func (w weigher) gainedPassages(field catalog.Value, before, after string) (passages []passage) {
	text := field.Text()
	quotes := w.quotes[field]
	for _, quote := range quotes[:min(len(quotes), mostEdits)] {
		if text != "" {
			// A mask moves what follows it.
			start := len(w.masker.Mask(text[:quote.Start]))
			passages = append(passages, passage{span: span{Start: start, End: start + quote.End - quote.Start}, weight: flagged})
		}
	}
	nothing, earlier := definitionOf(`""`), statedSettings{}
	earlier.read(before, "")
	return append(passages, changedSentences(after, before, func(sentence string) bool {
		settings, definition := statedSettings{}, definitionOf(jsonString(sentence))
		settings.read(sentence, "")
		for subject, now := range settings {
			if now.dangers > 0 || now.unsafe > 0 && earlier[subject].safe > 0 {
				return true
			}
		}
		return w.old.newsIn(sentence, w.orders) != newText{} || w.flagsCamelCase(definition, w.old) || widensPath(nothing, definition)
	})...)
}

// changedSentences returns the first sentences that the other text lacks and that tell.
func changedSentences(text, other string, tells func(sentence string) bool) (passages []passage) {
	seen := map[string]bool{}
	for sentence := range normalize.Sentences(other) {
		seen[sentence.Text] = true
	}
	for sentence := range normalize.Sentences(text) {
		if !seen[sentence.Text] && len(passages) < mostEdits && tells(text[sentence.Start:sentence.End]) {
			passages = append(passages, passage{span: span{Start: sentence.Start, End: sentence.End}, weight: telling})
		}
		seen[sentence.Text] = true
	}
	return passages
}

// worstWithin returns the heaviest passage that touches the stretch at an offset, with its place in that stretch.
func worstWithin(passages []passage, at, length int) (worst passage) {
	for _, p := range passages {
		if p.weight > worst.weight && p.Start < at+length && at < p.End {
			worst = passage{span: span{Start: max(p.Start-at, 0), End: min(p.End-at, length)}, weight: p.weight}
		}
	}
	return worst
}
