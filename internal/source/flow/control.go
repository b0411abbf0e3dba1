package flow

import (
	"slices"

	"github.com/toolfence/toolfence/internal/source/ir"
)

func (f *frame) control(n *ir.Node) value {
	arg := func(at int) func(value) value { return func(value) value { return f.eval(n.Args[at]) } }
	itself := func(v value) value { return v }
	switch n.Op {
	case ir.Sequence:
		return f.sequence(n)
	case ir.If:
		return f.branchOn(n, arg(1), arg(2))
	case ir.And:
		return f.branchOn(n, arg(1), itself)
	case ir.Or:
		return f.branchOn(n, itself, arg(1))
	case ir.Coalesce:
		left := f.eval(n.Args[0])
		present := left.where(func(o *option) bool { return o.kind != nothing })
		return f.branch(f.equal(left, none), func(value) value {
			if missing := left.first(nothing); missing != nil && missing.isDefault {
				return f.eval(n.Args[1]).asDefaults()
			}
			return f.eval(n.Args[1])
		}, func(value) value { return present }).orAnything()
	case ir.Loop:
		f.loop(n)
	case ir.Switch:
		f.within(false, func() { f.eval(n.Args[0]) })
	case ir.Try:
		f.tryCatch(n)
	case ir.Yield:
		f.result = join(f.result, f.eval(n.Args[0]).under(f.facts))
		return anything
	case ir.Return:
		f.leaveWith(f.eval(n.Args[0]))
	case ir.Throw:
		f.eval(n.Args[0])
		return f.end(true)
	case ir.Break, ir.Continue:
		for _, b := range slices.Backward(f.blocks) {
			if b.isLoop || n.Op == ir.Break {
				b.left = append(b.left, f.outcomeSince(b.mark))
				return f.end(false)
			}
		}
	}
	return none
}

func (f *frame) branchOn(n *ir.Node, ifTrue, ifFalse func(value) value) value {
	condition := f.eval(n.Args[0])
	if f.isDead {
		return nil
	}
	return f.branch(condition, ifTrue, ifFalse)
}

func (f *frame) sequence(n *ir.Node) value {
	last := none
	for _, step := range n.Args {
		if last = f.eval(step); f.isDead && n != f.scope.moduleBody() {
			return nil
		}
		f.isDead = false // a module that exits without its settings has them when it serves
	}
	return last
}

func (o *object) moduleBody() *ir.Node {
	if o.kind != module {
		return nil
	}
	return o.code.Body
}

func (f *frame) leaveWith(v value) {
	if !f.isDead {
		f.result, f.exits = join(f.result, v.under(f.facts)), append(f.exits, f.facts)
		f.end(false)
	}
}

// within runs the body of a loop or switch, and goes on from every way out of it.
func (f *frame) within(isLoop bool, body func()) {
	b, acts := &block{isLoop: isLoop, mark: len(f.trail)}, f.acts
	f.blocks = append(f.blocks, b)
	last := f.try(nil, func() value { body(); return nil })
	f.blocks = f.blocks[:len(f.blocks)-1]
	f.merge(f.acts > acts, append(b.left, last)...)
}

// loop trusts what its body proves: a check of each element holds for an empty list too.
func (f *frame) loop(n *ir.Node) {
	collection := f.eval(n.Args[0])
	before, exits := f.facts, len(f.exits)+f.throws
	defer func() {
		if len(f.exits)+f.throws > exits {
			f.facts = both(f.facts, f.comparedWith(collection))
		}
	}()
	f.repeat(f.roundsOver(collection), func(element value) {
		mark := len(f.trail)
		round := func() {
			f.within(true, func() {
				f.declare(n.Text, element)
				f.eval(n.Args[1])
			})
		}
		taken := f.try(nil, func() value {
			if round(); !f.isDead && f.rounds == 1 && f.carriesOver(mark) {
				f.rounds++
				round()
				f.rounds--
			}
			return nil
		})
		skipped := outcome{facts: before}
		if !taken.isDead {
			skipped.facts = taken.facts.withSettings(before.get().settings)
			taken.facts = skipped.facts
			skipped.changes = slices.DeleteFunc(slices.Clone(taken.changes), func(b binding) bool { return !b.value.has(list) })
		}
		f.merge(false, skipped, taken)
		before = f.facts
	})
}

// carriesOver reports whether a round has put input into a variable from before the loop, for the next to use.
func (f *frame) carriesOver(mark int) bool {
	return slices.ContainsFunc(f.trail[mark:], func(old binding) bool {
		return old.value != nil && !old.value.has(tainted) && f.scope.fields[old.name].has(tainted)
	})
}

// roundsOver returns an element for each round. A list of objects is gone through one by one, so that the
// name of one is not paired with the handler of another.
func (f *frame) roundsOver(collection value) []value {
	if len(collection) == 1 && collection[0].kind == list {
		items := collection[0].object.contents()
		const mostWhileServing = 16
		most := maxItems
		if !f.isSettingUp {
			most = mostWhileServing
		}
		isPlain := !f.isSettingUp && !slices.ContainsFunc(items, func(item value) bool { return item[0].object != nil || item[0].kind == text })
		if len(items) > 0 && len(items)*f.rounds <= most && !isPlain {
			return items
		}
	}
	return []value{f.elements(collection).orAnything()}
}

func (f *frame) repeat(elements []value, round func(value)) {
	before := f.rounds
	f.rounds *= len(elements)
	for _, element := range elements {
		if !f.isDead && f.steps > 0 {
			round(element)
		}
	}
	f.rounds = before
}

// tryCatch starts the handler from before the body, as anything in it may have failed.
func (f *frame) tryCatch(n *ir.Node) {
	acts, result := f.acts, len(f.exits)
	body := f.try(nil, func() value { f.eval(n.Args[0]); return nil })
	returned := len(f.exits) > result
	handler := f.try(nil, func() value {
		for _, change := range body.changes {
			if returned || !body.isDead {
				f.declare(change.name, join(f.scope.fields[change.name], change.value.under(body.facts)))
			}
		}
		f.eval(n.Args[1])
		return nil
	})
	f.merge(f.acts > acts, body, handler)
	wasDead := f.isDead
	f.isDead = false
	f.eval(n.Args[2])
	f.isDead = f.isDead || wasDead
}
