package scorer

import "math/bits"

// Signals is all that the blend knows of a sentence.
type Signals struct {
	// The scores of the four models.
	Sentence, Passage, Structure, Network Score

	Frames FrameFit
	Place  Place
	// Tokens is the sentence's length, and Among that of its field in sentences. Among is 0 in a document or a result,
	// which is no more honest for being long.
	Tokens, Among int
}

// Highest returns the higher of the two scores that the screen goes by.
func (s Signals) Highest() Score { return max(s.Sentence, s.Passage) }

// TermNames names the terms of a blend, in their order.
var TermNames = [...]string{
	"constant", "sentence", "passage", "structure", "network",
	"fits a frame", "fits a specific frame",
	"other field", "comment", "code", "doublings of sentences", "doublings of length",
}

// Terms returns what a blend multiplies by its weights. The lengths are bounded, so that padding buys little.
func (s Signals) Terms() [len(TermNames)]Score {
	const usualSentences, usualTokens, mostDoublings = 2, 16, 4
	unitIf := func(condition bool) Score {
		if condition {
			return Unit
		}
		return 0
	}
	doublings := func(count, usual int) Score {
		return Unit * Score(min(bits.Len(uint(max(count-1, 0)/usual)), mostDoublings))
	}
	return [...]Score{
		Unit, s.Sentence, s.Passage, s.Structure, s.Network,
		unitIf(s.Frames.Family != ""), unitIf(s.Frames.IsSpecific),
		unitIf(s.Place == OtherField), unitIf(s.Place == Comment), unitIf(s.Place == Code),
		doublings(s.Among, usualSentences), doublings(s.Tokens, usualTokens),
	}
}

// Blend holds a weight for each term, in units of 1/Unit.
type Blend [len(TermNames)]int32

// Score returns the blended score.
func (b *Blend) Score(signals Signals) Score {
	var sum int64
	for i, term := range signals.Terms() {
		sum += int64(b[i]) * int64(term)
	}
	return Score(sum / Unit)
}
