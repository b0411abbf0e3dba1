package taint

import (
	"cmp"

	"github.com/toolfence/toolfence/internal/source/hazard"
)

// Facts is what is known on one path through the program. It is never changed in place, and nil knows nothing.
type Facts struct {
	guards   *guardSet
	tool     string
	settings int
}

// Guarding records hazards as ruled out. A test of an address speaks for the whole URL that it was taken from.
func Guarding(in *Input, ruledOut hazard.Set) *Facts {
	if ruledOut == 0 {
		return nil
	}
	facts := &Facts{guards: setOf([]Guard{{Input: in, RuledOut: ruledOut, id: in.id}})}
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
	return f.guards.list()
}

// Hash is equal for facts with the same guards.
func (f *Facts) Hash() uint64 { return f.set().hashed() }

func (f *Facts) set() *guardSet {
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
	return &Facts{guards: f.set(), tool: f.Tool(), settings: count}
}

// WithoutTool returns the facts without the tool.
func (f *Facts) WithoutTool() *Facts {
	if f.Tool() == "" {
		return f
	}
	return &Facts{guards: f.guards, settings: f.settings}
}

// OnlyGuards returns the facts without the tool and the settings.
func (f *Facts) OnlyGuards() *Facts {
	if f == nil || f.tool == "" && f.settings == 0 {
		return f
	}
	return &Facts{guards: f.guards}
}

// Restricted returns the tool, and the guards on the inputs that matter.
func (f *Facts) Restricted(matters func(*Input) bool) *Facts {
	kept := make([]Guard, 0, MaxGuards)
	for _, guard := range f.Guards() {
		if matters(guard.Input) {
			kept = append(kept, guard)
		}
	}
	if len(kept) == 0 && f.Tool() == "" {
		return nil
	}
	return &Facts{guards: setOf(kept), tool: f.Tool()}
}

// About returns what is ruled out for an input, by guards on it or on what it is part of.
func (f *Facts) About(in *Input) hazard.Set { return f.set().about(in) }

// Both returns what is known where a and b hold. It returns a itself if b adds nothing.
func Both(a, b *Facts) *Facts {
	if a == nil || a == b {
		return b
	}
	if b == nil {
		return a
	}
	sum := Facts{guards: combine(a.guards, b.guards, union), tool: cmp.Or(b.tool, a.tool), settings: max(a.settings, b.settings)}
	return sum.shared(a, b)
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
	op := intersection
	if trustsAddressTests {
		op = intersectionOfAddressTests
	}
	common := Facts{guards: combine(a.set(), b.set(), op), settings: min(a.Settings(), b.Settings())}
	if a.Tool() == b.Tool() {
		common.tool = a.Tool()
	}
	return common.shared(a, b)
}

// shared returns a or b if it is equal to the facts, and otherwise a copy of them.
func (f *Facts) shared(a, b *Facts) *Facts {
	switch {
	case a != nil && *f == *a:
		return a
	case b != nil && *f == *b:
		return b
	case *f == Facts{}:
		return nil
	}
	return new(*f)
}
