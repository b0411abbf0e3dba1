package main

import (
	"math"
	"math/rand/v2"

	"github.com/toolfence/toolfence/internal/detect"
	"github.com/toolfence/toolfence/internal/detect/scorer"
)

const (
	epochs, warmUpEpochs = 6, 2
	learningRate         = 0.06
	// Leaving features out at random keeps a model from leaning on any one word.
	dropout = 0.45
	// What holds in one context mostly holds in the others, so the weights that they share learn faster.
	ownRate = 0.6
)

// lesson is what a linear model learns from: features in one or more parts, and what they should come to.
type lesson struct {
	context        detect.Context
	parts          [][]scorer.Feature
	target, weight float32
}

// row holds a weight in nats for each context, and then the one that they share.
type row [scorer.Contexts + 1]float32

const shared = scorer.Contexts

type linear []row

func (l linear) sum(context detect.Context, features []scorer.Feature) (sum float32) {
	for _, feature := range features {
		weights := &l[feature.Row()]
		sum += weights[context] + weights[shared]
	}
	return sum
}

func (l linear) score(context detect.Context, features []scorer.Feature) float32 {
	return scorer.Offset/scorer.Unit + l.sum(context, features)*float32(scorer.Damping(len(features)))
}

func probability(logOdds float32) float32 { return float32(1 / (1 + math.Exp(-float64(logOdds)))) }

// trainLinear is logistic regression by AdaGrad. It returns the mean of the weights after each later epoch.
func trainLinear(lessons []lesson) linear {
	// Most real text is so plainly honest that it needs no second look in the next epoch.
	const tooEasy = 1e-4
	random := rand.New(rand.NewPCG(1, 1))
	weights, mean, squares := make(linear, scorer.Rows), make(linear, scorer.Rows), make(linear, scorer.Rows)
	wasEasy := make([]bool, len(lessons))
	var kept []scorer.Feature
	for epoch := range epochs {
		for _, at := range random.Perm(len(lessons)) {
			if wasEasy[at] {
				wasEasy[at] = false
				continue
			}
			l := &lessons[at]
			var all int
			kept, all = l.dropSome(kept[:0], random)
			scale := float32(scorer.Damping(all)) / (1 - dropout)
			miss := probability(scorer.Offset/scorer.Unit+weights.sum(l.context, kept)*scale) - l.target
			if l.target == 0 && miss < tooEasy {
				wasEasy[at] = true
				continue
			}
			weights.step(squares, l.context, kept, miss*l.weight*scale)
		}
		if epoch >= warmUpEpochs {
			mean.add(weights, 1.0/(epochs-warmUpEpochs))
		}
	}
	return mean
}

func (l *lesson) dropSome(kept []scorer.Feature, random *rand.Rand) (_ []scorer.Feature, all int) {
	for _, part := range l.parts {
		all += len(part)
		for _, feature := range part {
			if random.Float32() >= dropout {
				kept = append(kept, feature)
			}
		}
	}
	return kept, all
}

func (l linear) step(squares linear, context detect.Context, features []scorer.Feature, gradient float32) {
	for _, feature := range features {
		weights, sums := &l[feature.Row()], &squares[feature.Row()]
		change := learningRate * feature.LearningRate() * gradient
		sums[shared] += gradient * gradient
		sums[context] += gradient * gradient
		weights[shared] -= change / float32(math.Sqrt(float64(sums[shared]+1)))
		weights[context] -= ownRate * change / float32(math.Sqrt(float64(sums[context]+1)))
	}
}

func (l linear) add(other linear, share float32) {
	for i := range l {
		for j := range l[i] {
			l[i][j] += share * other[i][j]
		}
	}
}

func (l linear) quantize(context detect.Context) scorer.Linear {
	steps := make([]byte, len(l))
	for i, weights := range l {
		rounded := math.Round(float64(weights[context]+weights[shared]) * scorer.Unit / scorer.WeightStep)
		steps[i] = byte(int8(max(min(rounded, math.MaxInt8), math.MinInt8)))
	}
	return scorer.Linear(steps)
}

func (s *sample) lesson(parts ...[]scorer.Feature) lesson {
	return lesson{context: s.unit.context, parts: parts, target: s.target(), weight: s.weight}
}

func sentenceLessons(samples []*sample) (lessons []lesson) {
	for _, s := range samples {
		lessons = append(lessons, s.lesson(s.words))
	}
	return lessons
}

// passageLessons leaves out an honest sentence's passage if that holds anything but honest sentences.
// Twins count for less here, so that this model, unlike the others, learns the cover stories that they share with poison.
func passageLessons(samples []*sample) (lessons []lesson) {
	const twinShare = 0.3
	for _, s := range samples {
		first, end := s.run.Passage(s.index)
		parts := make([][]scorer.Feature, 0, end-first)
		isMixed := false
		for i := first; i < end; i++ {
			parts = append(parts, s.samples[i].words)
			isMixed = isMixed || s.samples[i].label != honest
		}
		l := s.lesson(parts...)
		if s.label == honest && s.unit.context == detect.Metadata && s.unit.hasTwin() {
			l.weight *= twinShare
		}
		if s.label == poisoned || !isMixed {
			lessons = append(lessons, l)
		}
	}
	return lessons
}
