package interp

import (
	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

// proves returns what a test says of each taint, and of the argument that the taint was cut from: a test of any piece
// is an attempt to guard the whole, and a test of an address that was looked up is one of the name.
func proves(v value.Value, test func(*taint.Taint) hazard.Set) (facts *taint.Facts) {
	for i := range v {
		t := v[i].Taint
		if t == nil {
			continue
		}
		ruledOut := test(t)
		if ruledOut&hazard.Literals != 0 && t.Is(taint.LookedUp) {
			ruledOut |= hazard.NamedAddress
		}
		facts = taint.Both(facts, taint.Guarding(t.Input, ruledOut))
		if t.Input.IsPiece && ruledOut != hazard.All {
			facts = taint.Both(facts, taint.Guarding(t.Input.Whole(), ruledOut&hazard.Attempts))
		}
	}
	return facts
}

// rulesOut is proves for a test that says the same of each taint.
func rulesOut(v value.Value, hazards hazard.Set) *taint.Facts {
	return proves(v, func(*taint.Taint) hazard.Set { return hazards })
}

// ofWhole rules hazards out for the arguments that a value was cut from.
func ofWhole(v value.Value, hazards hazard.Set) (facts *taint.Facts) {
	for _, o := range v.Taints() {
		facts = taint.Both(facts, taint.Guarding(o.Taint.Input.Whole(), hazards))
	}
	return facts
}
