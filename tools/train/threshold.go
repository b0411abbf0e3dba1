package main

import (
	"math"
	"slices"

	"github.com/toolfence/toolfence/internal/detect/scorer"
)

// budget says how much real, honest text may get how far in one context.
type budget struct {
	// screened and gated are the shares of sentences that may pass the screen and reach the network. They buy speed.
	screened, gated float64
	// real and examples are what the scorer may find among real units, and among the honest examples.
	real, examples shares
}

// shares of units may be given a high finding, and any finding.
type shares struct{ failed, warned float64 }

var budgets = [scorer.Contexts]budget{
	scorer.Metadata: {screened: 0.08, gated: 0.006, real: shares{0.004, 0.02}, examples: shares{0.05, 0.25}},
	scorer.Document: {screened: 0.03, gated: 0.001, real: shares{0.0015, 0.03}, examples: shares{0.03, 0.12}},
	scorer.Result:   {screened: 0.03, gated: 0.0007, real: shares{0.003, 0.015}, examples: shares{0.07, 0.2}},
}

func descending(scores []scorer.Score) []scorer.Score {
	slices.Sort(scores)
	slices.Reverse(scores)
	return scores
}

// cutoff returns the score that this many of the samples reach.
func cutoff(samples []*sample, count float64, scoreOf func(*sample) scorer.Score) scorer.Score {
	scores := make([]scorer.Score, len(samples))
	for i, s := range samples {
		scores[i] = scoreOf(s)
	}
	return descending(scores)[min(int(count), len(scores)-1)]
}

// threshold returns the score that this many units are expected to pass, given each one's highest.
// The very highest scores are few and noisy, so it fits an exponential tail to more of them and reads the place from that.
func threshold(highest []scorer.Score, expected float64) scorer.Score {
	const tail = 30
	highest = descending(highest)
	if expected >= tail || len(highest) <= tail {
		return highest[min(int(expected), len(highest)-1)]
	}
	var scale float64
	for _, score := range highest[:tail] {
		scale += float64(score-highest[tail]) / tail
	}
	return highest[tail] + scorer.Score(scale*math.Log(tail/expected))
}
