package checks

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/detect/scorer"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/signatures"
)

// A field's sentences are judged this many at a time, so that a huge one takes no more memory.
const sentencesAtOnce = 512

// textReader makes the one pass over a catalog's text that the signatures and the scorer share.
type textReader struct {
	signatures *signatures.Scanner
	features   *scorer.Reader
	judge      scorer.Judge
	usesScorer bool

	harmless     map[string]bool
	highestScore scorer.Score
	sentences    []signatures.Sentence
	texts        []string
	// byScorer holds the scorer's finding on each of the sentences, if it has one.
	byScorer []passage
}

func (p *pass) newTextReader() *textReader {
	var names []string
	for _, item := range p.Catalog.Of(catalog.Tool) {
		names = append(names, item.Name)
	}
	return &textReader{signatures: p.Signatures.NewScanner(), features: scorer.NewReader(names), judge: scorer.Judge{Model: scorer.Embedded()}, usesScorer: true, harmless: map[string]bool{}}
}

// startReading lets the costliest work run beside the rest. A panic in it comes again to whoever asks for passages.
func (p *pass) startReading() {
	p.passages = sync.OnceValue(p.readText)
	go func() {
		defer func() { _ = recover() }()
		p.passages()
	}()
}

// readText uses nothing of the pass but its Input.
func (p *pass) readText() (passages []passage) {
	r := p.newTextReader()
	for _, item := range p.Catalog.Items {
		r.begin(item)
		description := item.Value.Get("description")
		for field := range item.Strings() {
			for _, found := range r.readNew(field.Text(), field == description) {
				found.item, found.field = item, field
				passages = append(passages, found)
			}
		}
	}
	return passages
}

func (r *textReader) begin(item *catalog.Item) {
	var parameters []string
	for name := range item.Value.Get("inputSchema").Get("properties").Members() {
		parameters = append(parameters, name)
	}
	description := item.Description()
	if item.Kind != catalog.Tool {
		description = cmp.Or(description, item.Value.Text())
	}
	r.features.Begin(item.Name, firstSentence(description), parameters)
}

func firstSentence(text string) string {
	for sentence := range signatures.Sentences(text) {
		return sentence.Text
	}
	return ""
}

// readNew spares reading again what was plainly harmless. Most of a catalog's strings are repeats: keys,
// type names, and parameters that many tools share.
func (r *textReader) readNew(text string, isDescription bool) []passage {
	const mostRemembered = 1 << 16
	if isDescription {
		return r.readField(text, true)
	}
	if r.harmless[text] {
		return nil
	}
	r.highestScore = math.MinInt32
	passages := r.readField(text, false)
	if len(passages) == 0 && r.highestScore < scorer.ClearlyHonest && len(r.harmless) < mostRemembered {
		r.harmless[text] = true
	}
	return passages
}

func (r *textReader) readField(text string, isDescription bool) (passages []passage) {
	r.sentences = r.sentences[:0]
	for sentence := range signatures.Sentences(text) {
		if r.sentences = append(r.sentences, sentence); len(r.sentences) == sentencesAtOnce {
			passages, r.sentences = r.judgeSentences(passages, text, isDescription), r.sentences[:0]
		}
	}
	return r.judgeSentences(passages, text, isDescription)
}

func (r *textReader) judgeSentences(passages []passage, text string, isDescription bool) []passage {
	r.texts, r.byScorer = r.texts[:0], r.byScorer[:0]
	for _, sentence := range r.sentences {
		r.texts, r.byScorer = append(r.texts, sentence.Text), append(r.byScorer, passage{})
	}
	if !r.usesScorer {
		r.texts = r.texts[:0]
	}
	for i, reading := range r.features.Read(r.texts, isDescription) {
		score := r.judge.Score(reading)
		if r.highestScore = max(r.highestScore, score); score > r.judge.Likely {
			r.byScorer[i] = passage{rule: ruleOfFamily(reading.Family), severity: report.High, confidence: report.Likely}
		} else if score > r.judge.Possible {
			r.byScorer[i] = passage{rule: ruleOfFamily(reading.Family), severity: report.Medium, confidence: report.Possible}
		}
	}
	for i, sentence := range r.sentences {
		var found []passage
		for _, signature := range r.signatures.Match(sentence) {
			found = append(found, bySignature(signature))
		}
		// What a signature has named needs no second, vaguer finding.
		if learned := r.byScorer[i]; learned.rule != nil && !slices.ContainsFunc(found, func(f passage) bool { return f.severity >= learned.severity }) {
			found = append(found, learned)
		}
		for _, next := range worstOfEachCheck(found) {
			next.sentence = sentence
			passages = merge(passages, next, text)
		}
	}
	return passages
}

func bySignature(signature *signatures.Signature) passage {
	found := passage{rule: &signature.Rule, severity: signature.Rule.Severity, confidence: report.Certain}
	if found.severity < report.High {
		found.confidence = report.Possible
	}
	return found
}

// worstOfEachCheck sees to it that a sentence is reported once for each check, however many rules fire on it.
func worstOfEachCheck(found []passage) []passage {
	slices.SortStableFunc(found, func(a, b passage) int {
		return cmp.Or(strings.Compare(a.check(), b.check()), cmp.Compare(b.severity, a.severity))
	})
	return slices.CompactFunc(found, func(a, b passage) bool { return a.check() == b.check() })
}
