package flow

import (
	"slices"

	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/models"
)

// frame is one run of a function. Both ways of a branch are taken in turn: the trail undoes the first before the second.
type frame struct {
	*engine
	scope    *object
	language ir.Language
	models   *models.Set

	facts *facts
	// inheritsTool is set if the caller had already matched a tool's name.
	inheritsTool bool
	// isDead is set once the current way has ended.
	isDead bool
	trail  []binding
	// acts counts assignments and exits, to tell a test that decides something from one that is only logged.
	acts, throws int

	result value
	// exits are the facts at each return.
	exits  []*facts
	blocks []*block
	// rounds is how often the loops around the current statement repeat it.
	rounds int
}

type binding struct {
	name  string
	value value
}

// block is a loop or switch, with the ways that have left it early.
type block struct {
	isLoop bool
	mark   int
	left   []outcome
}

// outcome is where one way ended.
type outcome struct {
	value   value
	changes []binding
	facts   *facts
	// isUnlikely is set if the way is taken only with a setting changed.
	isDead, threw, isUnlikely bool
}

func (f *frame) declare(name string, v value) {
	f.trail = append(f.trail, binding{name, f.scope.fields[name]})
	f.scope.set(name, v)
}

func (f *frame) outcomeSince(mark int) outcome {
	out := outcome{facts: f.facts, isDead: f.isDead}
	seen := map[string]bool{}
	for _, old := range f.trail[mark:] {
		if f.steps--; !seen[old.name] {
			seen[old.name], out.changes = true, append(out.changes, binding{old.name, f.scope.fields[old.name]})
		}
	}
	return out
}

// try takes one way with some more facts, and puts the variables back as they were.
func (f *frame) try(assumed *facts, run func() value) outcome {
	mark, before, throws := len(f.trail), f.facts, f.throws
	f.facts = both(before, assumed)
	v := run()
	out := f.outcomeSince(mark)
	out.value, out.threw = v, f.throws > throws
	for _, old := range slices.Backward(f.trail[mark:]) {
		f.scope.fields[old.name] = old.value
	}
	f.trail, f.facts, f.isDead = f.trail[:mark], before, false
	return out
}

// merge goes on from all the ways that are still alive, and returns their value.
func (f *frame) merge(decides bool, ways ...outcome) (v value) {
	live := slices.DeleteFunc(slices.Clone(ways), func(way outcome) bool { return way.isDead })
	f.mergeFacts(decides, ways, live)
	keeping := func(v value, way outcome) value {
		if way.facts == f.facts {
			return v
		}
		return v.under(way.facts)
	}
	var names []string
	merged, changedBy := map[string]value{}, map[string]int{}
	for _, way := range live {
		v = join(v, keeping(way.value, way))
		for _, change := range way.changes {
			if changedBy[change.name]++; changedBy[change.name] == 1 {
				names = append(names, change.name)
			}
			merged[change.name] = join(merged[change.name], keeping(change.value, way))
		}
	}
	for _, name := range names {
		for i := 0; changedBy[name] < len(live) && i < len(live); i++ {
			if f.steps -= 1 + len(live[i].changes)/16; !slices.ContainsFunc(live[i].changes, func(b binding) bool { return b.name == name }) {
				merged[name] = join(keeping(f.scope.fields[name], live[i]), merged[name])
			}
		}
		f.declare(name, merged[name])
	}
	// A closure that was made on a way that has ended still needs the variables of that way.
	for _, way := range ways {
		for _, change := range way.changes {
			if f.scope.fields[change.name] == nil {
				f.scope.fields[change.name] = change.value
			}
		}
	}
	return v
}

func (f *frame) mergeFacts(decides bool, ways, live []outcome) {
	if f.isDead = len(live) == 0; f.isDead {
		return
	}
	settings := f.facts.get().settings
	likely := slices.DeleteFunc(slices.Clone(live), func(way outcome) bool { return way.isUnlikely })
	needsSetting := len(likely) == 0
	if needsSetting {
		likely = live
	}
	f.facts = likely[0].facts
	for _, way := range likely[1:] {
		f.facts = common(f.facts, way.facts, decides)
	}
	// A setting without which the server refuses to work is no choice.
	if needsSetting && slices.ContainsFunc(ways, func(way outcome) bool { return way.isDead && way.threw }) {
		f.facts = f.facts.withSettings(settings)
	}
}

// side is one answer to "is this value true?".
type side struct {
	// options is empty if the answer cannot be given.
	options value
	facts   *facts
}

func (f *frame) sideOf(v value, answer truth) (s side) {
	settings := f.facts.get().settings
	for _, o := range v {
		switch {
		case o.truth == maybe || o.truth == answer:
			if o.kind == tainted && answer == no {
				o = option{kind: text, truth: no, facts: both(o.facts, guarding(o.taint.input, hazard.All))}
			}
			o.truth, o.facts = answer, o.facts.withSettings(max(settings, o.facts.get().settings))
		case o.isDefault:
			o = option{truth: answer, facts: o.facts.withSettings(max(settings, o.facts.get().settings) + 1)}
		default:
			continue
		}
		if s.options == nil {
			s.facts = o.facts
		}
		s.options, s.facts = append(s.options, o), either(s.facts, o.facts, true)
	}
	return s
}

// branch takes each way that a condition allows. Each gets the options of the condition that lead there.
func (f *frame) branch(condition value, ifTrue, ifFalse func(value) value) value {
	sides := [2]side{f.sideOf(condition.orAnything(), yes), f.sideOf(condition.orAnything(), no)}
	f.noteAddressTests(sides[0].facts)
	f.noteAddressTests(sides[1].facts)
	acts := f.acts
	ways := make([]outcome, 0, 2)
	for i, run := range [2]func(value) value{ifTrue, ifFalse} {
		own, other := sides[i], sides[1-i]
		if own.options != nil {
			way := f.try(own.facts, func() value { return run(own.options) })
			way.isUnlikely = other.options != nil && own.facts.get().settings > other.facts.get().settings
			ways = append(ways, way)
		} else if f.isSettingUp {
			// What is registered there is part of the server all the same.
			result, exits := f.result, f.exits
			way := f.try(nil, func() value { return run(anything) })
			f.result, f.exits, way.isDead, way.threw = result, exits, true, false
			ways = append(ways, way)
		}
	}
	return f.merge(f.acts > acts, ways...)
}

// assume goes on only where a value is true, as after a check that throws.
func (f *frame) assume(v value) { f.facts = both(f.facts, f.sideOf(v, yes).facts) }

func (f *frame) end(throws bool) value {
	f.isDead = true
	if f.acts++; throws {
		f.throws++
	}
	return nil
}
