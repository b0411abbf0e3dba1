package interp

import (
	"context"
	"slices"
	"testing"

	"github.com/toolfence/toolfence/internal/source/ir"
)

func (e *Engine) spendAll() (steps int) {
	for ; !e.IsExhausted(); steps += 100 {
		e.Spend(100)
	}
	return steps
}

func TestTheBudgetHasACeiling(t *testing.T) {
	for size, want := range map[int]int{0: baseSteps, 1000: baseSteps + 1000*stepsPerNode, 50_000_000: maxSteps} {
		if got := budgetFor([]*ir.Module{{Size: size}}, nil).total; got != want {
			t.Errorf("%d nodes get %d steps, want %d", size, got, want)
		}
	}
}

func TestGreedyWorkLeavesStepsForTheRest(t *testing.T) {
	const pieces = 100
	e := New(t.Context(), nil, nil, Hooks{})
	for i := range pieces {
		e.Expect(pieces - i)
		e.Bounded(nil, func() {
			if steps := e.spendAll(); steps < 100 {
				t.Errorf("piece %d got %d steps", i, steps)
			}
		})
	}
	if e.Spent() > baseSteps || len(e.Cutoffs()) != pieces {
		t.Errorf("spent %d steps, with %d cutoffs", e.Spent(), len(e.Cutoffs()))
	}
}

func TestCutoffsTellTheirCauses(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	e := New(ctx, nil, nil, Hooks{})
	e.Bounded(nil, func() { e.Spend(1) })
	e.Bounded(nil, func() { e.spendAll() })
	e.Bounded(nil, func() { e.abandon(TooDeep) })
	e.Bounded(nil, func() { panic("broken") })
	e.Bounded(nil, func() {
		cancel()
		if steps := e.spendAll(); steps > 2*stepsPerPoll {
			t.Errorf("went on for %d steps after the deadline", steps)
		}
	})
	for range 1000 {
		e.Bounded(nil, func() { t.Error("began after the deadline") })
	}
	want := []Cutoff{{Cause: OutOfSteps}, {Cause: TooDeep}, {Cause: Fault, Fault: "broken"}, {Cause: Deadline, Others: 1000}}
	if got := e.Cutoffs(); !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}
