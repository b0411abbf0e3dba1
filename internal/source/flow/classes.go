package flow

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/models"
)

func (f *frame) defineClass(n *ir.Node) value {
	c := f.newObject(class, n)
	c.code, c.outer = n.Func, f.scope
	for _, base := range n.Args {
		c.bases = join(c.bases, f.eval(base).only(class, external))
	}
	f.newFrame(c, nil).eval(n.Func.Body)
	if !f.met[n.Func] {
		f.met[n.Func], f.classes = true, append(f.classes, c)
		for name, v := range c.fields {
			if method := v.first(function); method != nil && !method.object.code.IsAbstract {
				f.definers[name] = append(f.definers[name], c)
			}
		}
	}
	if statics := c.fields[ir.StaticSetter].first(function); statics != nil {
		f.callBack(value{{kind: function, object: statics.object, self: c}}, n)
	}
	for _, base := range f.lineage(c)[1:] {
		if hook := base.fields["__init_subclass__"].first(function); hook != nil {
			f.callBack(value{{kind: function, object: hook.object, self: c}}, n)
			break
		}
	}
	return c.value()
}

// lineage returns an object, its class and that class's bases, the nearest first.
func (e *engine) lineage(o *object) []*object {
	const longest = 64
	line := []*object{o}
	for i := 0; i < len(line) && len(line) < longest; i++ {
		for _, base := range line[i].bases {
			if base.kind == class && !slices.Contains(line, base.object) {
				line = append(line, base.object)
			}
		}
	}
	e.steps -= len(line) / 4
	return line
}

// libraryBase returns the name of the first class from a library that an object descends from.
func (e *engine) libraryBase(o *object) string {
	for _, c := range e.lineage(o) {
		for _, base := range c.bases.only(external) {
			if last := models.LastOf(strings.TrimSuffix(base.text, "[]")); !slices.Contains([]string{"object", "ABC", "Generic", "Protocol", "str", "int"}, last) {
				return base.text
			}
		}
	}
	return ""
}

func (e *engine) isEnumeration(c *object) bool { return strings.HasSuffix(e.libraryBase(c), "Enum") }

// attribute returns nil if neither an object nor its classes have the name.
func (f *frame) attribute(o *option, name string, at *ir.Node) value {
	self := o.object
	if o.self != nil {
		self = o.self // super()
	}
	if name == "prototype" {
		return value{*o}
	}
	var abstract value
	for i, holder := range f.lineage(o.object) {
		v := holder.fields[name]
		if v == nil || i == 0 && o.self != nil {
			continue
		}
		if holder.kind == instance {
			return f.bind(f.settle(v), self).asDefaults()
		}
		if method := v.first(function); method != nil && method.object.code.IsAbstract {
			abstract = anything
			continue
		}
		return f.ofClass(f.settle(v), self, at)
	}
	if rest := f.field(o.object, name, at); o.self == nil && rest != nil || abstract != nil {
		return join(rest, abstract)
	}
	if base := f.libraryBase(o.object); f.models.Knows(base) {
		return f.library(base + "()." + name)
	}
	return nil
}

// ofClass binds what a class holds to the object that it was reached through.
func (f *frame) ofClass(v value, self *object, at *ir.Node) value {
	return v.each(func(o *option) value {
		switch {
		case o.kind == external && o.object != nil && strings.HasSuffix(o.text, "Field()"):
			return o.object.argument(0, "default").orAnything().asDefaults()
		case o.kind != function && self.kind == class:
			return value{*o}
		case o.kind != function:
			return value{*o}.asDefaults()
		}
		method, code := *o, o.object.code
		if code.Binding == ir.OfClass && self.kind == instance {
			method.self = self.bases[0].object
		} else if code.Binding == ir.OfClass || code.Binding == ir.Instance && self.kind == instance {
			method.self = self
		}
		if code.IsGetter && method.self != nil {
			return f.callBack(value{method}, at)
		}
		return value{method}
	})
}

func (f *frame) instantiate(c *object, made *call) value {
	if f.isEnumeration(c) {
		f.facts = both(f.facts, made.args.argument(0).rulesOut(allHazards))
		return anything
	}
	o := f.newObject(instance, made.at)
	o.bases = c.value()
	self := &o.value()[0]
	for _, ancestor := range slices.Backward(f.lineage(c)) {
		if setter := ancestor.fields[ir.FieldSetter].first(function); setter != nil && len(setter.object.code.Body.Args) > 0 {
			f.callBack(value{{kind: function, object: setter.object, self: o}}, made.at)
		}
	}
	constructor := join(f.attribute(self, "__init__", made.at), f.attribute(self, "constructor", made.at)).only(function)
	if constructor != nil {
		f.survive(func() value { return f.call(constructor, made) })
	} else if f.language == ir.Python {
		f.fillFields(o, made)
	} else if base := f.libraryBase(c); base != "" {
		f.callLibrary(&option{kind: external, text: base}, made)
	}
	f.consider(o)
	return o.value()
}

