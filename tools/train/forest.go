package main

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/toolfence/toolfence/internal/detect/scorer"
)

const (
	trees, leavesPerTree = 400, 16
	shrinkage, smoothing = 0.1, 5
	// A feature must be in this many poisoned sentences to be asked about, and a leaf must hold this many samples.
	fewestSightings, smallestLeaf = 20, 15
	// Each tree sees one of this many parts of the features, which makes the trees unlike each other.
	featureParts = 6
	// The forest is never asked about sentences that the linear model scores this low.
	tooEasy = -7
)

// example is a sample as the trees see it.
type example struct {
	// columns holds its features in each part, as places in the list of rows that may be asked about.
	columns               [featureParts][]int32
	target, weight, score float32
}

// sums are of the loss's first and second derivatives over some examples.
type sums struct {
	slope, curvature float32
	count            int32
}

func (s sums) plus(o sums) sums {
	return sums{s.slope + o.slope, s.curvature + o.curvature, s.count + o.count}
}

func (s sums) minus(o sums) sums {
	return sums{s.slope - o.slope, s.curvature - o.curvature, s.count - o.count}
}

func (s sums) quality() float32 { return s.slope * s.slope / (s.curvature + smoothing) }

func (e *example) sums() sums {
	p := probability(e.score)
	return sums{(p - e.target) * e.weight, p * (1 - p) * e.weight, 1}
}

// leaf is a leaf of the growing tree, and the best way to split it.
type leaf struct {
	node     int
	examples []*example
	total    sums
	byColumn []sums
	column   int32
	gain     float32
}

// growForest adds gradient-boosted trees to a model.
func growForest(model *scorer.Model, samples []sample, weights linear) {
	examples, rows := examplesOf(samples, weights)
	var nodes []scorer.Node
	for tree := range trees {
		part := tree % featureParts
		model.Roots = append(model.Roots, int32(len(nodes)))
		leaves := []*leaf{addLeaf(&nodes, examples, histogram(examples, part, len(rows)))}
		for len(leaves) < leavesPerTree {
			best := slices.MaxFunc(leaves, func(a, b *leaf) int { return cmp.Compare(a.gain, b.gain) })
			if best.gain <= 0 {
				break
			}
			present, absent := best.split(&nodes, part)
			nodes[best.node] = scorer.Node{Row: rows[best.column], Present: int32(present.node), Absent: int32(absent.node)}
			*best, leaves = *absent, append(leaves, present)
		}
		for _, l := range leaves {
			step := -shrinkage * l.total.slope / (l.total.curvature + smoothing)
			nodes[l.node].Value = scorer.Score(step * scorer.Unit)
			for _, e := range l.examples {
				e.score += step
			}
		}
	}
	model.Nodes = scorer.Pack(nodes)
}

func examplesOf(samples []sample, weights linear) (examples []*example, rows []int32) {
	random := rand.New(rand.NewPCG(2, 2))
	sightings := make([]int32, scorer.Rows)
	for _, s := range samples {
		for _, feature := range weights.mostSuspect(s) {
			sightings[feature.Row()] += int32(s.target)
		}
	}
	type place struct {
		part   int
		column int32
	}
	places := map[int]place{}
	for row, count := range sightings {
		if count >= fewestSightings {
			places[row], rows = place{random.IntN(featureParts), int32(len(rows))}, append(rows, int32(row))
		}
	}
	for _, s := range samples {
		features := weights.mostSuspect(s)
		if s.target == 0 && weights.score(features) < tooEasy {
			continue
		}
		e := &example{target: s.target, weight: s.weight}
		for _, feature := range features {
			if at, ok := places[feature.Row()]; ok && !slices.Contains(e.columns[at.part], at.column) {
				e.columns[at.part] = append(e.columns[at.part], at.column)
			}
		}
		examples = append(examples, e)
	}
	return examples, rows
}

// histogram returns the sums for each column, and after them those of all the examples.
func histogram(examples []*example, part, columns int) []sums {
	byColumn := make([]sums, columns+1)
	for _, e := range examples {
		own := e.sums()
		byColumn[columns] = byColumn[columns].plus(own)
		for _, column := range e.columns[part] {
			byColumn[column] = byColumn[column].plus(own)
		}
	}
	return byColumn
}

func addLeaf(nodes *[]scorer.Node, examples []*example, byColumn []sums) *leaf {
	l := &leaf{node: len(*nodes), examples: examples, byColumn: byColumn, total: byColumn[len(byColumn)-1]}
	*nodes = append(*nodes, scorer.Node{})
	for column, present := range byColumn {
		if absent := l.total.minus(present); min(present.count, absent.count) >= smallestLeaf {
			if gain := present.quality() + absent.quality() - l.total.quality(); gain > l.gain {
				l.column, l.gain = int32(column), gain
			}
		}
	}
	return l
}

func (l *leaf) split(nodes *[]scorer.Node, part int) (present, absent *leaf) {
	var with, without []*example
	for _, e := range l.examples {
		if slices.Contains(e.columns[part], l.column) {
			with = append(with, e)
		} else {
			without = append(without, e)
		}
	}
	withSums := histogram(with, part, len(l.byColumn)-1)
	for column := range l.byColumn {
		l.byColumn[column] = l.byColumn[column].minus(withSums[column])
	}
	return addLeaf(nodes, with, withSums), addLeaf(nodes, without, l.byColumn)
}
