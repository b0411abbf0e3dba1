package flow

import (
	"slices"
	"strconv"
	"strings"

	"github.com/toolfence/toolfence/internal/source/ir"
)

func (f *frame) member(v value, name string, at *ir.Node) value {
	if name == "params" && f.entry != nil && f.entry.readsRequests && !v.carriesTaint() {
		return f.entry.params
	}
	if len(v) == 1 && v[0].kind == nothing && !v[0].isDefault {
		return anything // it is set somewhere that was not seen
	}
	return v.each(func(o *option) value { return f.memberOf(o, name, at) }).orAnything()
}

func (f *frame) memberOf(o *option, name string, at *ir.Node) value {
	switch o.kind {
	case nothing:
		return value{*o}
	case tainted:
		return f.memberOfTaint(o, name, at)
	case external:
		return f.memberOfLibrary(o, name, at)
	case module:
		return f.exported(o.object, name)
	case record:
		if v := f.field(o.object, name, at); v != nil {
			return v
		} else if o.object.version > 0 {
			return unset
		}
		return none
	case instance, class:
		return f.attribute(o, name, at).orAnything()
	case function:
		return f.memberOfFunction(o, name)
	case list:
		return value{{truth: o.truth}} // its length
	case text, number:
		if strings.Contains(o.text, ir.Unread) {
			return value{*o} // a part of what could not be read
		}
		if name == "value" {
			return value{*o} // a member of an enumeration
		}
	}
	return anything
}

// field returns nil if an object is known not to have it.
func (f *frame) field(o *object, name string, at *ir.Node) value {
	if v := o.fields[name]; v != nil {
		return f.bind(f.settle(v), o)
	}
	return o.rest.each(func(held *option) value {
		if held.kind == tainted {
			return f.memberOfTaint(held, name, at)
		}
		return join(value{*held}, unset)
	})
}

// bind gives a script's methods their object.
func (f *frame) bind(v value, self *object) value {
	if f.language != ir.Script || !v.has(function) {
		return v
	}
	return v.changed(func(o *option) {
		if o.kind == function && o.self == nil && o.object.code.Binding != ir.Lexical {
			o.self = self
		}
	})
}

func (f *frame) memberOfFunction(o *option, name string) value {
	code := o.object.code
	switch {
	case o.object.fields[name] != nil:
		return o.object.fields[name]
	case name == "__name__":
		return textAt(code.Name, code.At)
	case name == "__doc__" && code.Doc != nil:
		return textAt(code.Doc.Text, code.Doc)
	case name == "fn", name == "__wrapped__", name == "func":
		return value{*o}
	case name == "prototype":
		return o.object.value()
	}
	return anything
}

var (
	hostMembers = []string{"hostname", "host", "netloc", "origin"}
	urlMembers  = []string{"href", "url"}
)

func (f *frame) memberOfTaint(o *option, name string, at *ir.Node) value {
	v, t := value{*o}, o.taint
	v[0].truth = maybe
	switch {
	case name == "length":
		return anything
	case t.is(parsedURL) && slices.Contains(hostMembers, name):
		return f.pieces(v, "host").marked(hostname)
	case t.is(parsedURL) && slices.Contains(urlMembers, name):
		return v
	case name == "parts":
		return v.marked(inPieces)
	case (name == "parents" || name == "parent") && t.is(resolved):
		return v.marked(ancestor)
	case t.is(isPath|inPath|resolved|parsedURL) || t.input.isPiece:
		// Properties such as path.name and address.is_private are modelled as calls.
		for _, model := range f.models.Lookup("." + name) {
			if model.Guard != "" {
				return f.guard(model, &call{at: at, name: name, receiver: v, args: f.newList(at)})
			}
		}
		return f.pieces(v, name)
	}
	return v.retaint(func(t *taint) {
		t.input, t.marks = f.child(t.input, name, false), t.marks&^(spread|inPieces|inWords)
	})
}

func (f *frame) index(v, key value, at *ir.Node) value {
	names := key.literals()
	isKnown := len(names) == len(key)
	if isKnown && len(key) == 1 && key[0].kind == text && !v.has(list) && !v.has(external) {
		return f.member(v, names[0], at)
	}
	return v.each(func(o *option) (found value) {
		switch {
		case o.kind == external && f.language == ir.Python && !strings.Contains(o.text, "()") && !f.isEnvironment(o):
			return f.generic(o.text, f.asList(key, at))
		case o.kind == class && f.language == ir.Python && !f.isEnumeration(o.object):
			return value{*o}
		case o.kind == tainted && (key.has(number) || !isKnown):
			return f.elementOfTaint(o, key, isKnown)
		case !isKnown:
			return f.anyMember(o, key)
		}
		for _, name := range names {
			if position, err := strconv.Atoi(name); o.kind != list {
				found = join(found, f.memberOf(o, name, at))
			} else if items := o.object.items; err == nil && position >= 0 && position < len(items) && o.object.version == 0 && !o.object.hasSpread() {
				found = join(found, items[position])
			} else {
				found = join(found, f.elements(value{*o}))
			}
		}
		return found
	}).orAnything()
}

