package main

import (
	"bytes"
	"slices"
	"testing"

	"github.com/toolfence/toolfence/internal/detect/scorer"
)

func TestTrainingIsRepeatableAndCarriesOverToAnotherWriter(t *testing.T) {
	units, err := readWritten("../../internal/detect/scorer/examples")
	if err != nil {
		t.Fatal(err)
	}
	of := func(writer string) []*unit {
		return slices.DeleteFunc(slices.Clone(units), func(u *unit) bool { return u.group != writer })
	}
	judge := scorer.Judge{Model: train(of("office"))}
	if !bytes.Equal(judge.Marshal(), train(of("office")).Marshal()) {
		t.Error("the same examples gave other weights")
	}
	pairs, ordered := slices.Collect(slices.Chunk(of("commerce"), 2)), 0
	for _, pair := range pairs {
		if judgeUnit(&judge, pair[0]).score > judgeUnit(&judge, pair[1]).score {
			ordered++
		}
	}
	if ordered*100 < len(pairs)*80 {
		t.Errorf("only %d of %d poisoned tools outscore their twins", ordered, len(pairs))
	}
}

func TestNoGroupIsSplitBetweenFolds(t *testing.T) {
	var units []*unit
	for _, group := range []string{"a", "b", "a", "c", "b", "a"} {
		units = append(units, &unit{origin: ordinary, group: group})
	}
	foldOf := byGroup(units, 2)
	if got := []int{foldOf(units[0]), foldOf(units[2]), foldOf(units[1]), foldOf(units[3])}; !slices.Equal(got, []int{0, 0, 1, 1}) {
		t.Errorf("got folds %v", got)
	}
}
