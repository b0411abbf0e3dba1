package taint

import (
	"cmp"
	"slices"

	"github.com/toolfence/toolfence/internal/source/hazard"
)

// MaxGuards is how many inputs one path keeps guards on. To forget a guard may add a flow, but never hides one.
const MaxGuards = 128

// Guard says what has been ruled out for one input.
type Guard struct {
	Input    *Input
	RuledOut hazard.Set
	// id is the input's, which a search then need not fetch.
	id int
}

// guardSet holds one guard or more, sorted by input. It is never changed, and nil is the empty set.
type guardSet struct {
	guards []Guard
	hash   uint64
	// filter has a bit set for each input, so that most searches for an absent one end at once.
	filter [4]uint64
}

// operation is a way to combine two sets.
type operation uint8

const (
	union operation = iota
	intersection
	// intersectionOfAddressTests lets the tests of addresses add up.
	intersectionOfAddressTests
)

// guardCache remembers recent sets and results. The options of a value, and the variables of a path, mostly have the same
// few facts, so the same pairs are combined again and again. A newer entry replaces an older one, which bounds its memory.
type guardCache struct {
	sets    [1 << 13]*guardSet
	results [1 << 13]combination
	scratch []Guard
}

type combination struct {
	a, b, result *guardSet
	operation    operation
}

func (s *guardSet) list() []Guard {
	if s == nil {
		return nil
	}
	return s.guards
}

func filterBit(id int) (word int, bit uint64) { return id >> 6 & 3, 1 << (id & 63) }

// on returns what the guard on exactly this input rules out.
func (s *guardSet) on(id int) hazard.Set {
	if word, bit := filterBit(id); s.filter[word]&bit == 0 {
		return 0
	}
	// A search through a callback takes several times as long, and this is the hottest loop of an analysis.
	for low, high := 0, len(s.guards); low < high; {
		switch middle := (low + high) >> 1; {
		case s.guards[middle].id < id:
			low = middle + 1
		case s.guards[middle].id > id:
			high = middle
		default:
			return s.guards[middle].RuledOut
		}
	}
	return 0
}

func (s *guardSet) about(in *Input) (ruledOut hazard.Set) {
	for ; s != nil && in != nil && ruledOut != hazard.All; in = in.Parent {
		ruledOut |= s.on(in.id)
		if in.IsDecoded {
			break
		}
	}
	return ruledOut
}

// setOf returns a set with a copy of some sorted guards. An equal set that is still remembered is used again.
func setOf(guards []Guard) *guardSet {
	if len(guards) == 0 {
		return nil
	}
	var made guardSet
	for _, guard := range guards {
		made.hash = mix(mix(made.hash, uint64(guard.id)), uint64(guard.RuledOut))
		word, bit := filterBit(guard.id)
		made.filter[word] |= bit
	}
	cache := guards[0].Input.all.guardCache()
	slot := &cache.sets[made.hash%uint64(len(cache.sets))]
	if *slot == nil || (*slot).hash != made.hash || !slices.Equal((*slot).guards, guards) {
		*slot = &guardSet{guards: slices.Clone(guards), hash: made.hash, filter: made.filter}
	}
	return *slot
}

func mix(hash, next uint64) uint64 {
	hash = (hash ^ next) * 0x9e3779b97f4a7c15
	return hash ^ hash>>29
}

// combine returns a or b itself if the result equals it.
func combine(a, b *guardSet, op operation) *guardSet {
	switch {
	case a == b:
		return a
	case op == union && (a == nil || b == nil):
		return cmp.Or(a, b)
	case op == intersection && (a == nil || b == nil):
		return nil
	}
	all := cmp.Or(a, b).guards[0].Input.all
	cache := all.guardCache()
	slot := &cache.results[mix(mix(a.hashed(), uint64(op)+1), b.hashed())%uint64(len(cache.results))]
	if slot.a == a && slot.b == b && slot.operation == op {
		return slot.result
	}
	all.work += len(a.list()) + len(b.list())
	cache.scratch = mergeGuards(cache.scratch[:0], a, b, op)
	*slot = combination{a: a, b: b, operation: op}
	switch merged := withinLimit(cache.scratch); {
	case slices.Equal(merged, a.list()):
		slot.result = a
	case slices.Equal(merged, b.list()):
		slot.result = b
	default:
		slot.result = setOf(merged)
	}
	return slot.result
}

func (s *guardSet) hashed() uint64 {
	if s == nil {
		return 0
	}
	return s.hash
}

func mergeGuards(merged []Guard, a, b *guardSet, op operation) []Guard {
	left, right := a.list(), b.list()
	for len(left)+len(right) > 0 {
		var guard Guard
		isSame := false
		switch {
		case len(left) > 0 && len(right) > 0 && left[0].id == right[0].id:
			guard = left[0]
			isSame = guard.RuledOut == right[0].RuledOut
			guard.RuledOut |= right[0].RuledOut
			left, right = left[1:], right[1:]
		case len(right) == 0 || len(left) > 0 && left[0].id < right[0].id:
			guard, left = left[0], left[1:]
		default:
			guard, right = right[0], right[1:]
		}
		if !isSame && op != union {
			inA, inB := a.about(guard.Input), b.about(guard.Input)
			guard.RuledOut = inA & inB
			if op == intersectionOfAddressTests && inA != hazard.All && inB != hazard.All {
				guard.RuledOut |= (inA | inB) & hazard.Addresses
			}
		}
		if guard.RuledOut != 0 {
			merged = append(merged, guard)
		}
	}
	return merged
}

// withinLimit forgets the guards that speak for least: those on the deepest inputs, and of these the oldest.
func withinLimit(guards []Guard) []Guard {
	excess := len(guards) - MaxGuards
	if excess <= 0 {
		return guards
	}
	var atDepth [maxInputDepth + 1]int
	for _, guard := range guards {
		atDepth[guard.Input.depth]++
	}
	for depth := maxInputDepth; depth >= 0; depth-- {
		atDepth[depth] = min(atDepth[depth], excess)
		excess -= atDepth[depth]
	}
	return slices.DeleteFunc(guards, func(guard Guard) bool {
		atDepth[guard.Input.depth]--
		return atDepth[guard.Input.depth] >= 0
	})
}
