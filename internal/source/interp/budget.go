package interp

import (
	"fmt"

	"github.com/toolfence/toolfence/internal/source/ir"
)

const (
	baseSteps    = 8_000_000
	stepsPerNode = 100
	// minSteps is what a piece of work gets even when the budget is used up.
	minSteps = 10_000
	// maxShare keeps any one piece of work to this fraction of the budget, so that it cannot starve the others.
	maxShare = 4
)

// Cutoff is a piece of work that was not finished.
type Cutoff struct {
	At *ir.Node
	// Reason says how it failed. It is empty if the work ran out of steps.
	Reason string
}

type budget struct {
	total, left int
	// steps is what the current piece of work has left. Below zero, everything is unknown.
	steps   int
	cutoffs []Cutoff
	// timeUp is closed when no more work may be done.
	timeUp <-chan struct{}
}

func budgetFor(modules []*ir.Module, timeUp <-chan struct{}) budget {
	total := baseSteps
	for _, module := range modules {
		total += stepsPerNode * module.Size
	}
	return budget{total: total, left: total, timeUp: timeUp}
}

// Spend charges steps to the current piece of work.
func (b *budget) Spend(steps int) { b.steps -= steps }

// IsExhausted reports whether the current piece of work has run out of steps.
func (b *budget) IsExhausted() bool { return b.steps < 0 }

// Cutoffs returns the pieces of work that were not finished.
func (b *budget) Cutoffs() []Cutoff { return b.cutoffs }

// Bounded does one piece of work within its share of the budget. Work that runs out of steps or panics is a Cutoff.
func (e *Engine) Bounded(at *ir.Node, work func()) {
	allowed := max(min(e.left, e.total/maxShare), minSteps)
	select {
	case <-e.timeUp:
		allowed = -1
	default:
	}
	e.steps = allowed
	defer func() {
		e.left -= allowed - e.steps
		if cause := recover(); cause != nil {
			e.cutoffs = append(e.cutoffs, Cutoff{At: at, Reason: fmt.Sprint(cause)})
			e.depth = 0
			e.guesses = 0
			clear(e.active)
		} else if e.IsExhausted() {
			e.cutoffs = append(e.cutoffs, Cutoff{At: at})
		}
	}()
	work()
}
