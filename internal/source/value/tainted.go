package value

import (
	"slices"

	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/taint"
)

// OfInput returns an input as it enters the program.
func OfInput(in *taint.Input) Value {
	return Value{{Kind: Tainted, Taint: &taint.Taint{State: taint.State{Input: in}}}}
}

// IsTainted reports whether any option is a taint.
func (v Value) IsTainted() bool { return v.Has(Tainted) }

// Taints returns the options that are taints, or nil.
func (v Value) Taints() Value { return v.Only(Tainted) }

// CarriesTaint is like IsTainted, but looks into objects and closures too.
func (v Value) CarriesTaint() bool {
	for i := range v {
		o := &v[i]
		if o.Kind == Tainted || o.Kind != Module && o.Object.CarriesTaint() || o.Self.CarriesTaint() {
			return true
		}
	}
	return false
}

// Retaint changes a copy of each taint, and leaves the other options as they are.
func (v Value) Retaint(change func(*taint.Taint)) Value {
	var copied *taint.Taint
	isCopy := false
	for i := range v {
		if v[i].Kind != Tainted {
			continue
		}
		if copied == nil {
			copied = &taint.Taint{}
		}
		*copied = *v[i].Taint
		if change(copied); *copied == *v[i].Taint {
			continue
		}
		if !isCopy {
			v, isCopy = slices.Clone(v), true
		}
		v[i].Taint, copied = copied, nil
	}
	return v
}

// Marked adds marks to each taint.
func (v Value) Marked(marks taint.Marks) Value {
	return v.Retaint(func(t *taint.Taint) { t.Marks |= marks })
}

// Unmarked takes marks from each taint.
func (v Value) Unmarked(marks taint.Marks) Value {
	if !slices.ContainsFunc(v, func(o Option) bool { return o.IsMarked(marks) }) {
		return v
	}
	return v.Retaint(func(t *taint.Taint) { t.Marks &^= marks })
}

// Sanitised returns the value with hazards removed from each taint. The input itself stays as dangerous as it was.
func (v Value) Sanitised(hazards hazard.Set) Value {
	return v.Retaint(func(t *taint.Taint) { t.RuledOut |= hazards })
}

// Under returns the value as it is where the facts hold, so that it keeps them when paths meet.
func (v Value) Under(facts *taint.Facts) Value {
	if facts == nil {
		return v
	}
	var before *taint.Facts
	after, isCopy := facts, false
	for i := range v {
		// Neighbours mostly have the same facts, and then keep one copy.
		if v[i].Facts != before {
			before = v[i].Facts
			after = taint.Both(before, facts)
		}
		t := v[i].Taint
		if v[i].Kind == Tainted {
			t = t.Under(facts)
		}
		if after == before && t == v[i].Taint {
			continue
		}
		if !isCopy {
			v, isCopy = slices.Clone(v), true
		}
		v[i].Facts, v[i].Taint = after, t
	}
	return v
}

// Proves returns the facts that a test gives about the input of each taint.
func (v Value) Proves(ruledOut func(*taint.Taint) hazard.Set) (facts *taint.Facts) {
	for i := range v {
		if t := v[i].Taint; t != nil {
			facts = taint.Both(facts, taint.Guarding(t.Input, ruledOut(t)))
		}
	}
	return facts
}

// RulesOut returns the facts that rule out the same hazards for the input of each taint.
func (v Value) RulesOut(hazards hazard.Set) *taint.Facts {
	return v.Proves(func(*taint.Taint) hazard.Set { return hazards })
}

// RulesOutIfMarked is like RulesOut, but only for the taints with any of the marks.
func (v Value) RulesOutIfMarked(marks taint.Marks, hazards hazard.Set) *taint.Facts {
	return v.Proves(func(t *taint.Taint) hazard.Set {
		if t.Is(marks) {
			return hazards
		}
		return 0
	})
}
