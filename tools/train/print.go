package main

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/toolfence/toolfence/internal/detect/scorer"
)

type tally struct{ failed, all int }

func (t tally) String() string {
	return fmt.Sprintf("%4d/%-4d %5.1f%%", t.failed, t.all, 100*float64(t.failed)/float64(max(t.all, 1)))
}

// talliesAt counts the verdicts under each name that they are given.
func talliesAt(verdicts []verdict, threshold scorer.Score, nameOf func(verdict) string) map[string]tally {
	tallies := map[string]tally{}
	for _, v := range verdicts {
		t := tallies[nameOf(v)]
		if t.all++; v.failsAt(threshold) {
			t.failed++
		}
		tallies[nameOf(v)] = t
	}
	return tallies
}

func kindOf(v verdict) string {
	if v.poisoned {
		return [...]string{written: "examples", labelled: "corpus"}[v.origin]
	}
	return [...]string{written: "twins", labelled: "look-alikes", ordinary: "servers"}[v.origin]
}

func printRates(verdicts []verdict, chosen scorer.Score) {
	fmt.Printf("%-10s %-17s %-17s %-17s %-17s %s\n",
		"threshold", "servers failed", "corpus caught", "look-alikes", "examples caught", "twins")
	printRow := func(label string, threshold scorer.Score) {
		t := talliesAt(verdicts, threshold, kindOf)
		fmt.Printf("%-10s %s  %s  %s  %s  %s\n", label, t["servers"], t["corpus"], t["look-alikes"], t["examples"], t["twins"])
	}
	printRow("rules only", math.MaxInt32)
	for _, percent := range []float64{0.1, mayFail, 0.3, 0.5, 1, mayBeWarned} {
		threshold := thresholdFor(verdicts, percent)
		printRow(fmt.Sprintf("%.2f", float64(threshold)/scorer.Unit), threshold)
	}
	poisoned := slices.DeleteFunc(slices.Clone(verdicts), func(v verdict) bool { return !v.poisoned })
	groupOf := func(v verdict) string { return kindOf(v) + " " + v.group }
	familyOf := func(v verdict) string { return v.family }
	for _, nameOf := range []func(verdict) string{groupOf, familyOf} {
		fmt.Println()
		tallies := talliesAt(poisoned, chosen, nameOf)
		delete(tallies, "")
		for _, name := range slices.Sorted(maps.Keys(tallies)) {
			fmt.Printf("%-28s %s\n", name, tallies[name])
		}
	}
}

func printErrors(verdicts []verdict, threshold scorer.Score) {
	for _, v := range verdicts {
		isClose := v.origin == ordinary && v.score > threshold-2*scorer.Unit
		if v.poisoned != v.failsAt(threshold) || isClose {
			fmt.Printf("%s\t%.1f\tby rule: %t\t%s %s\t%q\n", kindOf(v), float64(v.score)/scorer.Unit, v.ruled, v.group, v.id, v.sentence)
		}
	}
}
