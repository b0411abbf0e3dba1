package flow

import (
	"cmp"
	"slices"

	"github.com/toolfence/toolfence/internal/source/hazard"
)

// facts is what is known on one way through the program. It is never changed in place, and nil knows nothing.
type facts struct {
	// guards are sorted by input.
	guards []guard
	// tool is the name that a dispatcher has matched.
	tool string
	// settings counts the defaults that must be changed for this way to be taken.
	settings int
}

type guard struct {
	input    *input
	ruledOut hazard.Set
}

func (f *facts) get() facts {
	if f == nil {
		return facts{}
	}
	return *f
}

func (f *facts) toolName() string { return f.get().tool }

func (f *facts) find(in *input) (int, bool) {
	return slices.BinarySearchFunc(f.guards, in.id, func(g guard, id int) int { return g.input.id - id })
}

// about returns what is ruled out for an input, by guards on it or on what it is part of.
func (f *facts) about(in *input) (ruledOut hazard.Set) {
	for ; f != nil && in != nil; in = in.parent {
		if at, ok := f.find(in); ok {
			ruledOut |= f.guards[at].ruledOut
		}
		if in.isDecoded && ruledOut != hazard.All {
			break
		}
	}
	return ruledOut
}

// guarding records hazards as ruled out. A test of an address speaks for the whole URL that it was taken from.
func guarding(in *input, ruledOut hazard.Set) *facts {
	if ruledOut == 0 {
		return nil
	}
	f := &facts{guards: []guard{{in, ruledOut}}}
	if ofHost := ruledOut & (hazard.Addresses | hazard.OtherHost); ofHost != 0 && in.isPiece && ruledOut != hazard.All {
		return both(f, guarding(in.whole(), ofHost))
	}
	return f
}

// proves returns the facts that a test gives about each taint of a value.
func (v value) proves(ruledOut func(*taint) hazard.Set) (f *facts) {
	for i := range v {
		if t := v[i].taint; t != nil {
			f = both(f, guarding(t.input, ruledOut(t)))
		}
	}
	return f
}

func (v value) rulesOut(hazards hazard.Set) *facts {
	return v.proves(func(*taint) hazard.Set { return hazards })
}

// both returns what is known where a and b hold.
func both(a, b *facts) *facts {
	if a == nil || a == b {
		return b
	} else if b == nil {
		return a
	}
	sum := facts{guards: a.guards, tool: cmp.Or(b.tool, a.tool), settings: max(a.settings, b.settings)}
	isCopy := false
	for _, g := range b.guards {
		at, ok := sum.find(g.input)
		if ok && sum.guards[at].ruledOut.Has(g.ruledOut) {
			continue
		}
		if !isCopy {
			sum.guards, isCopy = slices.Clone(sum.guards), true
		}
		if ok {
			sum.guards[at].ruledOut |= g.ruledOut
		} else {
			sum.guards = slices.Insert(sum.guards, at, g)
		}
	}
	if !isCopy && sum.tool == a.tool && sum.settings == a.settings {
		return a
	}
	return &sum
}

// either returns what is known where a or b holds, for a server that runs with its defaults.
func either(a, b *facts, trustsAddressTests bool) *facts {
	switch difference := a.get().settings - b.get().settings; {
	case difference < 0:
		return a
	case difference > 0:
		return b
	}
	return common(a, b, trustsAddressTests)
}

// common returns what is known on both of two ways. Code that vets an address tries IPv4, IPv6 and names on
// separate ways, so its tests can be trusted to add up.
func common(a, b *facts, trustsAddressTests bool) *facts {
	if a == b {
		return a
	}
	shared := facts{settings: min(a.get().settings, b.get().settings)}
	if a.toolName() == b.toolName() {
		shared.tool = a.toolName()
	}
	for left, right := a.get().guards, b.get().guards; len(left)+len(right) > 0; {
		var g guard
		isInBoth := len(left) > 0 && len(right) > 0 && left[0].input == right[0].input
		isSame := isInBoth && left[0] == right[0]
		switch {
		case isInBoth:
			g, left, right = left[0], left[1:], right[1:]
		case len(right) == 0 || len(left) > 0 && left[0].input.id < right[0].input.id:
			g, left = left[0], left[1:]
		default:
			g, right = right[0], right[1:]
		}
		if !isSame {
			inA, inB := a.about(g.input), b.about(g.input)
			if g.ruledOut = inA & inB; trustsAddressTests && inA != hazard.All && inB != hazard.All {
				g.ruledOut |= (inA | inB) & hazard.Addresses
			}
		}
		if g.ruledOut != 0 {
			shared.guards = append(shared.guards, g)
		}
	}
	for _, known := range [...]*facts{a, b} {
		if known != nil && known.tool == shared.tool && known.settings == shared.settings && slices.Equal(known.guards, shared.guards) {
			return known
		}
	}
	if shared.guards == nil && shared.tool == "" && shared.settings == 0 {
		return nil
	}
	return &shared
}

func (f *facts) withSettings(count int) *facts {
	next := f.get()
	if next.settings == count {
		return f
	}
	next.settings = count
	return &next
}
