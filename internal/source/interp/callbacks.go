package interp

import (
	"slices"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

// callbackMethod runs a method of a list or a promise that takes a callback. It returns nil for any other.
func (f *Frame) callbackMethod(name string, v, callback value.Value, at *ir.Node) value.Value {
	switch name {
	case "then":
		return f.CallBack(callback, at, v)
	case "catch", "finally":
		called := f.try(nil, func() value.Value { return f.CallBack(callback, at, value.Anything) })
		f.merge(false, called, outcome{facts: f.facts})
		return v
	case "forEach":
		f.forEach(v, callback, at)
		return value.None
	case "map":
		return f.mapList(v, callback, at)
	case "flatMap":
		flat := f.NewList(at)
		f.onEachElement(v, callback, at, func(_, result value.Value) { f.addFlat(flat, result) })
		return flat.Value()
	case "reduce":
		return value.Join(f.CallBack(callback, at, value.Anything, f.Elements(v).OrAnything()), value.Anything)
	case "some", "every":
		return f.testElements(v, callback, at, name == "every")
	case "filter":
		kept, ifNone := f.filter(v, callback, at)
		kept.Version++ // its items are no longer where they were
		return value.Value{
			{Kind: value.List, Object: kept, Truth: value.Yes},
			{Kind: value.List, Object: f.NewList(at), Truth: value.No, Facts: ifNone},
		}
	case "find":
		kept, ifNone := f.filter(v, callback, at)
		return append(slices.Clip(f.Elements(kept.Value())), value.Option{Kind: value.Nothing, Truth: value.No, Facts: ifNone})
	}
	return nil
}

func (f *Frame) onEachElement(v, callback value.Value, at *ir.Node, use func(element, result value.Value)) {
	f.repeat(f.roundsOver(v), func(element value.Value) {
		if result := f.CallBack(callback, at, element, value.Anything); !isSupposed(element) {
			use(element, result)
		}
	})
}

func (f *Frame) forEach(v, callback value.Value, at *ir.Node) {
	f.repeat(f.roundsOver(v), func(element value.Value) {
		if v.Has(value.Record) {
			// A map gives each value, and then its key.
			f.CallBack(callback, at, f.index(element, value.Position(1), at), f.index(element, value.Position(0), at))
		} else {
			f.CallBack(callback, at, element, value.Anything)
		}
	})
}

func (f *Frame) mapList(v, callback value.Value, at *ir.Node) value.Value {
	if v[0].Truth == value.No {
		return v
	}
	mapped := f.NewList(at)
	f.onEachElement(v, callback, at, func(_, result value.Value) { mapped.Push(asMany(result, v)) })
	if mapped.Items == nil {
		mapped.Version++ // what it was made of may yet be filled
	}
	return value.Value{{Kind: value.List, Object: mapped, Truth: v[0].Truth}}
}

// filter returns the elements that may pass a test, and what holds if none does.
func (f *Frame) filter(v, test value.Value, at *ir.Node) (kept *value.Object, ifNone *taint.Facts) {
	kept = f.NewList(at)
	var answers value.Value
	f.onEachElement(v, test, at, func(element, result value.Value) {
		isUnset := f.isSettingUp && element.Is(value.Nothing) && len(result) == 1 && result[0].Truth == value.No
		if passed := f.sideOf(result, value.Yes); passed.options != nil && !isUnset {
			kept.Push(asMany(element.Under(passed.facts), v))
		}
		answers = f.accumulate(answers, result, false)
	})
	return kept, f.sideOf(answers, value.No).facts
}

// testElements asks whether every element passes a test, or whether some element does.
func (f *Frame) testElements(v, test value.Value, at *ir.Node, isEvery bool) value.Value {
	var answers value.Value
	f.onEachElement(v, test, at, func(_, result value.Value) { answers = f.accumulate(answers, result, isEvery) })
	return answers.Changed(func(o *value.Option) {
		if o.Truth == value.TruthOf(isEvery) {
			o.Facts = taint.Both(o.Facts, f.comparedWithRanges(v))
		}
	}).OrAnything()
}

// asMany marks what was made of each element of the caller's list as being as many.
func asMany(result, from value.Value) value.Value {
	if from.IsTainted() || from[0].Kind == value.List && from[0].Object.HasSpread() {
		return result.Marked(taint.Spread)
	}
	return result
}

// accumulate joins the answers for one more element. For the answer that all must agree on, their facts add up.
func (f *Frame) accumulate(answers, next value.Value, unanimous bool) value.Value {
	if answers == nil {
		return asBoolean(next)
	}
	all := value.Bool(unanimous)
	all.Facts = taint.Both(f.sideOf(answers, all.Truth).facts, f.sideOf(next, all.Truth).facts)
	one := value.Bool(!unanimous)
	one.Facts = f.sideOf(value.Join(answers, next), one.Truth).facts
	return value.Value{all, one}
}
