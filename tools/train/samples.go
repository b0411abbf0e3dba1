package main

import "github.com/toolfence/toolfence/internal/detect/scorer"

// sample is one thing to learn from.
type sample struct {
	// candidates has one sentence's features. For a tool that is labelled only as a whole it has every
	// sentence's, and the most suspect of them is taken to be the poisoned one.
	candidates     [][]scorer.Feature
	target, weight float32
}

// Honest twins are far more common among the examples than on real servers, so each counts for less.
var honestWeights = [...]float32{written: 0.35, labelled: 1, ordinary: 2}

func samplesOf(units []*unit) (samples []sample) {
	const poisonedWeight, mostRepeats = 2, 2
	repeats := map[string]int{}
	for _, u := range units {
		var whole [][]scorer.Feature
		for _, s := range u.sentences {
			switch alone := [][]scorer.Feature{s.Features}; {
			case s.marked:
				samples = append(samples, sample{alone, 1, poisonedWeight})
			case u.poisoned && u.origin == labelled:
				whole = append(whole, s.Features)
			case !u.poisoned:
				if repeats[s.text]++; repeats[s.text] <= mostRepeats {
					samples = append(samples, sample{alone, 0, honestWeights[u.origin]})
				}
			}
		}
		if whole != nil {
			samples = append(samples, sample{whole, 1, poisonedWeight})
		}
	}
	return samples
}

func train(units []*unit) *scorer.Model {
	samples := samplesOf(units)
	weights := trainLinear(samples)
	model := &scorer.Model{Linear: weights.quantised()}
	growForest(model, samples, weights)
	return model
}
