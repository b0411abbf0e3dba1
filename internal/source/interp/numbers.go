package interp

import (
	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

// convertedNumber names a number that was read from the whole of an input. It is harmless, but a test of it speaks for that input.
const convertedNumber = "%number"

// asGiven returns the taints that nothing has been taken out of, so that what is true of them is true of their input.
func asGiven(v value.Value) value.Value {
	return v.Where(func(o *value.Option) bool {
		return o.Taint != nil && o.Taint.RuledOut&^hazard.Attempts == 0 && !o.Taint.Input.IsPiece && !o.Taint.Is(taint.Hostname)
	})
}

// converted returns the number that an input spells, or NaN. It returns nil for any other value.
func (f *Frame) converted(v value.Value, c *Call) value.Value {
	text := asGiven(v)
	if text == nil {
		return nil
	}
	kept := f.NewList(c.At, text)
	kept.IsTainted = false
	return value.Value{{Kind: value.External, Text: convertedNumber, Object: kept}}
}

// spellingOfNumber returns the input that a converted number was read from, and any other value as it is.
func spellingOfNumber(v value.Value) value.Value {
	if len(v) == 1 && v[0].Kind == value.External && v[0].Text == convertedNumber {
		return v[0].Object.Argument(0)
	}
	return v
}
