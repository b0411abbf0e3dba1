package flow

import (
	"slices"

	"github.com/toolfence/toolfence/internal/source/ir"
)

// collectionMethod returns nil for a method that lists, records and promises do not have.
func (f *frame) collectionMethod(name string, c *call) value {
	v, first := c.receiver, c.args.argument(0).orAnything()
	if first.has(function) || slices.Contains([]string{"filter", "map", "then"}, name) && !first.has(tainted) {
		if result := f.withCallback(name, v, first, c.at); result != nil {
			return result
		}
	}
	switch name {
	case "includes", "has", "hasOwnProperty":
		return f.contains(v, first)
	case "issuperset":
		return f.contains(v, f.elements(first))
	case "issubset":
		return f.contains(first, f.elements(v))
	case "difference":
		return f.not(f.contains(first, f.elements(v)))
	case "intersection":
		return f.contains(first, f.elements(v))
	case "isdisjoint":
		return f.not(f.contains(first, f.elements(v)))
	case "join":
		return f.joinWith(c.at, first, v)
	case "indexOf", "lastIndexOf", "index", "count", "findIndex":
		return anything
	}
	if !v.has(list) && !v.has(record) && !v.has(tainted) {
		return nil
	}
	switch name {
	case "get", "pop", "at", "shift", "setdefault":
		return f.fetch(name, c)
	case "keys":
		return f.pairs(v, c.at, func(key, _ value) value { return key })
	case "values":
		return f.valuesOf(v, c.at)
	case "items", "entries":
		return f.entries(v, c.at)
	case "copy", "slice", "flat", "sort", "reverse", "toSorted", "model_dump", "dict", "splice":
		return f.copyOf(v, c.at)
	case "concat", "union":
		return f.joinLists(c.at, append([]value{v}, c.args.items...)...)
	}
	return f.change(name, c)
}

func (f *frame) copyOf(v value, at *ir.Node) value {
	return v.each(func(o *option) value {
		switch o.kind {
		case list:
			return f.slice(value{*o}, at)
		case record, instance:
			return f.mergeRecords(f.newObject(record, at), value{*o})
		}
		return value{*o}
	})
}

func (f *frame) fetch(name string, c *call) value {
	key, fallback := c.args.argument(0), c.args.argument(1, "default")
	if c.receiver.has(tainted) && key == nil {
		return f.pieces(c.receiver, name)
	} else if key == nil {
		return f.elements(c.receiver).orAnything()
	}
	if o := c.receiver.first(record); o != nil && name == "setdefault" {
		f.put(o.object, key, fallback.orAnything())
	}
	found := f.index(c.receiver, key, c.at)
	if fallback == nil || !found.has(nothing) && !found.has(tainted) && !found.has(unknown) {
		return found
	}
	return join(found.where(func(o *option) bool { return o.kind != nothing }), fallback.asDefaults())
}

// change applies a method that adds to a list or record.
func (f *frame) change(name string, c *call) value {
	holder := c.receiver[0].object
	if holder == nil {
		return nil
	}
	switch name {
	case "append", "push", "add", "insert", "unshift":
		if name == "insert" {
			c = c.with(c.args.from(1))
		}
		added := len(holder.items)
		for _, item := range c.args.items {
			f.addItem(holder, item)
		}
		if name == "insert" || name == "unshift" {
			holder.items = slices.Concat(holder.items[added:], holder.items[:added])
		}
	case "extend":
		f.extend(holder, c.args.argument(0))
	case "set":
		f.put(holder, c.args.argument(0).orAnything(), c.args.argument(1).orAnything())
	case "update":
		f.mergeRecords(holder, join(f.fromEntries(c.args), none))
	case "delete", "remove", "clear", "discard":
	default:
		return nil
	}
	f.acts++
	return anything
}

// addItem keeps the order of a list that is being built. One that only collects gets no longer than it must.
func (f *frame) addItem(o *object, item value) {
	f.noteStore(o, item)
	item = item.under(f.factsFor(item))
	recent := slices.Concat(o.items[max(len(o.items)-8, 0):]...)
	if o.id <= f.firstOfEntry || item[0].repeats(recent) || len(o.items) > maxOfKind && item[0].object == nil {
		o.addRest(nil, item)
	} else {
		o.push(item)
	}
}
