package taint

import (
	"cmp"
	"slices"

	"github.com/toolfence/toolfence/internal/source/hazard"
)

// Facts is what is known on one path through the program. It is never changed in place, and nil knows nothing.
type Facts struct {
	// guards are sorted by input.
	guards   []Guard
	tool     string
	settings int
}

// Guard says what has been ruled out for one input.
type Guard struct {
	Input    *Input
	RuledOut hazard.Set
}

// Guarding records hazards as ruled out. A test of an address speaks for the whole URL that it was taken from.
func Guarding(in *Input, ruledOut hazard.Set) *Facts {
	if ruledOut == 0 {
		return nil
	}
	facts := &Facts{guards: []Guard{{Input: in, RuledOut: ruledOut}}}
	ofHost := ruledOut & (hazard.Addresses | hazard.OtherHost)
	if ofHost != 0 && in.IsPiece && ruledOut != hazard.All {
		return Both(facts, Guarding(in.Whole(), ofHost))
	}
	return facts
}

// Serving records that a dispatcher has matched a tool's name.
func Serving(tool string) *Facts { return &Facts{tool: tool} }

// Guards returns the guards. The caller must not change them.
func (f *Facts) Guards() []Guard {
	if f == nil {
		return nil
	}
	return f.guards
}

// Tool returns the name that a dispatcher has matched, if any.
func (f *Facts) Tool() string {
	if f == nil {
		return ""
	}
	return f.tool
}

// Settings counts the defaults that must be changed for this path to be taken.
func (f *Facts) Settings() int {
	if f == nil {
		return 0
	}
	return f.settings
}

// WithSettings returns the same facts with another count of settings.
func (f *Facts) WithSettings(count int) *Facts {
	if f.Settings() == count {
		return f
	}
	return &Facts{guards: f.Guards(), tool: f.Tool(), settings: count}
}

// OnlyGuards returns the facts without the tool and the settings.
func (f *Facts) OnlyGuards() *Facts {
	if f == nil {
		return nil
	}
	return &Facts{guards: f.guards}
}

// Restricted returns the tool, and the guards on the inputs that matter.
func (f *Facts) Restricted(matters func(*Input) bool) *Facts {
	var kept []Guard
	for _, guard := range f.Guards() {
		if matters(guard.Input) {
			kept = append(kept, guard)
		}
	}
	if kept == nil && f.Tool() == "" {
		return nil
	}
	return &Facts{guards: kept, tool: f.Tool()}
}

func (f *Facts) find(in *Input) (int, bool) {
	return slices.BinarySearchFunc(f.guards, in.id, func(guard Guard, id int) int { return guard.Input.id - id })
}

// About returns what is ruled out for an input, by guards on it or on what it is part of.
func (f *Facts) About(in *Input) (ruledOut hazard.Set) {
	for ; f != nil && in != nil; in = in.Parent {
		if at, ok := f.find(in); ok {
			ruledOut |= f.guards[at].RuledOut
		}
		if in.IsDecoded && ruledOut != hazard.All {
			break
		}
	}
	return ruledOut
}

// Both returns what is known where a and b hold. It returns a itself if b adds nothing.
func Both(a, b *Facts) *Facts {
	if a == nil || a == b {
		return b
	}
	if b == nil {
		return a
	}
	sum := Facts{guards: a.guards, tool: cmp.Or(b.tool, a.tool), settings: max(a.settings, b.settings)}
	isCopy := false
	for _, guard := range b.guards {
		at, isKnown := sum.find(guard.Input)
		if isKnown && sum.guards[at].RuledOut.Has(guard.RuledOut) {
			continue
		}
		if !isCopy {
			sum.guards = slices.Clone(sum.guards)
			isCopy = true
		}
		if isKnown {
			sum.guards[at].RuledOut |= guard.RuledOut
		} else {
			sum.guards = slices.Insert(sum.guards, at, guard)
		}
	}
	if !isCopy && sum.tool == a.tool && sum.settings == a.settings {
		return a
	}
	return &sum
}

// Either returns what is known where a or b holds, for a server that runs with its defaults.
func Either(a, b *Facts, trustsAddressTests bool) *Facts {
	switch {
	case a.Settings() < b.Settings():
		return a
	case a.Settings() > b.Settings():
		return b
	}
	return Common(a, b, trustsAddressTests)
}

// Common returns what is known on both of two paths. Code that vets an address tries IPv4, IPv6 and names on
// separate paths, so its tests can be trusted to add up.
func Common(a, b *Facts, trustsAddressTests bool) *Facts {
	if a == b {
		return a
	}
	shared := Facts{guards: commonGuards(a, b, trustsAddressTests), settings: min(a.Settings(), b.Settings())}
	if a.Tool() == b.Tool() {
		shared.tool = a.Tool()
	}
	switch {
	case shared.equals(a):
		return a
	case shared.equals(b):
		return b
	case shared.guards == nil && shared.tool == "" && shared.settings == 0:
		return nil
	}
	return &shared
}

func (f *Facts) equals(other *Facts) bool {
	return other != nil && f.tool == other.tool && f.settings == other.settings && slices.Equal(f.guards, other.guards)
}

// commonGuards merges two sorted lists of guards.
func commonGuards(a, b *Facts, trustsAddressTests bool) (shared []Guard) {
	left, right := a.Guards(), b.Guards()
	for len(left)+len(right) > 0 {
		var guard Guard
		isSame := false
		switch {
		case len(left) > 0 && len(right) > 0 && left[0].Input == right[0].Input:
			guard = left[0]
			isSame = left[0] == right[0]
			left, right = left[1:], right[1:]
		case len(right) == 0 || len(left) > 0 && left[0].Input.id < right[0].Input.id:
			guard, left = left[0], left[1:]
		default:
			guard, right = right[0], right[1:]
		}
		if !isSame {
			inA, inB := a.About(guard.Input), b.About(guard.Input)
			guard.RuledOut = inA & inB
			if trustsAddressTests && inA != hazard.All && inB != hazard.All {
				guard.RuledOut |= (inA | inB) & hazard.Addresses
			}
		}
		if guard.RuledOut != 0 {
			shared = append(shared, guard)
		}
	}
	return shared
}
