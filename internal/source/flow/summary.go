package flow

import (
	"hash/maphash"
	"slices"

	"github.com/toolfence/toolfence/internal/source/ir"
)

// summary is what a function does with one kind of arguments. Calls that look the same share it.
type summary struct {
	result value
	// facts hold once it has returned.
	facts        *facts
	neverReturns bool
	throws       bool
	hits         int
	effects      effects
}

// context names the calls that share a summary.
type context struct {
	closure, self *object
	signature     uint64
}

// usage is what a function has cost for one tool, the functions that it called included.
type usage struct {
	runs, steps int
	last        *summary
}

type user struct {
	code *ir.Function
	// entry is nil for calls without input, whose summaries serve every tool.
	entry *entry
	tool  string
	// isGivenInput is false where only its receiver holds any.
	isGivenInput bool
}

const maxCallDepth = 48

// isSpent keeps the work in step with the program's size: past a few summaries, only a cheap function gets more.
func (u usage) isSpent(hasInput, isSettingUp bool) bool {
	switch {
	case hasInput:
		return u.runs >= 4 && u.steps > 8000
	case isSettingUp:
		return u.runs >= 2 && u.steps > 8000
	}
	return u.runs >= 2 && u.steps > 500
}

func (f *frame) invoke(callee *option, c *call) value {
	closure := callee.object
	if closure.items != nil || closure.keys != nil {
		c = c.with(f.withBound(closure, c.args))
	}
	hasInput := c.args.isTainted || closure.carriesTaint() || callee.self.carriesTaint()
	if f.active[closure] > 0 && (!hasInput || f.active[closure] > 1) || f.depth == maxCallDepth {
		return f.taintsWithin(c.args.value(), 2).orAnything()
	}
	var known *facts
	who := user{code: closure.code}
	if hasInput {
		known = both(f.factsAbout(callee, c.args), f.servedBy(closure.code, c))
		who.entry, who.tool, who.isGivenInput = f.entry, known.toolName(), c.args.isTainted || closure.carriesTaint()
	}
	key := context{closure, callee.self, f.signature(callee, c.args, known)}
	if s := f.summaries[key]; s != nil {
		f.hits += s.hits
		return f.apply(s, known.toolName())
	}
	if used := f.usage[who]; used.isSpent(who.isGivenInput, f.isSettingUp) {
		return f.overspent(used.last, c, who.isGivenInput)
	}
	firstObject, outer, steps, found := f.objects, f.effects, f.steps, len(f.definitions)+len(f.candidates)
	s := f.summarise(callee, c, known)
	used := f.usage[who]
	if used.last = s; len(f.definitions)+len(f.candidates) == found {
		used.runs, used.steps = used.runs+1, used.steps+steps-f.steps
	}
	// Each caller needs an object of its own, so a call that makes one is run again.
	if f.effects, f.usage[who] = outer, used; !makesObject(s.result, firstObject) {
		f.summaries[key] = s
	}
	return f.apply(s, known.toolName())
}

// factsAbout leaves out the guards on input that a call cannot see, so that more calls look the same.
func (f *frame) factsAbout(callee *option, args *object) *facts {
	if f.facts == nil || callee.object.carriesTaint() || holdsTaintedClosure(args, 2) {
		return f.facts
	}
	seen := f.taintsWithin(args.value(), 3)
	if callee.self.carriesTaint() {
		seen = join(seen, f.taintsWithin(callee.self.value(), 2))
	}
	kept := &facts{tool: f.facts.tool}
	for _, g := range f.facts.guards {
		if slices.ContainsFunc(seen, func(o option) bool { return g.input.isWithin(o.taint.input) || o.taint.input.isWithin(g.input) }) {
			kept.guards = append(kept.guards, g)
		}
	}
	if kept.guards == nil && kept.tool == "" {
		return nil
	}
	return kept
}

func holdsTaintedClosure(o *object, depth int) bool {
	return slices.ContainsFunc(slices.Concat(o.contents()...), func(held option) bool {
		return held.kind == function && (held.object.carriesTaint() || held.self.carriesTaint()) ||
			depth > 1 && (held.kind == record || held.kind == list) && held.object.isTainted && holdsTaintedClosure(held.object, depth-1)
	})
}

func makesObject(result value, firstObject int) bool {
	for _, o := range result {
		if o.kind >= record && o.kind <= instance && o.object.id > firstObject {
			return true
		}
	}
	return false
}

// overspent stands in for a function that has been run as often as it may be.
func (f *frame) overspent(last *summary, c *call, hasInput bool) value {
	if hasInput {
		return join(f.taintsWithin(c.args.value(), 2).marked(guessed), anything)
	}
	f.takeEffects(last.effects, "")
	return join(last.result.only(instance, external, class, tainted), anything)
}

func (f *frame) apply(s *summary, tool string) value {
	if f.takeEffects(s.effects, tool); s.neverReturns {
		return f.end(true)
	}
	if s.throws {
		f.throws++
	}
	if s.facts != nil {
		f.facts = both(f.facts, &facts{guards: s.facts.guards})
	}
	return s.result
}

func (f *frame) summarise(callee *option, c *call, known *facts) *summary {
	closure, hits := callee.object, f.hits
	scope := f.newObject(function, closure.site)
	scope.code, scope.outer, scope.owner = closure.code, closure.outer, closure.owner
	run := f.newFrame(scope, known)
	f.visited[closure.code], f.effects = true, effects{}
	f.active[closure]++
	f.depth++
	run.bindParameters(callee, c)
	if run.eval(closure.code.Body); run.result == nil || len(run.exits) > 0 {
		run.leaveWith(none)
	} else {
		run.leaveWith(nil) // a generator
	}
	f.depth--
	f.active[closure]--

	s := &summary{result: run.result, neverReturns: run.exits == nil, throws: run.throws > 0, hits: f.hits - hits, effects: f.effects}
	for i, exit := range run.exits {
		if i == 0 {
			s.facts = exit
		}
		s.facts = either(s.facts, exit, s.throws)
	}
	return s
}

// signature hashes all that a call's outcome depends on.
func (f *frame) signature(callee *option, args *object, known *facts) uint64 {
	var h maphash.Hash
	h.SetSeed(f.seed)
	write := func(v value) {
		for i := range v {
			o := &v[i]
			maphash.WriteComparable(&h, [4]int{int(o.kind), int(o.truth), o.object.stamp(), o.self.stamp()})
			maphash.WriteComparable(&h, o.object)
			_, _ = h.WriteString(o.text)
			if o.taint != nil {
				maphash.WriteComparable(&h, o.taint.flavour)
			}
		}
		_ = h.WriteByte(0)
	}
	for _, v := range args.contents() {
		write(v)
	}
	for _, name := range args.order {
		_, _ = h.WriteString(name)
	}
	maphash.WriteComparable(&h, [3]int{callee.object.outer.stamp(), callee.self.stamp(), min(f.guesses, 1)})
	if known != nil {
		_, _ = h.WriteString(known.tool)
		for _, g := range known.guards {
			maphash.WriteComparable(&h, g)
		}
	}
	return h.Sum64()
}

func (o *object) stamp() int {
	if o == nil {
		return -1
	}
	return o.version
}
