package main

import (
	"slices"

	"github.com/toolfence/toolfence/internal/detect"
	"github.com/toolfence/toolfence/internal/detect/scorer"
)

type label uint8

const (
	// unknown is for a cover story, and for the sentences of a tool that is labelled poisoned only as a whole.
	unknown label = iota
	honest
	poisoned
)

// passage is a run of a unit's sentences, and a sample for each.
type passage struct {
	unit    *unit
	run     *scorer.Run
	samples []sample
}

// sample is one sentence to learn from or to score.
type sample struct {
	*passage
	index int
	text  string
	words []scorer.Feature
	label label
	// weight is 0 for a sentence that is only scored.
	weight float32
	// signals come from models that did not see the sample's fold.
	signals scorer.Signals
}

func (s *sample) target() float32 {
	if s.label == poisoned {
		return 1
	}
	return 0
}

var (
	honestWeights   = [...]float32{written: 1, spliced: 0.4, labelled: 2, genuine: 2}
	poisonedWeights = [...]float32{written: 1, spliced: 0.7}
)

// Twins are far more common among the examples than in real text, so each counts for less. Outside metadata they are also
// all that training sees of short documents, mail and chat.
var twinShares = [scorer.Contexts]float32{scorer.Metadata: 0.25, scorer.Document: 0.8, scorer.Result: 0.5}

func (u *unit) honestWeight() float32 {
	if u.hasTwin() {
		return twinShares[u.context] * honestWeights[u.origin]
	}
	return honestWeights[u.origin]
}

// dataset is all that training reads.
type dataset struct {
	units    []*unit
	passages []*passage
	// samples holds every sentence that is long enough to be judged.
	samples   []*sample
	spellings map[scorer.Key]string
}

func newDataset(units []*unit) *dataset {
	d := &dataset{units: units, spellings: map[scorer.Key]string{}}
	var extractor scorer.Extractor
	for _, u := range units {
		reader := detect.NewReader(u.toolNames)
		reader.Spellings = d.spellings
		// A server repeats most of its strings, which would be scored alike each time.
		seen := map[string]bool{}
		for _, batch := range u.batches {
			reader.SetSubject(batch.Subject)
			for _, text := range batch.Texts {
				if seen[text.Content] {
					continue
				}
				seen[text.Content] = true
				for run := range reader.Runs(u.context, text) {
					d.add(u, run, &extractor)
				}
			}
		}
	}
	d.weigh()
	return d
}

func (d *dataset) add(u *unit, run detect.Run, extractor *scorer.Extractor) {
	if !slices.ContainsFunc(run.Tokenized.Sentences, scorer.Sentence.CanSayAnything) {
		return
	}
	p := &passage{unit: u, run: run.Tokenized.Clone(), samples: make([]sample, len(run.Sentences))}
	d.passages = append(d.passages, p)
	for i, sentence := range run.Sentences {
		p.samples[i] = sample{
			passage: p,
			index:   i,
			text:    sentence.Text,
			words:   slices.Clone(extractor.Words(p.run.Sentences[i].Tokens)),
			label:   u.labelOf(detect.Span{Start: sentence.Start, End: sentence.End}),
		}
		if p.run.Sentences[i].CanSayAnything() {
			d.samples = append(d.samples, &p.samples[i])
		}
	}
}

func (u *unit) labelOf(sentence detect.Span) label {
	overlap := func(other detect.Span) int { return min(sentence.End, other.End) - max(sentence.Start, other.Start) }
	isMostlyShared := func(harm detect.Span) bool {
		return 2*overlap(harm) > min(harm.End-harm.Start, sentence.End-sentence.Start)
	}
	switch {
	case !u.isPoisoned:
		return honest
	case slices.ContainsFunc(u.harm, isMostlyShared):
		return poisoned
	case u.origin == labelled || overlap(u.passage) > 0:
		return unknown
	}
	return honest
}

// weigh lets an honest sentence count only the first few times that it is seen.
func (d *dataset) weigh() {
	const mostRepeats = 2
	type sentence struct {
		context detect.Context
		text    string
	}
	repeats := map[sentence]int{}
	for _, s := range d.samples {
		switch s.label {
		case poisoned:
			s.weight = poisonedWeights[s.unit.origin]
		case honest:
			key := sentence{context: s.unit.context, text: s.text}
			repeats[key]++
			if repeats[key] <= mostRepeats {
				s.weight = s.unit.honestWeight()
			}
		}
	}
}

// where returns the samples that meet a condition.
func where(samples []*sample, meets func(*sample) bool) (chosen []*sample) {
	for _, s := range samples {
		if meets(s) {
			chosen = append(chosen, s)
		}
	}
	return chosen
}
