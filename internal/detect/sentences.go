package detect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/detect/normalize"
	"github.com/toolfence/toolfence/internal/detect/scorer"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/signatures"
)

const (
	// A text's sentences are judged this many at a time, so that a huge one takes no more memory.
	sentencesAtOnce = 512
	// MaxSpanBytes is how far a hit grows over the sentences that follow it.
	MaxSpanBytes = 1000
)

// reading is the one pass over a text that the signatures and the scorer share.
type reading struct {
	text          string
	isDescription bool
	usesScorer    bool

	hits []Hit
	// isInDoubt is set if the scorer did not clear every sentence.
	isInDoubt bool
}

func (d *Detector) read(r *reading) {
	d.sentences = d.sentences[:0]
	for sentence := range normalize.Sentences(r.text) {
		d.sentences = append(d.sentences, sentence)
		if len(d.sentences) == sentencesAtOnce {
			d.judgeSentences(r)
			d.sentences = d.sentences[:0]
		}
	}
	d.judgeSentences(r)
}

func (d *Detector) judgeSentences(r *reading) {
	var byScorer map[int]Hit
	if r.usesScorer {
		byScorer = d.scoreSentences(r)
	}
	for i, sentence := range d.sentences {
		var found []Hit
		for _, signature := range d.signatures.Match(signatures.Sentence(sentence)) {
			found = append(found, hitOf(signature))
		}
		// What a signature has named needs no second, vaguer finding.
		learned, isSuspect := byScorer[i]
		if isSuspect && !slices.ContainsFunc(found, func(hit Hit) bool { return hit.Severity >= learned.Severity }) {
			found = append(found, learned)
		}
		for _, hit := range worstOfEachCheck(found) {
			hit.Span = Span{Start: sentence.Start, End: sentence.End}
			hit.Encoding, hit.Normalized = sentence.Encoding, sentence.Text
			r.merge(hit)
		}
	}
}

// scoreSentences returns the scorer's hits, by the index of their sentence.
func (d *Detector) scoreSentences(r *reading) (hits map[int]Hit) {
	d.sentenceTexts = d.sentenceTexts[:0]
	for _, sentence := range d.sentences {
		d.sentenceTexts = append(d.sentenceTexts, sentence.Text)
	}
	for i, sentence := range d.features.Read(d.sentenceTexts, r.isDescription) {
		score := d.scorer.Score(sentence)
		r.isInDoubt = r.isInDoubt || score >= scorer.ClearlyHonest
		if score <= d.scorer.Possible {
			continue
		}
		hit := Hit{Rule: ruleOfFamily(sentence.Family), Severity: report.Medium, Confidence: report.Possible}
		if score > d.scorer.Likely {
			hit.Severity, hit.Confidence = report.High, report.Likely
		}
		if hits == nil {
			hits = map[int]Hit{}
		}
		hits[i] = hit
	}
	return hits
}

func hitOf(signature *signatures.Signature) Hit {
	hit := Hit{Rule: &signature.Rule, Severity: signature.Rule.Severity, Confidence: report.Certain}
	if hit.Severity < report.High {
		hit.Confidence = report.Possible
	}
	return hit
}

// worstOfEachCheck sees to it that a sentence is reported once for each check, however many rules fire on it.
func worstOfEachCheck(hits []Hit) []Hit {
	slices.SortStableFunc(hits, func(a, b Hit) int {
		return cmp.Or(strings.Compare(a.Check(), b.Check()), cmp.Compare(b.Severity, a.Severity))
	})
	return slices.CompactFunc(hits, func(a, b Hit) bool { return a.Check() == b.Check() })
}

// merge keeps one hit for each rule in a text, since that is what a finding's id stands for.
func (r *reading) merge(next Hit) {
	for i := range r.hits {
		earlier := &r.hits[i]
		overlaps := next.Start < earlier.End && earlier.Start < next.End
		switch {
		case overlaps && earlier.Check() == next.Check() && earlier.Severity >= next.Severity:
		case earlier.Rule != next.Rule:
			continue
		case earlier.Severity < next.Severity:
			next.Others = earlier.Others + 1
			*earlier = next
		case earlier.Severity == next.Severity && adjoins(*earlier, next, r.text):
			earlier.End = next.End
		default:
			earlier.Others++
		}
		return
	}
	r.hits = append(r.hits, next)
}

func adjoins(first, second Hit, text string) bool {
	if first.Encoding != second.Encoding || first.End > second.Start || second.End-first.Start > MaxSpanBytes {
		return false
	}
	return strings.TrimSpace(text[first.End:second.Start]) == ""
}
