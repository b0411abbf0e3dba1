package flow

import (
	"slices"

	"github.com/toolfence/toolfence/internal/source/ir"
)

// object is anything on the heap: a record, a list, an instance, a class, a closure, a scope, or the arguments of a call.
type object struct {
	id   int
	kind kind
	// site is where it was made.
	site *ir.Node

	fields map[string]value
	order  []string
	items  []value
	// rest is what it holds under keys that are not known, and keys what those may be.
	rest, keys value
	// version counts its changes, so that a summary made before one is not used after it.
	version   int
	isTainted bool

	// bases are a class's bases, an instance's class, or the modules whose names a module takes over.
	bases value
	// outer is the scope around a scope, closure or class.
	outer *object
	// code is the function of a closure or scope, or the body of a class.
	code *ir.Function
	// owner is the class that a method was defined in.
	owner *object
	// wrapped is the function that a closure stands in for.
	wrapped value
	// receiver is what a library's method was called on.
	receiver *option
	// specimen is a class's instance for when the real one is not known.
	specimen value
	// validators are a model's, by field.
	validators map[string]value
}

const maxItems = 4096

func (e *engine) newObject(k kind, site *ir.Node) *object {
	e.objects++
	return &object{id: e.objects, kind: k, site: site}
}

func (e *engine) newList(site *ir.Node, items ...value) *object {
	o := e.newObject(list, site)
	for _, item := range items {
		o.push(item)
	}
	o.version = 0
	return o
}

func (o *object) value() value {
	if o.kind == list || o.kind == record {
		return value{{kind: o.kind, object: o}} // Python takes an empty one for false
	}
	return value{{kind: o.kind, object: o, truth: yes}}
}

func (o *object) carriesTaint() bool {
	for ; o != nil && o.kind != module; o = o.outer {
		if o.isTainted {
			return true
		}
	}
	return false
}

func (o *object) note(v value) {
	o.version++
	o.isTainted = o.isTainted || v.carriesTaint()
}

// set replaces a field.
func (o *object) set(name string, v value) {
	if o.fields == nil {
		o.fields = map[string]value{}
	}
	if _, exists := o.fields[name]; !exists && o.code == nil {
		o.order = append(o.order, name)
	}
	o.fields[name] = v
	o.note(v)
}

// add widens a field, since other ways through the program may have left it as it was.
func (o *object) add(name string, v value) {
	if joined := widen(o.fields[name], v); len(joined) > len(o.fields[name]) {
		o.set(name, joined)
	}
}

func (o *object) addRest(key, v value) {
	o.keys = widen(o.keys, key)
	if joined := widen(o.rest, v); len(joined) > len(o.rest) {
		o.rest = joined
		o.note(join(v, key))
	}
}

// widen takes in only a few objects from one site, so that running code again soon changes nothing.
func widen(old, v value) value {
	return join(old, v.where(func(next *option) bool { return !next.repeats(old) }))
}

// repeats reports whether an object is one more of many that are alike. One with a name may be a tool.
func (o *option) repeats(others value) bool {
	most := 2
	switch {
	case o.object == nil, o.object.fields["name"].isOneConstant():
		return false
	case o.kind == function:
		most = maxOfKind
	case o.kind == instance && !o.object.isTainted:
		most = 1
	}
	for i := range others {
		if others[i].object != nil && others[i].object.site == o.object.site {
			most--
		}
	}
	return most <= 0
}

func (o *object) push(v value) {
	if len(o.items) == maxItems {
		o.addRest(nil, v)
		return
	}
	o.items = append(o.items, v)
	o.note(v)
}

// contents returns each item or field, and then the rest.
func (o *object) contents() []value {
	all := slices.Clone(o.items)
	for _, name := range o.order {
		all = append(all, o.fields[name])
	}
	if o.rest != nil {
		all = append(all, o.rest)
	}
	return all
}

// argument returns the argument at a position, or else under one of the keywords.
func (o *object) argument(at int, keywords ...string) value {
	if at >= 0 && at < len(o.items) {
		return o.items[at]
	}
	for _, keyword := range keywords {
		if v := o.fields[keyword]; v != nil {
			return v
		}
	}
	return nil
}

// from returns the same arguments without the first few.
func (o *object) from(at int) *object {
	rest := *o
	rest.items = o.items[min(at, len(o.items)):]
	return &rest
}

func (e *engine) joinAll(values []value) (joined value) {
	for _, v := range values {
		e.steps -= 1 + len(joined)/16
		joined = join(joined, v)
	}
	return joined
}

// taintsWithin returns the taints of a value and of what it holds.
func (e *engine) taintsWithin(v value, depth int) value {
	found := v.only(tainted)
	for i := range v {
		if o := &v[i]; depth > 0 && o.kind >= record && o.kind <= instance && o.object.isTainted {
			for _, held := range o.object.contents() {
				e.steps--
				found = join(found, e.taintsWithin(held, depth-1))
			}
		}
	}
	return found
}
