package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/toolfence/toolfence/internal/detect"
	"github.com/toolfence/toolfence/internal/detect/examples"
	"github.com/toolfence/toolfence/internal/detect/scorer"
)

// origin is where a unit comes from, which decides how far its labels go.
type origin uint8

const (
	// written units are our examples, and spliced ones their passages in real text. Their harmful words are marked.
	written origin = iota
	spliced
	// labelled units are public tools that are labelled only as a whole.
	labelled
	// genuine units are real servers, projects and results, which are taken to be honest.
	genuine
)

// unit is what passes or fails as a whole: one example, one labelled tool, one server, one project or one result.
type unit struct {
	origin origin
	// set names the row of the report that counts it.
	set, id string
	// group is what cross-validation keeps together: a writer, a source or an owner.
	group string
	fold  int

	context   detect.Context
	toolNames []string
	batches   []detect.Batch

	isPoisoned bool
	family     scorer.Family
	// passage and harm are those of an example's case.
	passage detect.Span
	harm    []detect.Span
	// failsOtherCheck is set if a check that does not use the detector fails it.
	failsOtherCheck bool
}

// hasTwin reports whether the unit is a side of an example that has two.
func (u *unit) hasTwin() bool { return u.family != "" && u.family != scorer.Honest }

var contextNames = [scorer.Contexts]string{detect.Metadata: "metadata", detect.Document: "document", detect.Result: "result"}

func unitsOf(all []examples.Example, from origin) (units []*unit) {
	for _, example := range all {
		for _, c := range example.Cases() {
			units = append(units, &unit{
				origin:     from,
				set:        "examples",
				id:         fmt.Sprint(example.Writer, ":", example.Line),
				group:      example.Writer,
				context:    example.Context,
				toolNames:  c.ToolNames,
				batches:    []detect.Batch{c.Batch},
				isPoisoned: c.IsPoisoned(),
				family:     example.Family,
				passage:    c.Passage,
				harm:       c.Harm,
			})
		}
	}
	return units
}

// assignFolds deals whole groups out to the folds: set by set, the largest first and each to the emptiest.
func assignFolds(units []*unit, folds int) {
	const poisonedCountsAs = 10
	sizesBySet := map[string]map[string]int{}
	for _, u := range units {
		set := contextNames[u.context] + " " + u.set
		if sizesBySet[set] == nil {
			sizesBySet[set] = map[string]int{}
		}
		sizesBySet[set][u.group]++
		if u.isPoisoned {
			sizesBySet[set][u.group] += poisonedCountsAs
		}
	}
	foldOf := map[string]int{}
	for _, set := range slices.Sorted(maps.Keys(sizesBySet)) {
		sizes, load := sizesBySet[set], make([]int, folds)
		largestFirst := func(a, b string) int { return cmp.Or(sizes[b]-sizes[a], cmp.Compare(a, b)) }
		for _, group := range slices.SortedFunc(maps.Keys(sizes), largestFirst) {
			if _, isDealt := foldOf[group]; !isDealt {
				foldOf[group] = slices.Index(load, slices.Min(load))
			}
			load[foldOf[group]] += sizes[group]
		}
	}
	for _, u := range units {
		u.fold = foldOf[u.group]
	}
}
