package flow

import (
	"slices"

	"github.com/toolfence/toolfence/internal/source/ir"
)

// elements returns what a loop over the value would see.
func (f *frame) elements(v value) value {
	return v.each(func(o *option) value {
		switch o.kind {
		case list:
			return f.joinAll(o.object.contents()).retaint(func(t *taint) { t.marks &^= spread })
		case record, module:
			if f.language == ir.Script {
				return f.elements(f.entries(value{*o}, o.object.site))
			}
			return f.keysOf(o)
		case tainted:
			// The elements of what may be a string are its characters.
			return value{{kind: tainted, taint: o.taint}}.retaint(func(t *taint) { t.marks = t.marks&^spread | inPieces })
		case text:
			return f.characters(o)
		case nothing:
			return nil
		case class:
			return f.elements(f.valuesOf(value{*o}, o.object.site))
		}
		return anything
	})
}

func (f *frame) characters(o *option) (all value) {
	if o.isPartial || len(o.text) > maxOfKind {
		return anything
	}
	for _, r := range o.text {
		all = join(all, textAt(string(r), o.at))
	}
	return all
}

func (f *frame) keysOf(o *option) (keys value) {
	names := f.namesOf(o)
	for _, name := range names[:min(len(names), maxOfKind-1)] {
		keys = append(keys, textAt(name, o.object.site)...)
	}
	if len(names) >= maxOfKind {
		keys = append(keys, anything...)
	}
	return join(keys, o.object.keys)
}

// asList returns the items of a value that is used as a list.
func (f *frame) asList(v value, at *ir.Node) *object {
	if len(v) == 1 && v[0].kind == list && v[0].facts == nil {
		return v[0].object
	}
	o := f.newList(at)
	f.extend(o, v)
	return o
}

// extend adds the elements of a value to a list.
func (f *frame) extend(o *object, v value) {
	var plain value
	for i := range v {
		switch from := &v[i]; from.kind {
		case list:
			for _, item := range from.object.contents() {
				f.steps--
				o.push(item.under(both(f.factsFor(item), from.facts)))
			}
		case record:
			plain = join(plain, f.elements(value{*from}))
		case nothing:
		default:
			plain = join(plain, value{*from}.marked(spread))
		}
	}
	if plain != nil {
		o.push(plain.under(f.factsFor(plain)))
	}
}

// factsFor returns the facts that a value must take along when it is stored.
func (f *frame) factsFor(v value) *facts {
	if !v.has(tainted) {
		return nil
	}
	return f.facts
}

func (f *frame) joinLists(at *ir.Node, lists ...value) value {
	joined := f.newList(at)
	for _, v := range lists {
		f.extend(joined, v)
	}
	return joined.value()
}

// pairs makes a list with an item for each field of an object.
func (f *frame) pairs(v value, at *ir.Node, item func(key, held value) value) value {
	all := f.newList(at)
	for i := range v {
		switch o := &v[i]; o.kind {
		case record, instance, class, module:
			for _, name := range f.namesOf(o) {
				all.push(item(textAt(name, at), f.memberOf(o, name, at)))
			}
			if o.object.rest != nil {
				all.push(item(o.object.keys.orAnything(), o.object.rest))
			}
		case list:
			for _, held := range o.object.contents() {
				all.push(item(anything, held))
			}
		case tainted:
			all.push(item(f.pieces(value{*o}, "keys"), value{*o}))
		default:
			all.push(item(anything, anything))
		}
	}
	return all.value()
}

func (f *frame) entries(v value, at *ir.Node) value {
	return f.pairs(v, at, func(key, held value) value { return f.newList(at, key, held).value() })
}

func (f *frame) valuesOf(v value, at *ir.Node) value {
	return f.pairs(v, at, func(_, held value) value { return held })
}

// fromEntries makes a record of pairs, other records and keywords.
func (f *frame) fromEntries(args *object) value {
	made := f.newObject(record, args.site)
	for _, source := range args.items {
		f.mergeRecords(made, source.only(record, instance, tainted, unknown, external))
		for _, pair := range f.asList(source.only(list), args.site).contents() {
			f.put(made, f.index(pair, value{{kind: number, text: "0"}}, args.site), f.index(pair, value{{kind: number, text: "1"}}, args.site))
		}
	}
	keywords := *args
	keywords.kind = record
	f.mergeRecords(made, keywords.value())
	f.consider(made)
	return made.value()
}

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

// withCallback returns nil for a method that takes none.
func (f *frame) withCallback(name string, v, callback value, at *ir.Node) value {
	onEach := func(use func(element, result value)) {
		f.repeat(f.roundsOver(v), func(element value) {
			if v.has(record) && name == "forEach" {
				use(element, f.callBack(callback, at, f.index(element, value{{kind: number, text: "1"}}, at), f.index(element, value{{kind: number, text: "0"}}, at)))
			} else {
				use(element, f.callBack(callback, at, element, anything))
			}
		})
	}
	made := f.newList(at)
	var answers value
	switch name {
	case "then":
		return f.callBack(callback, at, v)
	case "catch", "finally":
		f.merge(false, f.try(nil, func() value { return f.callBack(callback, at, anything) }), f.try(nil, func() value { return nil }))
		return v
	case "forEach":
		onEach(func(value, value) {})
		return none
	case "map":
		if v[0].truth == no {
			return v
		}
		onEach(func(_, result value) { made.push(asMany(result, v)) })
		return value{{kind: list, object: made, truth: v[0].truth}}
	case "flatMap":
		onEach(func(_, result value) { f.extend(made, result) })
		return made.value()
	case "reduce":
		return join(f.callBack(callback, at, anything, f.elements(v).orAnything()), anything)
	case "some", "every":
		onEach(func(_, result value) { answers = f.accumulate(answers, result, name == "every") })
		return answers.changed(func(o *option) {
			if o.truth == truthOf(name == "every") {
				o.facts = both(o.facts, f.comparedWith(v))
			}
		}).orAnything()
	case "filter", "find":
		onEach(func(element, result value) {
			if kept := f.sideOf(result, yes); kept.options != nil {
				made.push(asMany(element.under(kept.facts), v))
			}
			answers = f.accumulate(answers, result, false)
		})
		noneKept := f.sideOf(answers, no).facts
		if name == "find" {
			return append(slices.Clip(f.elements(made.value())), option{kind: nothing, truth: no, facts: noneKept})
		}
		made.version++
		return value{{kind: list, object: made, truth: yes}, {kind: list, object: f.newList(at), truth: no, facts: noneKept}}
	}
	return nil
}

// asMany marks what was made of each element of the caller's list as being as many.
func asMany(result, from value) value {
	if o := from.first(tainted); o != nil || from[0].kind == list && from[0].object.hasSpread() {
		return result.marked(spread)
	}
	return result
}

// accumulate joins the answers for one more element. Where all must agree, their facts add up.
func (f *frame) accumulate(answers, next value, allMustBe bool) value {
	if answers == nil {
		return f.not(f.not(next))
	}
	agreed, other := truthOf(allMustBe), truthOf(!allMustBe)
	all, one := booleanOf(allMustBe), booleanOf(!allMustBe)
	all.facts = both(f.sideOf(answers, agreed).facts, f.sideOf(next, agreed).facts)
	one.facts = f.sideOf(join(answers, next), other).facts
	return value{all, one}
}
