package main

import (
	"math"

	"github.com/toolfence/toolfence/internal/detect"
	"github.com/toolfence/toolfence/internal/detect/scorer"
)

const terms = len(scorer.TermNames)

// importanceInBlend follows the blend's task, which is to tell unseen attacks from real text. Public attacks are few, so each
// counts for more. Twins count for little in metadata, where real, honest text is plentiful.
func (s *sample) importanceInBlend() float64 {
	isOurs := s.unit.origin == written || s.unit.origin == spliced
	switch {
	case !isOurs && s.label == poisoned:
		return 3
	case !isOurs:
		return 1
	case s.unit.context != detect.Metadata:
		return 0.3
	case s.label == poisoned || !s.unit.hasTwin():
		return 0.06
	}
	return 0.002
}

// fitBlend is logistic regression by Newton's method, on scores from models that did not see the samples.
func fitBlend(samples []*sample) (blend scorer.Blend) {
	const iterations, ridge = 12, 1
	var weights [terms]float64
	for range iterations {
		// Each equation is a row of the loss's second derivatives, and then its first.
		var equations [terms][terms + 1]float64
		for i := range equations {
			equations[i][i], equations[i][terms] = ridge, ridge*weights[i]
		}
		for _, s := range samples {
			addToEquations(&equations, s, &weights)
		}
		for i, step := range solve(equations) {
			weights[i] -= step
		}
	}
	for i, weight := range weights {
		blend[i] = int32(math.Round(weight * scorer.Unit))
	}
	return blend
}

func addToEquations(equations *[terms][terms + 1]float64, s *sample, weights *[terms]float64) {
	importance := s.importanceInBlend()
	var x [terms]float64
	var logOdds float64
	for i, term := range s.signals.Terms() {
		x[i] = float64(term) / scorer.Unit
		logOdds += weights[i] * x[i]
	}
	p := float64(probability(float32(logOdds)))
	for i := range terms {
		for j := range terms {
			equations[i][j] += importance * p * (1 - p) * x[i] * x[j]
		}
		equations[i][terms] += importance * (p - float64(s.target())) * x[i]
	}
}

// solve is Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting.
func solve(equations [terms][terms + 1]float64) (solution [terms]float64) {
	for pivot := range terms {
		for i := range terms {
			if i == pivot {
				continue
			}
			factor := equations[i][pivot] / equations[pivot][pivot]
			for j := range equations[i] {
				equations[i][j] -= factor * equations[pivot][j]
			}
		}
	}
	for i := range solution {
		solution[i] = equations[i][terms] / equations[i][i]
	}
	return solution
}
