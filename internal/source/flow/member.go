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