func (o *object) hasSpread() bool {
	return slices.ContainsFunc(o.items, func(item value) bool { return item[0].kind == tainted && item[0].taint.is(spread) })
}

func (f *frame) elementOfTaint(o *option, key value, isKnown bool) value {
	if isKnown {
		return f.pieces(value{*o}, key.literal())
	}
	return f.elements(value{*o})
}

// anyMember looks up a key that is not known. To find one is to prove that the key was among those listed.
func (f *frame) anyMember(o *option, key value) (found value) {
	switch o.kind {
	case list:
		return f.elements(value{*o})
	case record, instance, class, module:
	default:
		return anything
	}
	prefix := ""
	if template := key.first(text); template != nil && template.isPartial {
		prefix, _, _ = strings.Cut(template.text, hole)
	}
	for _, name := range f.namesOf(o) {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			f.steps -= 1 + len(found)/16
			found = join(found, f.memberOf(o, name, o.object.site).under(f.listed(key, rest)))
		}
	}
	return join(join(found, o.object.rest), none)
}

func (f *frame) slice(v value, at *ir.Node) value {
	return v.each(func(o *option) value {
		switch {
		case o.kind == tainted && o.taint.is(inPieces|inWords):
			return value{*o}
		case o.kind == tainted:
			return f.pieces(value{*o}, "slice")
		case o.kind == list:
			copied := f.newList(at, o.object.contents()...)
			copied.version++ // its items are no longer where they were
			return copied.value()
		case o.kind == text:
			return value{{kind: text, text: o.text, at: o.at, isPartial: true}}
		}
		return anything
	})
}

func (f *frame) assignField(holder *ir.Node, key, v value) {
	target := f.eval(holder)
	if holder.Op == ir.Name && len(target) > 0 && target[0].kind == tainted && key.isOneConstant() && !target[0].taint.is(parsedURL) {
		// Input that is given a field becomes a record in front of it.
		overlay := f.newObject(record, holder)
		overlay.addRest(nil, target.only(tainted))
		overlay.set(key[0].text, v)
		f.assign(&ir.Node{Op: ir.Assign, Args: []*ir.Node{holder}}, overlay.value())
		return
	}
	for _, o := range target {
		switch {
		case o.kind == external:
			f.assignToLibrary(&o, key, v, holder)
		case o.kind == list:
			f.addItem(o.object, v)
		case o.object != nil && o.kind != pending:
			f.put(o.object, key, v)
		}
	}
}

func (f *frame) put(o *object, key, v value) {
	if names := key.literals(); len(names) == len(key) {
		for _, name := range names {
			// Code that copies arguments key by key keeps each under its own name.
			f.store(o, name, v.retaint(func(t *taint) {
				if t.input.parent == nil && t.is(inPieces) && len(names) > 1 {
					t.input, t.marks = f.child(t.input, name, false), t.marks&^inPieces
				}
			}))
		}
	} else {
		f.noteStore(o, v)
		o.addRest(key, v.under(f.facts))
	}
}

// store widens a field. Only x.f = clean(x.f) takes the old taint away.
func (f *frame) store(o *object, name string, v value) {
	f.noteStore(o, v)
	if v.has(tainted) {
		v = v.under(f.facts)
	}
	if old := o.fields[name]; old.has(tainted) && v.has(tainted) && o.id > f.firstOfEntry && o.kind != module && o.code == nil {
		o.fields[name] = old.where(func(was *option) bool {
			return was.kind != tainted || was.taint.input.whole() != v.first(tainted).taint.input.whole()
		})
	}
	o.add(name, v)
}

// noteStore records that input now lies where another tool can find it.
func (f *frame) noteStore(o *object, v value) {
	f.hasStoredInput = f.hasStoredInput || o.id <= f.firstOfEntry && v.has(tainted)
}

// mergeRecords copies the fields of records into one.
func (f *frame) mergeRecords(into *object, sources ...value) value {
	for _, source := range sources {
		for i := range source {
			switch o := &source[i]; o.kind {
			case record, instance, module:
				for _, name := range f.namesOf(o) {
					if held := f.memberOf(o, name, into.site); len(source) == 1 {
						into.set(name, held)
					} else {
						into.add(name, held)
					}
				}
				into.addRest(o.object.keys, o.object.rest)
			case tainted:
				for _, name := range into.order {
					into.add(name, f.memberOfTaint(o, name, into.site))
				}
				into.addRest(f.pieces(value{*o}, "keys"), value{*o})
			case unknown, external:
				into.addRest(anything, anything)
			}
		}
	}
	return into.value()
}
