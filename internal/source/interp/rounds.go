package interp

import (
	"slices"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/value"
)

const maxOrderedCollections = 4

// inOrder makes one list of what a loop goes through while the program sets up, so that each element gets its own round.
func (f *Frame) inOrder(collection value.Value) value.Value {
	collection = f.generated(collection)
	isEmpty := collection.Is(value.List) && len(collection[0].Object.Contents()) == 0
	if f.isSettingUp && isEmpty {
		return f.NewList(collection[0].Object.Site, supposedElement).Value()
	}
	if !f.isSettingUp || collection.Is(value.List) || len(collection) > maxOrderedCollections {
		return collection
	}
	known := collection.Only(value.List, value.Record)
	if known == nil {
		return collection
	}
	at := known[0].Object.Site
	list := f.NewList(at)
	for i := range collection {
		switch o := &collection[i]; {
		case o.Kind != value.Record:
			f.extend(list, o.Value().Only(value.List))
		case f.language.LoopsOverKeys:
			f.extend(list, f.listKeys(o.Value(), at))
		default:
			f.extend(list, f.listEntries(o.Value(), at))
		}
	}
	if others := f.Elements(collection.Without(value.List).Without(value.Record)); others != nil {
		list.Push(others)
	}
	if !slices.ContainsFunc(list.Items, mayDefine) {
		return collection
	}
	return list.Value()
}

func mayDefine(item value.Value) bool { return item[0].Object != nil || item[0].Kind == value.Text }

func (f *Frame) positionsIn(v value.Value, at *ir.Node) value.Value {
	if !f.isSettingUp || !v.Is(value.List) || v[0].Object.Version > 0 || !slices.ContainsFunc(v[0].Object.Items, mayDefine) {
		return value.Anything
	}
	positions := f.NewList(at)
	for i := range v[0].Object.Items {
		positions.Push(value.Position(i))
	}
	return positions.Value()
}

func (f *Frame) noteYielded() {
	if f.isSettingUp && len(f.result) > 1 {
		for _, o := range f.result.Only(value.List, value.Record, value.Instance, value.Function, value.Class, value.Module) {
			f.yielded[o.Object] = true
		}
	}
}

// generated lists what a generator has yielded, since its result is all of that joined. Any other value stays as it is.
func (f *Frame) generated(v value.Value) value.Value {
	if !f.isSettingUp || len(v) < 2 || slices.ContainsFunc(v, func(o value.Option) bool { return !f.yielded[o.Object] }) {
		return v
	}
	list := f.NewList(v[0].Object.Site)
	for i := range v {
		list.Push(v[i].Value())
	}
	return list.Value()
}

// supposedElement is what a loop over an empty list is run with, since the list may yet be filled.
var supposedElement = value.Value{{}}

func isSupposed(element value.Value) bool {
	return len(element) > 0 && &element[0] == &supposedElement[0]
}

// enterLoop returns the function that leaves it.
func (e *Engine) enterLoop(elements []value.Value) (leave func()) {
	supposing, unrolling := e.supposing, e.unrolling
	if len(elements) > 1 {
		e.unrolling++
	} else if len(elements) == 1 && isSupposed(elements[0]) {
		e.supposing++
	}
	return func() { e.supposing, e.unrolling = supposing, unrolling }
}

// IsSupposing reports whether the current path cannot be taken as far as is known, or only with a setting changed.
func (f *Frame) IsSupposing() bool { return f.supposing > 0 || f.facts.Settings() > 0 }

// reduced runs reduce element by element.
func (f *Frame) reduced(v, callback, result value.Value, at *ir.Node) value.Value {
	f.repeat(f.roundsOver(v), func(element value.Value) { result = f.CallBack(callback, at, result, element, value.Anything) })
	return result
}
