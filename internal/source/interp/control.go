package interp

import (
	"slices"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/value"
)

// block is a loop or switch, with the paths that have left it early.
type block struct {
	isLoop bool
	// mark is the length of the trail at its start.
	mark int
	left []outcome
}

func (f *Frame) control(n *ir.Node) value.Value {
	switch n.Op {
	case ir.Sequence:
		return f.sequence(n)
	case ir.If, ir.And, ir.Or:
		return f.conditional(n)
	case ir.Coalesce:
		return f.coalesce(n)
	case ir.Loop:
		f.loop(n)
	case ir.Switch:
		f.runBlock(&block{}, func() { f.Eval(n.Args[0]) })
	case ir.Try:
		f.tryCatch(n)
	case ir.Yield:
		f.result = value.Join(f.result, f.Eval(n.Args[0]).Under(f.facts))
		return value.Anything
	case ir.Return:
		f.leaveWith(f.Eval(n.Args[0]))
	case ir.Throw:
		f.Eval(n.Args[0])
		return f.throw()
	case ir.Break, ir.Continue:
		for _, b := range slices.Backward(f.blocks) {
			if b.isLoop || n.Op == ir.Break {
				b.left = append(b.left, f.outcomeSince(b.mark))
				f.endPath()
				return nil
			}
		}
	}
	return value.None
}

func (f *Frame) sequence(n *ir.Node) value.Value {
	isModuleBody := f.Scope.Kind == value.Module && n == f.Scope.Code.Body
	last := value.None
	for _, step := range n.Args {
		last = f.Eval(step)
		if f.isDead && !isModuleBody {
			return nil
		}
		f.isDead = false // a module that exits without its settings has them when it serves
	}
	return last
}

func (f *Frame) conditional(n *ir.Node) value.Value {
	condition := f.Eval(n.Args[0])
	if f.isDead {
		return nil
	}
	itself := func(v value.Value) value.Value { return v }
	second := func(value.Value) value.Value { return f.Eval(n.Args[1]) }
	switch n.Op {
	case ir.And:
		return f.branch(condition, second, itself)
	case ir.Or:
		return f.branch(condition, itself, second)
	default:
		return f.branch(f.noteMode(n.Args[0], condition), second, func(value.Value) value.Value { return f.Eval(n.Args[2]) })
	}
}

func (f *Frame) coalesce(n *ir.Node) value.Value {
	left := f.Eval(n.Args[0])
	ifMissing := func(value.Value) value.Value {
		if missing := left.First(value.Nothing); missing != nil && missing.IsDefault {
			return f.Eval(n.Args[1]).AsDefaults()
		}
		return f.Eval(n.Args[1])
	}
	ifPresent := func(value.Value) value.Value { return left.Without(value.Nothing) }
	return f.branch(f.equal(left, value.None), ifMissing, ifPresent).OrAnything()
}

// runBlock runs the body of a loop or switch, and goes on from every path out of it.
func (f *Frame) runBlock(b *block, body func()) {
	actions := f.actions
	b.mark = len(f.trail)
	f.blocks = append(f.blocks, b)
	last := f.tryStatement(nil, body)
	f.blocks = f.blocks[:len(f.blocks)-1]
	f.merge(f.actions > actions, append(b.left, last)...)
}

// loop trusts what its body proves: a check of each element holds for an empty list too.
func (f *Frame) loop(n *ir.Node) {
	collection := f.Eval(n.Args[0])
	exits := len(f.exits) + f.throws
	before := f.facts
	elements := f.roundsOver(collection)
	// A loop over constants always runs, so what it replaces in a string is gone.
	isCertain := !f.isSettingUp && len(elements) > 1 && !collection.CarriesTaint()
	f.repeat(elements, func(element value.Value) {
		taken := f.tryStatement(nil, func() { f.loopRound(n, element) })
		skipped := outcome{facts: before}
		if !taken.isDead {
			taken.facts = taken.facts.WithSettings(before.Settings())
			skipped.facts = taken.facts
			skipped.changes = slices.DeleteFunc(slices.Clone(taken.changes), func(b binding) bool {
				return !b.value.Has(value.List) && (!isCertain || !b.value.IsTainted())
			})
		}
		f.merge(false, skipped, taken)
		before = f.facts
	})
	if len(f.exits)+f.throws > exits {
		f.Learn(f.comparedWithRanges(collection))
	}
}

