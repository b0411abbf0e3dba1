package interp

import (
	"slices"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

// JoinAll joins many values, and charges for the work.
func (e *Engine) JoinAll(values []value.Value) value.Value {
	var joined value.Union
	for _, v := range values {
		e.steps -= 1 + len(v)/optionsPerStep
		joined.Add(v)
	}
	return joined.Value()
}

// each is Value.Each, but charges for the work and stops with the budget.
func (e *Engine) each(v value.Value, do func(*value.Option) value.Value) value.Value {
	return v.Each(func(o *value.Option) value.Value {
		if e.IsExhausted() {
			return value.Anything
		}
		result := do(o)
		if len(v) > 1 {
			e.steps -= 1 + len(result)/optionsPerStep
		}
		return result
	})
}

// Elements returns what a loop over the value would see.
func (f *Frame) Elements(v value.Value) value.Value {
	return f.each(v, func(o *value.Option) value.Value {
		switch o.Kind {
		case value.List:
			joined, work := o.Object.Joined()
			f.steps -= (work + len(joined)) / optionsPerStep
			return joined.Unmarked(taint.Spread)
		case value.Record, value.Module:
			if f.language.LoopsOverKeys {
				return f.anyKey(o)
			}
			return f.Elements(f.listEntries(o.Value(), o.Object.Site))
		case value.Tainted:
			// The elements of what may be a string are its characters.
			return value.Value{{Kind: value.Tainted, Taint: o.Taint}}.Retaint(func(t *taint.Taint) {
				t.Marks &^= taint.Spread
				t.Marks |= taint.InPieces
			})
		case value.Text:
			return anyCharacter(o)
		case value.Nothing:
			return nil
		case value.Class:
			return f.Elements(f.ListValues(o.Value(), o.Object.Site))
		}
		return value.Anything
	})
}

func anyCharacter(o *value.Option) (all value.Value) {
	if o.IsPartial || len(o.Text) > value.MaxOfKind {
		return value.Anything
	}
	for _, r := range o.Text {
		all = value.Join(all, value.TextAt(string(r), o.At))
	}
	return all
}

func (f *Frame) anyKey(o *value.Option) (keys value.Value) {
	names := f.namesOf(o)
	for _, name := range names[:min(len(names), value.MaxOfKind-1)] {
		keys = append(keys, value.TextAt(name, o.Object.Site)...)
	}
	if len(names) >= value.MaxOfKind {
		keys = append(keys, value.Anything...)
	}
	return value.Join(keys, o.Object.Keys)
}

// AsList returns the items of a value that is used as a list.
func (f *Frame) AsList(v value.Value, at *ir.Node) *value.Object {
	if v.Is(value.List) && v[0].Facts == nil {
		return v[0].Object
	}
	list := f.NewList(at)
	f.extend(list, v)
	return list
}

// itemsToCopy returns the contents of a list. Once the program is set up, the end of a long one is joined into one item,
// so that lists which are made of lists stop growing.
func (f *Frame) itemsToCopy(list *value.Object) []value.Value {
	const maxItems = 32
	items := list.Contents()
	if f.isSettingUp || len(items) <= maxItems {
		return items
	}
	return append(slices.Clone(items[:maxItems-1]), f.JoinAll(items[maxItems-1:]))
}

// extend adds the elements of a value to a list.
func (f *Frame) extend(list *value.Object, v value.Value) {
	var unordered value.Value
	for i := 0; i < len(v) && !f.IsExhausted(); i++ {
		switch from := &v[i]; from.Kind {
		case value.List:
			for _, item := range f.itemsToCopy(from.Object) {
				f.steps -= 1 + len(item)/optionsPerStep
				list.Push(item.Under(taint.Both(f.factsFor(item), from.Facts)))
			}
		case value.Record:
			unordered = value.Join(unordered, f.Elements(from.Value()))
		case value.Nothing:
		default:
			unordered = value.Join(unordered, from.Value().Marked(taint.Spread))
		}
	}
	if unordered != nil {
		list.Push(unordered.Under(f.factsFor(unordered)))
	}
}

func (f *Frame) joinLists(at *ir.Node, lists ...value.Value) value.Value {
	joined := f.NewList(at)
	for _, v := range lists {
		f.extend(joined, v)
	}
	return joined.Value()
}

// listFields makes a list with an item for each field of an object.
func (f *Frame) listFields(v value.Value, at *ir.Node, item func(key, held value.Value) value.Value) value.Value {
	list := f.NewList(at)
	for i := 0; i < len(v) && !f.IsExhausted(); i++ {
		switch o := &v[i]; o.Kind {
		case value.Record, value.Instance, value.Class, value.Module:
			for _, name := range f.namesOf(o) {
				list.Push(item(value.TextAt(name, at), f.MemberOf(o, name, at)))
			}
			if o.Object.Rest != nil {
				list.Push(item(o.Object.Keys.OrAnything(), o.Object.Rest))
			}
		case value.List:
			for _, held := range f.itemsToCopy(o.Object) {
				f.steps--
				list.Push(item(value.Anything, held))
			}
		case value.Tainted:
			list.Push(item(f.pieces(o.Value(), "keys"), o.Value()))
		default:
			list.Push(item(value.Anything, value.Anything))
		}
	}
	return list.Value()
}

func (f *Frame) listKeys(v value.Value, at *ir.Node) value.Value {
	return f.listFields(v, at, func(key, _ value.Value) value.Value { return key })
}

// ListValues makes a list of what an object holds.
func (f *Frame) ListValues(v value.Value, at *ir.Node) value.Value {
	return f.listFields(v, at, func(_, held value.Value) value.Value { return held })
}

func (f *Frame) listEntries(v value.Value, at *ir.Node) value.Value {
	return f.listFields(v, at, func(key, held value.Value) value.Value { return f.NewList(at, key, held).Value() })
}

// makeList makes a list of a value's elements, mapped by the call's second argument if that is a function.
func (f *Frame) makeList(v value.Value, c *Call) value.Value {
	if len(c.Args.Items) == 0 {
		return f.NewList(c.At).Value()
	}
	if callback := c.Args.Argument(1); callback.Has(value.Function) {
		return f.mapList(v, callback, c.At)
	}
	return f.each(f.generated(v), func(o *value.Option) value.Value {
		switch {
		case o.Kind == value.Record && f.language.LoopsOverKeys:
			return f.listKeys(o.Value(), c.At)
		case o.Kind == value.Record, o.Kind == value.Text && o.IsConstant():
			return f.NewList(c.At, f.Elements(o.Value()).OrAnything()).Value()
		}
		return f.copyOf(o.Value(), c.At)
	})
}

// makeRecord makes a record of pairs, other records and keywords.
func (f *Frame) makeRecord(args *value.Object) value.Value {
	at := args.Site
	record := f.NewRecord(at)
	for _, source := range args.Items {
		f.MergeRecords(record, source.Only(value.Record, value.Instance, value.Tainted, value.Unknown, value.External))
		for _, pair := range f.AsList(source.Only(value.List), at).Contents() {
			if f.steps--; f.IsExhausted() {
				break
			}
			f.put(record, f.index(pair, value.Position(0), at), f.index(pair, value.Position(1), at))
		}
	}
	f.MergeRecords(record, args.AsRecord().Value())
	f.noteBuilt(record)
	return record.Value()
}

// zip makes a list whose one row stands for all, unless the program sets up and the columns are known.
func (f *Frame) zip(columns []value.Value, at *ir.Node) value.Value {
	isUneven := func(v value.Value) bool {
		return !v.Is(value.List) || v[0].Object.Rest != nil || len(v[0].Object.Items) != len(columns[0][0].Object.Items)
	}
	if f.isSettingUp && len(columns) > 0 && !slices.ContainsFunc(columns, isUneven) {
		rows := f.NewList(at)
		for i := range columns[0][0].Object.Items {
			cells := make([]value.Value, len(columns))
			for j, column := range columns {
				cells[j] = column[0].Object.Items[i]
			}
			rows.Push(f.NewList(at, cells...).Value())
		}
		return rows.Value()
	}
	row := f.NewList(at)
	for _, column := range columns {
		row.Push(f.Elements(column).OrAnything())
	}
	row.Version = 0
	return f.NewList(at, row.Value()).Value()
}

// testItems asks whether every item of a list is true, or whether some item is.
func (f *Frame) testItems(v value.Value, at *ir.Node, isEvery bool) value.Value {
	nonEmpty := v.Where(func(o *value.Option) bool { return o.Truth != value.No })
	var answers value.Value
	for _, item := range f.AsList(nonEmpty, at).Contents() {
		f.steps -= 2 + len(item)/optionsPerStep
		answers = f.accumulate(answers, item, isEvery)
	}
	if len(answers) == 1 {
		// The list may be empty, so the other answer is possible too.
		return value.Join(answers, value.Value{value.Bool(answers[0].Truth == value.No)})
	}
	return answers.OrAnything()
}
