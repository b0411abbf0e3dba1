package flow

import (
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
