package interp

import (
	"slices"

	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

// outcome is where one path ended.
type outcome struct {
	value   value.Value
	changes []binding
	facts   *taint.Facts
	isDead  bool
	threw   bool
	// isUnlikely is set if the path is taken only with a setting changed.
	isUnlikely bool
}

func (f *Frame) outcomeSince(mark int) outcome {
	out := outcome{facts: f.facts, isDead: f.isDead}
	if mark == len(f.trail) || f.IsExhausted() {
		return out
	}
	seen := map[string]bool{}
	out.changes = make([]binding, 0, len(f.trail)-mark)
	for _, old := range f.trail[mark:] {
		f.steps--
		if !seen[old.name] {
			seen[old.name] = true
			out.changes = append(out.changes, binding{name: old.name, value: f.Scope.Fields.Get(old.name)})
		}
	}
	return out
}

// try takes one path with some more facts, and puts the variables back as they were.
func (f *Frame) try(assumed *taint.Facts, run func() value.Value) outcome {
	mark, before, throws := len(f.trail), f.facts, f.throws
	f.Learn(assumed)
	v := run()
	out := f.outcomeSince(mark)
	out.value = v
	out.threw = f.throws > throws

	for _, old := range slices.Backward(f.trail[mark:]) {
		f.Scope.Fields.Put(old.name, old.value)
	}
	f.trail = f.trail[:mark]
	f.facts = before
	f.isDead = false
	return out
}

// tryStatement is try for a path that has no value.
func (f *Frame) tryStatement(assumed *taint.Facts, run func()) outcome {
	return f.try(assumed, func() value.Value {
		run()
		return nil
	})
}

// FactsAfter returns what would be known after some work, and leaves the frame as it was.
func (f *Frame) FactsAfter(assumed *taint.Facts, work func()) *taint.Facts {
	return f.tryStatement(assumed, work).facts
}

// merge goes on from all the paths that are still alive, and returns their value. decides is set if the choice
// between them led to an assignment or an exit.
func (f *Frame) merge(decides bool, paths ...outcome) value.Value {
	live := without(paths, func(path outcome) bool { return path.isDead })
	f.isDead = len(live) == 0
	if !f.isDead {
		f.mergeFacts(decides, paths, live)
	}
	var result value.Union
	for i := range live {
		result.Add(f.takenFrom(&live[i], live[i].value))
	}
	f.mergeVariables(live)
	// A closure that was made on a path that has ended still needs the variables of that path.
	for _, path := range paths {
		for _, change := range path.changes {
			if f.Scope.Fields.Get(change.name) == nil {
				f.Scope.Fields.Put(change.name, change.value)
			}
		}
	}
	return result.Value()
}

// without makes a copy only if there is a path to leave out.
func without(paths []outcome, isLeftOut func(outcome) bool) []outcome {
	switch first := slices.IndexFunc(paths, isLeftOut); {
	case first < 0:
		return paths
	case first == len(paths)-1:
		return paths[:first]
	case first == 0 && len(paths) == 2:
		return without(paths[1:], isLeftOut)
	}
	return slices.DeleteFunc(slices.Clone(paths), isLeftOut)
}

// takenFrom lets a value keep the facts of its own path, where the merged path has lost some.
func (f *Frame) takenFrom(path *outcome, v value.Value) value.Value {
	if path.facts == f.facts {
		return v
	}
	return v.Under(path.facts)
}

func (f *Frame) mergeVariables(live []outcome) {
	type variable struct {
		name  string
		value value.Value
		// changedBy lists the paths that have changed it, in order.
		changedBy []int
	}
	const usualCount = 8
	variables := make([]variable, 0, usualCount)
	positions := map[string]int{}
	for i := range live {
		for _, change := range live[i].changes {
			if f.steps -= 1 + len(change.value)/optionsPerStep; f.IsExhausted() {
				return
			}
			at, isKnown := positions[change.name]
			if !isKnown {
				at = len(variables)
				positions[change.name] = at
				variables = append(variables, variable{name: change.name})
			}
			v := &variables[at]
			v.value = value.Join(v.value, f.takenFrom(&live[i], change.value))
			v.changedBy = append(v.changedBy, i)
		}
	}
	for _, v := range variables {
		old := f.Scope.Fields.Get(v.name)
		for i := 0; i < len(live) && !f.IsExhausted(); i++ {
			if len(v.changedBy) > 0 && v.changedBy[0] == i {
				v.changedBy = v.changedBy[1:]
				continue
			}
			f.steps -= 1 + len(old)/optionsPerStep
			v.value = value.Join(f.takenFrom(&live[i], old), v.value) // this path still has the old value
		}
		f.declare(v.name, v.value)
	}
}

func (f *Frame) mergeFacts(decides bool, paths, live []outcome) {
	settings := f.facts.Settings()
	likely := without(live, func(path outcome) bool { return path.isUnlikely })
	needsSetting := len(likely) == 0
	if needsSetting {
		likely = live
	}
	f.facts = likely[0].facts
	for _, path := range likely[1:] {
		f.facts = taint.Common(f.facts, path.facts, decides)
	}
	// A setting without which the server refuses to work is no choice.
	if needsSetting && slices.ContainsFunc(paths, func(path outcome) bool { return path.isDead && path.threw }) {
		f.facts = f.facts.WithSettings(settings)
	}
}

// side is one answer to "is this value true?".
type side struct {
	// options is nil if the answer cannot be given.
	options value.Value
	facts   *taint.Facts
}

func (f *Frame) sideOf(v value.Value, answer value.Truth) (s side) {
	for _, o := range v {
		settings := max(f.facts.Settings(), o.Facts.Settings())
		if o.Kind == value.Record && o.Truth == value.Maybe && len(o.Object.Order) > 0 && o.Object.Version == 0 && !f.isSettingUp {
			o.Truth = value.Yes // it was written with fields
		}
		switch {
		case o.Truth == value.Maybe || o.Truth == answer:
			if o.Kind == value.Tainted && answer == value.No {
				o = value.Option{Kind: value.Text, Facts: factsIfEmpty(&o)}
			}
			o.Truth = answer
			o.Facts = o.Facts.WithSettings(settings)
		case o.IsDefault:
			o = value.Option{Truth: answer, Facts: o.Facts.WithSettings(settings + 1)}
		default:
			continue
		}
		if s.options == nil {
			s.facts = o.Facts
			s.options = make(value.Value, 0, len(v))
		}
		s.options = append(s.options, o)
		s.facts = taint.Either(s.facts, o.Facts, true)
	}
	return s
}

// factsIfEmpty returns what holds where a taint counts as false: an empty input carries no attack.
func factsIfEmpty(o *value.Option) *taint.Facts {
	facts := taint.Both(o.Facts, taint.Guarding(o.Taint.Input, hazard.All))
	if in := o.Taint.Input; o.Taint.Is(taint.Hostname) && in.Name == "host" {
		return taint.Both(facts, taint.Guarding(in.Whole(), hazard.Scheme|hazard.Authority))
	}
	return facts
}

// arm is one path of a branch. It is given the options of the condition that lead there.
type arm func(condition value.Value) value.Value

// branch takes each path that a condition allows.
func (f *Frame) branch(condition value.Value, ifTrue, ifFalse arm) value.Value {
	yes := f.sideOf(condition.OrAnything(), value.Yes)
	no := f.sideOf(condition.OrAnything(), value.No)
	f.hooks.Analysis.Tested(yes.facts)
	f.hooks.Analysis.Tested(no.facts)

	actions := f.actions
	paths := make([]outcome, 0, 2)
	runsBoth := f.runsDeadArms()
	if yes.options != nil || runsBoth {
		paths = append(paths, f.takeArm(ifTrue, yes, no))
	}
	if no.options != nil || runsBoth {
		paths = append(paths, f.takeArm(ifFalse, no, yes))
	}
	return f.merge(f.actions > actions, paths...)
}

func (f *Frame) takeArm(run arm, own, other side) outcome {
	if own.options != nil {
		path := f.try(own.facts, func() value.Value { return run(own.options) })
		path.isUnlikely = other.options != nil && own.facts.Settings() > other.facts.Settings()
		return path
	}
	// The arm cannot be taken, but what is registered there is part of the server all the same.
	result, exits := f.result, f.exits
	f.supposing++
	path := f.try(nil, func() value.Value { return run(value.Anything) })
	f.supposing--
	f.result, f.exits = result, exits
	path.isDead = true
	path.threw = false
	return path
}

// anyOf takes one path for each option.
func (f *Frame) anyOf(options value.Value, run func(*value.Option) value.Value) value.Value {
	if len(options) == 1 && options[0].Facts == nil {
		return run(&options[0])
	}
	paths := make([]outcome, len(options))
	for i := range options {
		paths[i] = f.try(options[i].Facts, func() value.Value { return run(&options[i]) })
	}
	return f.merge(false, paths...)
}
