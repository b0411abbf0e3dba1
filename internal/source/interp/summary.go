package interp

import (
	"slices"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

const maxCallDepth = 48

// summary is what a function does with one kind of arguments. Calls that look the same share it.
type summary struct {
	result value.Value
	// facts hold once it has returned.
	facts        *taint.Facts
	neverReturns bool
	throws       bool
	sinksReached int
	effects      Effects
}

// summaryKey names the calls that share a summary.
type summaryKey struct {
	closure, self *value.Object
	signature     uint64
}

// usage is what a function has cost for one tool, the functions that it called included.
type usage struct {
	runs, steps int
	last        *summary
}

type usageKey struct {
	code *ir.Function
	// entry is zero for calls without input, whose summaries serve every tool.
	entry taint.EntryID
	tool  string
	// isGivenInput is false where only its receiver holds any.
	isGivenInput bool
}

// memo is what is remembered of calls.
type memo struct {
	summaries map[summaryKey]*summary
	usage     map[usageKey]usage
}

func newMemo() memo {
	return memo{summaries: map[summaryKey]*summary{}, usage: map[usageKey]usage{}}
}

// isSpent keeps the work in step with the program's size: past a few summaries, only a cheap function gets more.
func (u usage) isSpent(isGivenInput, isSettingUp bool) bool {
	switch {
	case isGivenInput:
		return u.runs >= 4 && u.steps > 12_000
	case isSettingUp:
		// A small helper that gives each definition a text, such as a translation, must not run out before the last.
		isSmall := u.steps < 250*u.runs && u.steps < 400_000
		return u.runs >= 2 && u.steps > 11_000 && (!isSmall || !u.last.result.Has(value.Text))
	}
	return u.runs >= 2 && u.steps > 700
}

// invoke calls one of the project's functions, by a summary if there is one.
func (f *Frame) invoke(callee *value.Option, c *Call) value.Value {
	if f.steps--; f.IsExhausted() {
		return value.Anything
	}
	closure := callee.Object
	if closure.Items != nil || closure.Keys != nil {
		c = c.with(f.withFixedArguments(closure, c.Args))
	}
	hasInput := c.Args.IsTainted || closure.CarriesTaint() || callee.Self.CarriesTaint()
	// Only input is followed into a recursion, and only once.
	isRecursing := f.active[closure] > 1 || f.active[closure] == 1 && !hasInput
	if isRecursing || f.depth == maxCallDepth {
		return f.TaintsWithin(c.Args.Value(), 2).OrAnything()
	}

	var known *taint.Facts
	user := usageKey{code: closure.Code}
	if hasInput {
		known = f.factsVisibleTo(callee, c.Args)
		if c.Args.IsTainted {
			known = taint.Both(known, f.hooks.Analysis.Entering(f, closure.Code))
		}
		user.entry = f.hooks.Analysis.Entry()
		user.tool = known.Tool()
		user.isGivenInput = c.Args.IsTainted || closure.CarriesTaint()
	}
	signature, isOfEntry := f.signature(callee, c.Args, known)
	key := summaryKey{closure: closure, self: callee.Self, signature: signature}
	summaries, usages := f.lasting.summaries, f.lasting.usage
	if isOfEntry && !f.isSettingUp {
		summaries = f.ofEntry.summaries
	}
	if user.entry != 0 {
		usages = f.ofEntry.usage
	}
	if s := summaries[key]; s != nil {
		f.sinksReached += s.sinksReached
		return f.apply(s, known.Tool())
	}
	if used := usages[user]; used.isSpent(user.isGivenInput, f.isSettingUp) && !f.mayMakeTool(callee, c, used) {
		return f.approximate(used.last, c, user.isGivenInput)
	}

	lastID, steps, found := f.LastID(), f.steps, f.hooks.Observer.Found()
	s := f.summarise(callee, c, known)
	f.strainedAt -= steps - f.steps
	used := usages[user]
	used.last = s
	if f.hooks.Observer.Found() == found {
		used.runs++
		used.steps += steps - f.steps
	}
	usages[user] = used
	// Each caller needs an object of its own, so a call that makes one is run again.
	if !hasContainerNewerThan(s.result, lastID) {
		summaries[key] = s
	}
	return f.apply(s, known.Tool())
}

// factsVisibleTo leaves out the guards on input that a call cannot see, so that more calls look the same.
func (f *Frame) factsVisibleTo(callee *value.Option, args *value.Object) *taint.Facts {
	if f.facts == nil || callee.Object.CarriesTaint() || f.holdsTaintedClosure(args, 2) {
		return f.facts
	}
	if len(f.facts.Guards()) == 0 {
		return f.facts.Restricted(nil)
	}
	seen := f.TaintsWithin(args.Value(), 3)
	if callee.Self.CarriesTaint() {
		seen = value.Join(seen, f.TaintsWithin(callee.Self.Value(), 2))
	}
	f.steps -= len(f.facts.Guards()) * len(seen) / 64
	return f.facts.Restricted(func(in *taint.Input) bool {
		return slices.ContainsFunc(seen, func(o value.Option) bool { return in.IsWithin(o.Taint.Input) || o.Taint.Input.IsWithin(in) })
	})
}

func (e *Engine) holdsTaintedClosure(holder *value.Object, depth int) bool {
	for _, v := range holder.Contents() {
		if e.steps -= 1 + len(v)/optionsPerStep; e.IsExhausted() {
			break
		}
		for i := range v {
			switch held := &v[i]; held.Kind {
			case value.Function:
				if held.Object.CarriesTaint() || held.Self.CarriesTaint() {
					return true
				}
			case value.Record, value.List:
				if depth > 1 && held.Object.IsTainted && e.holdsTaintedClosure(held.Object, depth-1) {
					return true
				}
			}
		}
	}
	return false
}

func hasContainerNewerThan(v value.Value, id int) bool {
	return slices.ContainsFunc(v, func(o value.Option) bool { return o.Kind.IsContainer() && o.Object.ID > id })
}

// approximate stands in for a function that has been run as often as it may be.
func (f *Frame) approximate(last *summary, c *Call, isGivenInput bool) value.Value {
	if isGivenInput {
		return value.Join(f.TaintsWithin(c.Args.Value(), 2).Marked(taint.Guessed), value.Anything)
	}
	if last.effects != nil {
		last.effects.Replay(f, "")
	}
	return value.Join(last.result.Only(value.Instance, value.External, value.Class, value.Tainted), value.Anything)
}

func (f *Frame) apply(s *summary, tool string) value.Value {
	if s.effects != nil {
		s.effects.Replay(f, tool)
	}
	if s.neverReturns {
		return f.throw()
	}
	if s.throws {
		f.throws++
	}
	f.Learn(s.facts.OnlyGuards())
	return s.result
}

func (f *Frame) summarise(callee *value.Option, c *Call, known *taint.Facts) *summary {
	closure := callee.Object
	scope := f.NewObject(value.Function, closure.Site)
	scope.Code = closure.Code
	scope.Outer = closure.Outer
	scope.Owner = closure.Owner
	run := f.NewFrame(scope)
	run.facts = known
	run.strainedAt = f.steps - strainSteps - strainStepsPerNode*closure.Code.Size
	run.inheritsTool = known.Tool() != ""

	sinksReached := f.sinksReached
	if f.isSettingUp {
		f.visited[closure.Code] = true
	}
	f.hooks.Analysis.BeginEffects()
	f.active[closure]++
	f.depth++
	run.bindParameters(callee, c)
	run.Eval(closure.Code.Body)
	if isGenerator := run.result != nil && len(run.exits) == 0; isGenerator {
		run.leaveWith(nil)
	} else {
		run.leaveWith(value.None)
	}
	f.depth--
	if f.active[closure]--; f.active[closure] == 0 {
		delete(f.active, closure) // or it would keep every closure alive
	}

	s := &summary{
		result:       run.result,
		neverReturns: run.exits == nil,
		throws:       run.throws > 0,
		sinksReached: f.sinksReached - sinksReached,
		effects:      f.hooks.Analysis.EndEffects(),
	}
	for i, exit := range run.exits {
		if i == 0 {
			s.facts = exit
		}
		s.facts = taint.Either(s.facts, exit, s.throws)
	}
	return s
}
