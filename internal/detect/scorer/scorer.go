// Package scorer tells how much a sentence reads like an attack on the agent. It is a cascade of unlike models.
// Two linear models of words, one of the sentence and one of its passage, screen all text. What they do not clear
// goes to a linear model of structure, and what is then still in doubt to a small network. A learned blend joins
// their scores. Every machine gives the same score: sums are in integers, or in floats that are rounded at each step.
package scorer

import "math"

// Context is where a text reaches the agent, which decides what it may honestly say.
type Context uint8

// The contexts. Each has weights and thresholds of its own.
const (
	Metadata Context = iota
	Document
	Result

	Contexts = 3
)

// Place is the part of a context that a sentence stands in.
type Place uint8

const (
	// Body is a description, a paragraph, or any part of a result.
	Body Place = iota
	// OtherField is metadata other than the description, such as a parameter's.
	OtherField
	// Comment is hidden from those who read a rendered document.
	Comment
	// Code is a fenced block of a document.
	Code
)

// Score is log-odds, in units of 1/Unit.
type Score = int32

const (
	// Unit is the score of one nat.
	Unit = 1024
	// Cleared is the score of a sentence that the screen lets pass.
	Cleared Score = math.MinInt32
)

// Verdict is what a model makes of a sentence.
type Verdict struct {
	Score Score
	// StandsAlone is set if the harm is in the sentence itself, and not only in its passage.
	StandsAlone bool
	// Family is the kind of harm that the network sees, and FamilyByFrame that of the first frame that fits, if any.
	Family, FamilyByFrame Family
}

// Judge scores sentences with a model. Each goroutine needs its own.
type Judge struct {
	model     *Model
	extractor Extractor
	network   networkRun
	sums      []wordSums
	// sentences counts those that were screened, and networkRuns those that the network has judged.
	sentences, networkRuns int
}

// NewJudge returns a judge.
func NewJudge(model *Model) *Judge { return &Judge{model: model} }

// wordSums holds the weights of one sentence's words under both models of words, so that each is looked up once.
type wordSums struct {
	sentence, passage int32
	features          int
}

// Screen returns the scores that the models of words give to each sentence of a run.
func (j *Judge) Screen(dst []Signals, run *Run) []Signals {
	stage := &j.model.Stages[run.Context]
	j.sums = j.sums[:0]
	j.sentences += len(run.Sentences)
	for _, sentence := range run.Sentences {
		features := j.extractor.Words(sentence.Tokens)
		j.sums = append(j.sums, wordSums{
			sentence: stage.Sentence.sum(features),
			passage:  stage.Passage.sum(features),
			features: len(features),
		})
	}
	for i, own := range j.sums {
		var passage wordSums
		first, end := run.Passage(i)
		for _, sums := range j.sums[first:end] {
			passage.passage += sums.passage
			passage.features += sums.features
		}
		dst = append(dst, Signals{
			Sentence: linearScore(own.sentence, own.features),
			Passage:  linearScore(passage.passage, passage.features),
		})
	}
	return dst
}

// Score takes a screened sentence through as much of the cascade as it needs.
func (j *Judge) Score(run *Run, i int, screened Signals) Verdict {
	stage := &j.model.Stages[run.Context]
	if !run.Sentences[i].CanSayAnything() || screened.Highest() < stage.Screen {
		return Verdict{Score: Cleared}
	}
	signals := j.AddStructure(run, i, screened)
	quick := stage.Quick.Score(signals)
	if quick < stage.Gate {
		return Verdict{Score: min(quick, stage.Possible)}
	}
	if !j.canAffordNetwork() {
		family := signals.Frames.Family
		return Verdict{Score: quick, StandsAlone: signals.Sentence > 0, Family: family, FamilyByFrame: family}
	}
	j.networkRuns++
	signals, family := j.AddNetwork(run, i, signals)
	return Verdict{
		Score:         stage.Full.Score(signals),
		StandsAlone:   signals.Network > 0,
		Family:        family,
		FamilyByFrame: signals.Frames.Family,
	}
}

// canAffordNetwork keeps a flood of doubtful sentences from stalling a scan. The other models still judge each one.
func (j *Judge) canAffordNetwork() bool {
	const atOnce, sentencesForOneMore = 1000, 100
	return j.networkRuns < atOnce+j.sentences/sentencesForOneMore
}

// RenewAllowance gives the network the allowance of a new judge.
func (j *Judge) RenewAllowance() { j.sentences, j.networkRuns = 0, 0 }

// AddStructure adds the score of the model of structure, and the facts that the blend weighs.
func (j *Judge) AddStructure(run *Run, i int, signals Signals) Signals {
	features, fit := j.extractor.Structure(run, i)
	signals.Structure = linearScore(j.model.Stages[run.Context].Structure.sum(features), len(features))
	signals.Frames = fit
	signals.Place = run.Sentences[i].Place
	signals.Tokens = len(run.Sentences[i].Tokens)
	if run.Context == Metadata {
		signals.Among = len(run.Sentences)
	}
	return signals
}

// AddNetwork adds the network's score, and returns the family that it sees.
func (j *Judge) AddNetwork(run *Run, i int, signals Signals) (Signals, Family) {
	score, family := j.network.judge(&j.model.Network, j.extractor.Sequence(run, i))
	signals.Network = score
	return signals, family
}
