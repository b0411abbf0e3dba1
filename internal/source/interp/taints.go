package interp

import (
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
	return v.Changed(func(o *value.Option) { o.Truth = value.Maybe })
}

// TaintsWithin returns the taints of a value and of what it holds, down to a depth.
func (e *Engine) TaintsWithin(v value.Value, depth int) value.Value {
	found := v.Taints()
	if depth == 0 {
		return found
	}
	for i := range v {
		if o := &v[i]; o.Kind.IsContainer() && o.Object.IsTainted {
			for _, held := range o.Object.Contents() {
				e.steps--
				found = value.Join(found, e.TaintsWithin(held, depth-1))
			}
		}
	}
	return found
}
