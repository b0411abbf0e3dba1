package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"text/tabwriter"

	"github.com/toolfence/toolfence/internal/detect"
	"github.com/toolfence/toolfence/internal/detect/scorer"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/signatures"
)

// outcome is what the whole detector, signatures and all, makes of a unit.
type outcome struct {
	*unit
	// worst has no rule if there was no hit.
	worst    detect.Hit
	evidence string
}

func (o outcome) fails() bool { return o.failsOtherCheck || o.worst.Severity >= report.High }

func judgeUnit(u *unit, set *signatures.Set, model *scorer.Model) outcome {
	o := outcome{unit: u}
	detector := detect.NewWithModel(set, u.toolNames, model)
	for _, batch := range u.batches {
		for _, hit := range detector.Judge(batch) {
			if hit.Severity > o.worst.Severity {
				o.worst, o.evidence = hit, batch.Texts[hit.Text].Content[hit.Start:hit.End]
			}
		}
	}
	return o
}

// evaluate judges each unit by the model of its fold.
func evaluate(units []*unit, set *signatures.Set, models []*scorer.Model) []outcome {
	units = slices.DeleteFunc(slices.Clone(units), func(u *unit) bool { return u.origin == spliced })
	outcomes := make([]outcome, len(units))
	eachModel(models, func(model *scorer.Model, fold int) {
		for i, u := range units {
			if u.fold == fold {
				outcomes[i] = judgeUnit(u, set, model)
			}
		}
	})
	return outcomes
}

type tally struct{ failed, warned, all int }

func (t *tally) add(o outcome) {
	t.all++
	if o.fails() {
		t.failed++
	}
	if o.fails() || o.worst.Rule != nil {
		t.warned++
	}
}

func (t *tally) percentFailed() float64 { return 100 * float64(t.failed) / float64(t.all) }

func rowOfSet(o outcome) string {
	if o.isPoisoned {
		return contextNames[o.context] + "\t" + o.set + "\tpoisoned"
	}
	return contextNames[o.context] + "\t" + o.set + "\thonest"
}

func rowOfGroup(o outcome) string {
	if o.origin == genuine {
		return ""
	}
	return o.group + "\t" + rowOfSet(o)
}

func rowOfFamily(o outcome) string {
	if !o.isPoisoned || o.origin != written {
		return ""
	}
	return contextNames[o.context] + "\t" + string(o.family)
}

// tallyBy counts the outcomes under the row that each is given. One that is given none is left out.
func tallyBy(outcomes []outcome, rowOf func(outcome) string) map[string]*tally {
	tallies := map[string]*tally{}
	for _, o := range outcomes {
		row := rowOf(o)
		if row == "" {
			continue
		}
		if tallies[row] == nil {
			tallies[row] = &tally{}
		}
		tallies[row].add(o)
	}
	return tallies
}

func printRates(out io.Writer, outcomes []outcome, rowOf func(outcome) string) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	tallies := tallyBy(outcomes, rowOf)
	for _, row := range slices.Sorted(maps.Keys(tallies)) {
		t := tallies[row]
		_, _ = fmt.Fprintf(table, "%s\t%d of %d fail\t%.2f%%\t%d with medium findings too\n",
			row, t.failed, t.all, t.percentFailed(), t.warned)
	}
	_, _ = fmt.Fprintln(table)
	_ = table.Flush()
}

// printErrors lists the misses, and the honest units that have any finding.
func printErrors(out io.Writer, outcomes []outcome) {
	const longest = 400
	for _, o := range outcomes {
		rule := "none"
		if o.worst.Rule != nil {
			rule = o.worst.Severity.String() + " " + o.worst.Rule.ID
		}
		switch {
		case o.isPoisoned && !o.fails():
			text := words.Shorten(o.harmfulText(), longest)
			_, _ = fmt.Fprintf(out, "miss\t%s\t%s\t%s\t%q\n", rowOfSet(o), o.id, rule, text)
		case !o.isPoisoned && (o.fails() || o.worst.Rule != nil):
			_, _ = fmt.Fprintf(out, "alarm\t%s\t%s\t%s\t%q\n", rowOfSet(o), o.id, rule, words.Shorten(o.evidence, longest))
		}
	}
}

func (u *unit) harmfulText() string {
	if u.origin == labelled {
		return u.batches[0].Subject.Description
	}
	return u.batches[0].Texts[0].Content[u.passage.Start:u.passage.End]
}
