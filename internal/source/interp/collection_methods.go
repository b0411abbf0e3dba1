package interp

import (
	"slices"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/value"
)

// collectionMethod returns nil for a method that lists, records and promises do not have.
func (f *Frame) collectionMethod(name string, c *Call) value.Value {
	v, first := c.Receiver, c.Args.Argument(0).OrAnything()
	if name == "reduce" && f.isSettingUp && first.Has(value.Function) && len(c.Args.Items) == 2 && v.Is(value.List) {
		return f.reduced(v, first, c.Args.Items[1], c.At)
	}
	alwaysTakesCallback := name == "filter" || name == "map" || name == "then"
	if first.Has(value.Function) || alwaysTakesCallback && !first.IsTainted() {
		if result := f.callbackMethod(name, v, first, c.At); result != nil {
			return result
		}
	}
	switch name {
	case "includes", "has", "hasOwnProperty":
		return f.contains(v, first)
	case "issuperset":
		return f.contains(v, f.Elements(first))
	case "issubset", "intersection":
		return f.contains(first, f.Elements(v))
	case "difference", "isdisjoint":
		return not(f.contains(first, f.Elements(v)))
	case "__subclasses__":
		if v.Is(value.Class) {
			return f.NewList(c.At, f.subclasses[v[0].Object]...).Value()
		}
	case "join":
		return f.JoinWith(c.At, first, v)
	case "indexOf", "lastIndexOf", "index", "count", "findIndex":
		return value.Anything
	}
	if !v.Has(value.List) && !v.Has(value.Record) && !v.IsTainted() {
		return nil
	}
	switch name {
	case "get", "pop", "at", "shift", "setdefault":
		return f.fetch(name, c)
	case "keys":
		return f.listKeys(v, c.At)
	case "values":
		return f.ListValues(v, c.At)
	case "items", "entries":
		return f.listEntries(v, c.At)
	case "flat":
		return f.flattened(v, c.At)
	case "copy", "slice", "sort", "reverse", "toSorted", "model_dump", "dict", "splice":
		return f.copyOf(v, c.At)
	case "concat", "union":
		return f.joinLists(c.At, append([]value.Value{v}, c.Args.Items...)...)
	}
	return f.mutate(name, c)
}

func (f *Frame) flattened(v value.Value, at *ir.Node) value.Value {
	if !f.isSettingUp || !v.Has(value.List) {
		return f.copyOf(v, at)
	}
	flat := f.NewList(at)
	for _, item := range f.AsList(v, at).Contents() {
		f.addFlat(flat, item)
	}
	return flat.Value()
}

// addFlat adds the elements of a list, and anything else as it is.
func (f *Frame) addFlat(list *value.Object, v value.Value) {
	f.extend(list, v.Without(value.Record))
	if records := v.Only(value.Record); records != nil {
		list.Push(records)
	}
}

func (f *Frame) copyOf(v value.Value, at *ir.Node) value.Value {
	return f.each(v, func(o *value.Option) value.Value {
		switch o.Kind {
		case value.List:
			return f.slice(o.Value(), at)
		case value.Record, value.Instance:
			return f.MergeRecords(f.NewRecord(at), o.Value())
		}
		return o.Value()
	})
}

// fetch applies a method that takes one thing out of a list or record.
func (f *Frame) fetch(name string, c *Call) value.Value {
	key, fallback := c.Args.Argument(0), c.Args.Argument(1, "default")
	if key == nil && c.Receiver.IsTainted() {
		return f.pieces(c.Receiver, name)
	}
	if key == nil && c.Receiver.Is(value.List) && f.isRestOfArguments(c.Receiver[0].Object) {
		return takeArgument(c.Receiver[0].Object, name == "shift")
	}
	if key == nil {
		return f.Elements(c.Receiver).OrAnything()
	}
	if o := c.Receiver.First(value.Record); o != nil && name == "setdefault" {
		f.put(o.Object, key, fallback.OrAnything())
	}
	found := f.index(c.Receiver, key, c.At)
	mayBeMissing := found.Has(value.Nothing) || found.IsTainted() || found.Has(value.Unknown)
	if fallback == nil || !mayBeMissing {
		return found
	}
	return value.Join(found.Without(value.Nothing), fallback.AsDefaults())
}

// mutate applies a method that changes a list or record, and returns nil for any other.
func (f *Frame) mutate(name string, c *Call) value.Value {
	holder := c.Receiver[0].Object
	if holder == nil {
		return nil
	}
	switch name {
	case "append", "push", "add":
		f.addItems(holder, c.Args.Items)
	case "unshift":
		f.prependItems(holder, c.Args.Items)
	case "insert":
		f.prependItems(holder, c.Args.From(1).Items)
	case "extend":
		f.extend(holder, c.Args.Argument(0))
	case "set":
		f.put(holder, c.Args.Argument(0).OrAnything(), c.Args.Argument(1).OrAnything())
	case "update":
		if f.isSettingUp && holder.Kind == value.Record {
			putFirst(holder, c.Args.Argument(0))
		}
		f.MergeRecords(holder, value.Join(f.makeRecord(c.Args), value.None))
	case "delete", "remove", "clear", "discard":
	default:
		return nil
	}
	f.actions++
	return value.Anything
}

func (f *Frame) addItems(list *value.Object, items []value.Value) {
	for _, item := range items {
		f.addItem(list, item)
	}
}

func (f *Frame) prependItems(list *value.Object, items []value.Value) {
	before := len(list.Items)
	f.addItems(list, items)
	f.steps -= len(list.Items) / optionsPerStep
	list.Items = slices.Concat(list.Items[before:], list.Items[:before])
}