// fillFields does what the constructor of a dataclass or a model does.
func (f *frame) fillFields(o *object, made *call) {
	var declared []ir.Param
	for _, ancestor := range slices.Backward(f.lineage(o)[1:]) {
		declared = append(declared, ancestor.code.Params...)
	}
	for i, item := range made.args.items[:min(len(declared), len(made.args.items))] {
		o.set(declared[i].Name, item)
	}
	for _, name := range made.args.order {
		o.set(name, made.args.fields[name])
	}
	for _, field := range declared {
		if o.fields[field.Name] == nil && made.args.rest.has(tainted) {
			o.set(field.Name, f.member(made.args.rest.only(tainted), field.Name, made.at))
		}
	}
	if o.isTainted && strings.HasPrefix(f.libraryBase(o), "pydantic") {
		f.enforce(f.shapeOfType(o.bases, 0), o.value(), made.at)
	}
	f.callBack(f.attribute(&o.value()[0], "__post_init__", made.at).only(function), made.at)
}

// specimen returns an instance that was made without knowing the constructor's arguments.
func (f *frame) specimen(c *object) value {
	if c.specimen == nil {
		c.specimen = anything // while it is being made
		args := f.newList(c.site)
		args.rest = anything
		clean := f.newFrame(f.scope, nil)
		clean.language, clean.models = c.site.Module.Language, models.Of(c.site.Module.Language)
		c.specimen = clean.instantiate(c, &call{at: c.site, args: args})
	}
	return c.specimen
}

// typed lets an annotation say what an unknown value is.
func (f *frame) typed(v value, annotation *ir.Node) value {
	if annotation == nil || !v.has(unknown) || v.has(instance) {
		return v
	}
	var known value
	for _, t := range f.typesIn(f.eval(annotation), 0) {
		if t.kind == class && !f.isEnumeration(t.object) {
			known = join(known, f.specimen(t.object))
		} else if t.kind == external && strings.Contains(t.text, ".") && f.models.Knows(t.text) && !strings.HasPrefix(t.text, "typing") && !strings.Contains(t.text, "Context") {
			known = join(known, f.library(t.text+"()"))
		}
	}
	if known == nil {
		return v
	}
	return join(v.where(func(o *option) bool { return o.kind != unknown }), known)
}

// typesIn takes unions and Optional apart.
func (f *frame) typesIn(annotation value, depth int) value {
	return annotation.each(func(o *option) (types value) {
		if o.kind == text {
			return f.lookup(o.text).only(class)
		}
		if name := models.LastOf(o.text); depth == maxShapeDepth || o.kind != external || o.object == nil || name != "Union[]" && name != "Optional[]" {
			return value{*o}
		}
		for _, item := range o.object.items {
			types = join(types, f.typesIn(item, depth+1))
		}
		return types
	})
}

// decorate applies decorators for what they register. Callers get the function itself, as a wrapper may hide
// the way to it.
func (f *frame) decorate(n *ir.Node) value {
	defined := f.eval(n.Args[0])
	subject, result := defined, defined
	if method := defined.first(function); method != nil && method.object.owner != nil && f.language == ir.Script {
		subject = value{{kind: function, object: method.object, truth: yes}}
	}
	for _, written := range slices.Backward(n.Args[1:]) {
		decorator := f.eval(written)
		f.noteValidator(decorator, defined)
		returned := f.callBack(decorator, written, subject)
		f.registerByDecorator(written, decorator, subject)
		result = join(result, returned.only(instance))
		// A handler is registered with the project's own wrappers around it, which may guard it.
		if wrapper := returned.only(function); len(wrapper) == 1 && decorator.has(function) && subject.has(function) && wrapper[0].object.id > subject.first(function).object.id {
			wrapper[0].object.wrapped, subject = subject, wrapper
		}
	}
	return result
}

func (f *frame) noteValidator(decorator, method value) {
	o := decorator.first(external)
	if o == nil || o.object == nil || f.scope.kind != class || !strings.HasSuffix(o.text, "validator()") {
		return
	}
	if f.scope.validators == nil {
		f.scope.validators = map[string]value{}
	}
	for _, field := range f.joinAll(o.object.items).literals() {
		f.scope.validators[field] = join(f.scope.validators[field], method.only(function).changed(func(m *option) { m.self = f.scope }))
	}
}

// super returns the receiver as its class's bases see it.
func (f *frame) super() value {
	for scope := f.scope; scope != nil; scope = scope.outer {
		if self := scope.fields[ir.This]; scope.owner != nil && self != nil && self[0].object != nil {
			return value{{kind: class, object: scope.owner, self: self[0].object, truth: yes}}
		}
	}
	return anything
}
