package interp

import (
	"fmt"

	"github.com/toolfence/toolfence/internal/source/ir"
)

// Each phase has baseSteps, and stepsPerNode for each node of the code, up to maxSteps.
const (
	baseSteps    = 6_000_000
	stepsPerNode = 80
	maxSteps     = 24_000_000
)

// A step is the evaluation of one node, or other work that takes about as long.
const (
	optionsPerStep = 4
	stepsPerObject = 1
	guardsPerStep  = 16
	// stepsPerPoll is how often the deadline is looked at.
	stepsPerPoll = 2048
)

// maxNesting bounds the Go stack. It counts the nodes under evaluation, through all calls and imports.
const maxNesting = 12_000

// Cause says why a piece of work was not finished.
type Cause uint8

// The causes.
const (
	OutOfSteps Cause = iota
	// Deadline is the end of the caller's context, and the only cause that depends on the clock.
	Deadline
	TooDeep
	// Fault is a panic in the analysis.
	Fault
)

// Cutoff is a piece of work that was not finished.
type Cutoff struct {
	At    *ir.Node
	Cause Cause
	// Fault is the panic's message.
	Fault string
	// Others counts the later pieces that were not even begun, for the same cause.
	Others int
}

type budget struct {
	total, left int
	// waiting is how many pieces of work are still to come, the next one included.
	waiting int
	// steps is what the current piece of work has left. Below zero, everything is unknown.
	steps int
	// nextPoll is the value of steps below which the deadline is next looked at.
	nextPoll int
	// unspent is what the current piece had left when it was abandoned, and cause says why.
	unspent       int
	cause         Cause
	nesting       int
	chargedUpkeep int
	spent         int
	cutoffs       []Cutoff
	// timeUp is closed when no more work may be done.
	timeUp <-chan struct{}
}

func budgetFor(modules []*ir.Module, timeUp <-chan struct{}) budget {
	total := baseSteps
	for _, module := range modules {
		total = min(total+stepsPerNode*module.Size, maxSteps)
	}
	return budget{total: total, left: total, timeUp: timeUp}
}

// Spend charges steps to the current piece of work.
func (b *budget) Spend(steps int) { b.steps -= steps }

// Spent returns the steps of all the pieces of work that have ended.
func (b *budget) Spent() int { return b.spent }

// chargeForUpkeep charges for the objects that have been made, and for the work on facts, since it was last called.
func (e *Engine) chargeForUpkeep() {
	upkeep := e.LastID()*stepsPerObject + e.Inputs.Work()/guardsPerStep
	e.steps -= upkeep - e.chargedUpkeep
	e.chargedUpkeep = upkeep
}

// IsExhausted reports whether the current piece of work has run out of steps or time.
func (b *budget) IsExhausted() bool { return b.steps < b.nextPoll && b.poll() }

func (b *budget) poll() (isExhausted bool) {
	if b.isPastDeadline() {
		b.abandon(Deadline)
	}
	b.nextPoll = max(b.steps-stepsPerPoll, 0)
	return b.steps < 0
}

func (b *budget) isPastDeadline() bool {
	select {
	case <-b.timeUp:
		return true
	default:
		return false
	}
}

// abandon ends the current piece of work, and leaves its steps to the others.
func (b *budget) abandon(cause Cause) {
	if b.steps >= 0 {
		b.unspent, b.cause = b.steps, cause
		b.steps = -1
	}
}

// Cutoffs returns the pieces of work that were not finished. All that the deadline stopped come as one.
func (b *budget) Cutoffs() []Cutoff { return b.cutoffs }

// Expect says how many pieces of work are still to come, so that steps are kept for them.
func (b *budget) Expect(pieces int) { b.waiting = pieces }

// share returns the steps that the next piece of work may take: most of what is left above a reserve, or else twice an
// equal part of what is left. So costly pieces, however many, leave something for each of the others.
func (b *budget) share() int {
	reserve := b.total / 4
	return min(max((b.left-reserve)*2/3, 2*b.left/(b.waiting+1)), b.left/2)
}

// Bounded does one piece of work within its share of the budget. Work that runs out of steps or time, or panics, is a Cutoff.
func (e *Engine) Bounded(at *ir.Node, work func()) {
	if e.isPastDeadline() {
		e.skip(at, Deadline)
		return
	}
	allowed := e.share()
	if allowed <= 0 {
		e.skip(at, OutOfSteps)
		return
	}
	e.steps, e.nextPoll = allowed, max(allowed-stepsPerPoll, 0)
	e.unspent, e.cause = 0, OutOfSteps
	defer func() {
		used := allowed - max(e.steps, 0) - e.unspent
		e.left -= used
		e.spent += used
		if fault := recover(); fault != nil {
			e.cutoffs = append(e.cutoffs, Cutoff{At: at, Cause: Fault, Fault: fmt.Sprint(fault)})
			e.depth, e.guesses, e.nesting, e.supposing = 0, 0, 0, 0
			clear(e.active)
		} else if e.steps < 0 {
			e.cutoffs = append(e.cutoffs, Cutoff{At: at, Cause: e.cause})
		}
	}()
	work()
}

// skip counts a piece of work that is not begun towards the last cutoff, if that has the same cause.
func (b *budget) skip(at *ir.Node, cause Cause) {
	if last := len(b.cutoffs) - 1; last >= 0 && b.cutoffs[last].Cause == cause {
		b.cutoffs[last].Others++
	} else {
		b.cutoffs = append(b.cutoffs, Cutoff{At: at, Cause: cause})
	}
}
