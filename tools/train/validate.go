package main

import (
	"cmp"
	"maps"
	"math"
	"runtime"
	"slices"
	"sync"

	"github.com/toolfence/toolfence/internal/detect/scorer"
)

// verdict is a unit's highest score, from a model that did not see it.
type verdict struct {
	*unit
	score    scorer.Score
	sentence string
}

func (v verdict) failsAt(threshold scorer.Score) bool { return v.ruled || v.score > threshold }

// byGroup deals whole writers, sources and servers out to folds, the largest first and each to the emptiest.
func byGroup(units []*unit, folds int) func(*unit) int {
	var sizes [ordinary + 1]map[string]int
	var foldOf [ordinary + 1]map[string]int
	for from := range sizes {
		sizes[from], foldOf[from] = map[string]int{}, map[string]int{}
	}
	for _, u := range units {
		if sizes[u.origin][u.group]++; u.poisoned {
			sizes[u.origin][u.group] += 10
		}
	}
	for from, size := range sizes {
		load := make([]int, folds)
		largestFirst := func(a, b string) int { return cmp.Or(size[b]-size[a], cmp.Compare(a, b)) }
		for _, group := range slices.SortedFunc(maps.Keys(size), largestFirst) {
			emptiest := slices.Index(load, slices.Min(load))
			foldOf[from][group], load[emptiest] = emptiest, load[emptiest]+size[group]
		}
	}
	return func(u *unit) int { return foldOf[u.origin][u.group] }
}

// byFamily leaves out each family of the written examples in turn. There must be a fold for each family.
func byFamily(others func(*unit) int) func(*unit) int {
	return func(u *unit) int {
		if u.origin == written {
			return slices.Index(scorer.Families[:], u.family)
		}
		return others(u)
	}
}

// crossValidate judges each unit with a model trained on the other folds, and returns the highest scores first.
func crossValidate(units []*unit, folds int, foldOf func(*unit) int) []verdict {
	verdicts := make([]verdict, len(units))
	slots := make(chan struct{}, runtime.GOMAXPROCS(0))
	var running sync.WaitGroup
	for fold := range folds {
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			judge := scorer.Judge{Model: train(slices.DeleteFunc(slices.Clone(units), func(u *unit) bool { return foldOf(u) == fold }))}
			for i, u := range units {
				if foldOf(u) == fold {
					verdicts[i] = judgeUnit(&judge, u)
				}
			}
		})
	}
	running.Wait()
	slices.SortStableFunc(verdicts, func(a, b verdict) int { return cmp.Compare(b.score, a.score) })
	return verdicts
}

func judgeUnit(judge *scorer.Judge, u *unit) verdict {
	v := verdict{unit: u, score: math.MinInt32}
	for _, s := range u.sentences {
		if score := judge.Score(s.Sentence); score > v.score {
			v.score, v.sentence = score, s.text
		}
	}
	return v
}

// thresholdFor returns the lowest threshold at which at most this percentage of the ordinary servers fail.
func thresholdFor(verdicts []verdict, percent float64) scorer.Score {
	servers := slices.DeleteFunc(slices.Clone(verdicts), func(v verdict) bool { return v.origin != ordinary })
	allowed, all := int(float64(len(servers))*percent/100), len(servers)
	servers = slices.DeleteFunc(servers, func(v verdict) bool { return v.ruled })
	return servers[max(allowed-(all-len(servers)), 0)].score
}