// loopRound runs a loop's body for one element, and once more if that has left input for the next round to use.
func (f *Frame) loopRound(n *ir.Node, element value.Value) {
	mark := len(f.trail)
	body := func() {
		made := len(f.closures)
		f.declare(n.Text, element)
		f.Eval(n.Args[1])
		if f.isSettingUp && f.rounds > 1 {
			f.keepRound(f.trail[mark:], f.closures[made:])
		}
	}
	f.runBlock(&block{isLoop: true}, body)
	if !f.isDead && f.rounds == 1 && f.hasTaintedVariableSince(mark) {
		f.rounds++
		f.runBlock(&block{isLoop: true}, body)
		f.rounds--
	}
}

// keepRound gives the closures of one round that round's variables. Each handler that a loop registers would otherwise see
// those of all rounds, and do the work of all the others.
func (f *Frame) keepRound(changes []binding, closures []*value.Object) {
	f.steps -= (len(changes) + len(closures)) / optionsPerStep
	if f.loopVariables == nil {
		f.loopVariables = map[string]bool{}
	}
	for _, old := range changes {
		if old.value == nil {
			f.loopVariables[old.name] = true
		}
	}
	if len(closures) == 0 {
		return
	}
	round := f.NewObject(value.Function, f.Scope.Site)
	round.Code, round.Outer = f.Scope.Code, f.Scope
	for _, old := range changes {
		if v := f.Scope.Fields.Get(old.name); f.loopVariables[old.name] && v != nil {
			round.Set(old.name, v)
		}
	}
	for _, closure := range closures {
		if closure.Outer == f.Scope {
			closure.Outer = round
		}
	}
}

func (f *Frame) hasTaintedVariableSince(mark int) bool {
	return slices.ContainsFunc(f.trail[mark:], func(old binding) bool {
		now := f.Scope.Fields.Get(old.name)
		return old.value != nil && now.IsTainted() && (!old.value.IsTainted() || f.holdsRedirect(now) && !f.holdsRedirect(old.value))
	})
}

// roundsOver returns an element for each round. A list of objects is gone through one by one, so that the
// name of one is not paired with the handler of another.
func (f *Frame) roundsOver(collection value.Value) []value.Value {
	if collection = f.inOrder(collection); collection.Is(value.List) {
		if items := collection[0].Object.Contents(); f.isWorthUnrolling(items) {
			return items
		}
	}
	elements := f.Elements(collection).OrAnything()
	if collection.Is(value.Text) && !f.isSettingUp {
		if characters := slices.Collect(slices.Chunk(elements, 1)); f.isWorthUnrolling(characters) {
			return characters
		}
	}
	return []value.Value{elements}
}

func (f *Frame) isWorthUnrolling(items []value.Value) bool {
	const maxRoundsWithInput = 16
	rounds := len(items) * f.rounds
	if f.isSettingUp {
		return len(items) > 0 && rounds <= value.MaxItems
	}
	return rounds <= maxRoundsWithInput && slices.ContainsFunc(items, func(item value.Value) bool {
		return item[0].Object != nil || item[0].Kind == value.Text
	})
}

func (f *Frame) repeat(elements []value.Value, round func(value.Value)) {
	defer f.enterLoop(elements)()
	before := f.rounds
	f.rounds *= len(elements)
	for _, element := range elements {
		if !f.isDead && !f.IsExhausted() {
			round(element)
		}
	}
	f.rounds = before
}

// tryCatch starts the handler from before the body, as anything in it may have failed.
func (f *Frame) tryCatch(n *ir.Node) {
	actions, exits := f.actions, len(f.exits)
	body := f.tryStatement(nil, func() { f.Eval(n.Args[0]) })
	canFinish := !body.isDead || len(f.exits) > exits
	handler := f.tryStatement(nil, func() {
		if canFinish {
			for _, change := range body.changes {
				f.declare(change.name, value.Join(f.Scope.Fields.Get(change.name), change.value.Under(body.facts)))
			}
		}
		f.Eval(n.Args[1])
	})
	// A guard whose refusal is caught and ignored refuses nothing.
	isSwallowed := n.Text == ir.CatchesOwn && body.threw && !handler.threw && len(f.exits) == exits
	f.merge(f.actions > actions && !isSwallowed, body, handler)

	wasDead := f.isDead
	f.isDead = false
	f.Eval(n.Args[2])
	f.isDead = f.isDead || wasDead
}
