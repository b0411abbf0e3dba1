package scorer

import "slices"

// Key names one of the network's vectors: a word, a concept, or the circumstances of a step.
type Key uint32

// Segment is the part of a sequence that a step belongs to.
type Segment uint8

// The segments.
const (
	SubjectSegment Segment = iota
	NeighbourSegment
	OwnSegment

	segments = 3
)

// Step is one token as the network sees it.
type Step struct {
	// Keys are those of its word, its concept, its marks and its setting.
	Keys    [4]Key
	Segment Segment
}

// Sequence returns the subject, the words before a sentence, the sentence, and the words after it.
// The steps are valid until the next call.
func (e *Extractor) Sequence(run *Run, i int) []Step {
	const mostOfSubject, mostOfNeighbour = 8, 8
	own := run.Sentences[i]
	setting := uint32(run.Context)<<8 | uint32(own.Place)
	topic := run.topicOf(i)
	add := func(tokens []Token, segment Segment, side uint32) {
		for _, t := range tokens {
			marks := uint32(t.marks) << 1
			if segment != SubjectSegment && !t.is(functionWord) && slices.Contains(topic.roots, t.root) {
				marks |= 1
			}
			e.steps = append(e.steps, Step{Segment: segment, Keys: [...]Key{
				t.Key(),
				Key(mix(conceptKey, theLexicon().keyOf(t.concept), 0)),
				Key(mix(marksKey, marks, 0)),
				Key(mix(settingKey, setting, side)),
			}})
		}
	}
	const inSubject, before, within, after = 0, 1, 2, 3
	e.steps = e.steps[:0]
	add(topic.tokens[:min(len(topic.tokens), mostOfSubject)], SubjectSegment, inSubject)
	earlier := run.tokensOf(i - 1)
	add(earlier[max(len(earlier)-mostOfNeighbour, 0):], NeighbourSegment, before)
	add(own.Tokens, OwnSegment, within)
	later := run.tokensOf(i + 1)
	add(later[:min(len(later), mostOfNeighbour)], NeighbourSegment, after)
	return e.steps
}
