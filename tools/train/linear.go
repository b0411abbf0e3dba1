package main

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/toolfence/toolfence/internal/detect/scorer"
)

const (
	epochs, warmUpEpochs = 8, 2
	learningRate         = 0.05
	// Leaving features out at random keeps the model from leaning on any one word.
	dropout = 0.3
)

// linear holds a weight in nats for each row.
type linear []float32

func (l linear) sum(features []scorer.Feature) (sum float32) {
	for _, feature := range features {
		sum += l[feature.Row()]
	}
	return sum
}

func (l linear) score(features []scorer.Feature) float32 {
	return scorer.Offset/scorer.Unit + l.sum(features)*float32(scorer.Damping(len(features)))
}

func (l linear) mostSuspect(s sample) []scorer.Feature {
	return slices.MaxFunc(s.candidates, func(a, b []scorer.Feature) int { return cmp.Compare(l.score(a), l.score(b)) })
}

func probability(logOdds float32) float32 { return float32(1 / (1 + math.Exp(-float64(logOdds)))) }

// trainLinear is logistic regression by AdaGrad. It returns the mean of the weights after each later epoch.
func trainLinear(samples []sample) linear {
	random := rand.New(rand.NewPCG(1, 1))
	weights, mean, squares := make(linear, scorer.Rows), make(linear, scorer.Rows), make([]float32, scorer.Rows)
	var kept []scorer.Feature
	for epoch := range epochs {
		for _, at := range random.Perm(len(samples)) {
			s := samples[at]
			if epoch == 0 && len(s.candidates) > 1 {
				continue
			}
			features := weights.mostSuspect(s)
			kept = slices.DeleteFunc(append(kept[:0], features...), func(scorer.Feature) bool { return random.Float32() < dropout })
			scale := float32(scorer.Damping(len(features))) / (1 - dropout)
			gradient := (probability(scorer.Offset/scorer.Unit+weights.sum(kept)*scale) - s.target) * s.weight * scale
			for _, feature := range kept {
				row := feature.Row()
				squares[row] += gradient * gradient
				weights[row] -= learningRate * feature.Pace() * gradient / float32(math.Sqrt(float64(squares[row]+1)))
			}
		}
		for row := 0; epoch >= warmUpEpochs && row < len(mean); row++ {
			mean[row] += weights[row] / (epochs - warmUpEpochs)
		}
	}
	return mean
}

func (l linear) quantised() string {
	steps := make([]byte, len(l))
	for row, weight := range l {
		steps[row] = byte(int8(max(min(math.Round(float64(weight)*scorer.Unit/scorer.WeightStep), math.MaxInt8), math.MinInt8)))
	}
	return string(steps)
}
