package interp

import (
	"slices"

	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

// listMarks say that a taint stands for a list. They are lost when something is taken out of it.
const listMarks = taint.InPieces | taint.InWords | taint.Spread

// pieces returns what is computed from a value's taints by an operation that keeps only part of them.
func (e *Engine) pieces(v value.Value, operation string) value.Value {
	cut := v.Taints().Retaint(func(t *taint.Taint) {
		t.Input = e.Inputs.Piece(t.Input, operation)
		t.Marks &^= listMarks | taint.ParsedURL | taint.Ancestor | taint.Relative
	})
	return mayBeEmpty(cut)
}

func mayBeEmpty(v value.Value) value.Value {
	if !slices.ContainsFunc(v, func(o value.Option) bool { return o.Truth != value.Maybe }) {
		return v
	}
	return v.Changed(func(o *value.Option) { o.Truth = value.Maybe })
}

// TaintsWithin returns the taints of a value and of what it holds, down to a depth.
func (e *Engine) TaintsWithin(v value.Value, depth int) value.Value {
	if depth == 0 || !slices.ContainsFunc(v, holdsTaint) {
		return v.Taints()
	}
	e.searches++
	var found value.Union
	e.gatherTaints(&found, v, depth)
	return found.Value()
}

func holdsTaint(o value.Option) bool { return o.Kind.IsContainer() && o.Object.IsTainted }

// gatherTaints looks into an object again only if it may now look deeper, however many others refer to it.
func (e *Engine) gatherTaints(found *value.Union, v value.Value, depth int) {
	found.Add(v.Taints())
	for i := range v {
		if depth == 0 || !holdsTaint(v[i]) || !v[i].Object.Visit(e.searches, depth) || e.IsExhausted() {
			continue
		}
		for _, held := range v[i].Object.Contents() {
			e.steps -= 1 + len(held)/optionsPerStep
			e.gatherTaints(found, held, depth-1)
		}
	}
}
