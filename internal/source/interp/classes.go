package interp

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/models"
	"github.com/toolfence/toolfence/internal/source/value"
)

func (f *Frame) defineClass(n *ir.Node) value.Value {
	class := f.NewObject(value.Class, n)
	class.Code = n.Func
	class.Outer = f.Scope
	for _, base := range n.Args {
		class.Bases = value.Join(class.Bases, f.Eval(base).Only(value.Class, value.External))
	}
	f.NewFrame(class).Eval(n.Func.Body)
	if !f.defined[n.Func] {
		for _, base := range class.Bases.Only(value.Class) {
			f.subclasses[base.Object] = append(f.subclasses[base.Object], class.Value())
		}
		f.noteClass(class)
	}
	if statics := class.Fields.Get(ir.StaticSetter).First(value.Function); statics != nil {
		f.callOn(class, statics, n)
	}
	for _, base := range f.Lineage(class)[1:] {
		if hook := base.Fields.Get("__init_subclass__").First(value.Function); hook != nil {
			f.callOn(class, hook, n)
			break
		}
	}
	return class.Value()
}

func (e *Engine) noteClass(class *value.Object) {
	e.defined[class.Code] = true
	e.classes = append(e.classes, class)
	for name, v := range class.Fields.All() {
		if method := v.First(value.Function); method != nil && !method.Object.Code.IsAbstract {
			e.definers[name] = append(e.definers[name], class)
		}
	}
}

// callOn calls a method without arguments on a receiver.
func (f *Frame) callOn(self *value.Object, method *value.Option, at *ir.Node) {
	f.CallBack(value.Value{{Kind: value.Function, Object: method.Object, Self: self}}, at)
}

// Lineage returns an object, its class and that class's bases, the nearest first.
func (e *Engine) Lineage(o *value.Object) []*value.Object {
	const usualLength = 8 // where this is inlined, so many stay off the heap
	return e.withAncestors(append(make([]*value.Object, 0, usualLength), o))
}

func (e *Engine) withAncestors(line []*value.Object) []*value.Object {
	const maxLength = 64
	for i := 0; i < len(line) && len(line) < maxLength; i++ {
		for _, base := range line[i].Bases {
			if base.Kind == value.Class && !slices.Contains(line, base.Object) {
				line = append(line, base.Object)
			}
		}
	}
	e.steps -= len(line) / 4
	return line
}

// These bases say nothing about what a class does.
var neutralBases = []string{"object", "ABC", "Generic", "Protocol", "str", "int"}

// LibraryBase returns the name of the first class from a library that an object descends from, or "".
func (e *Engine) LibraryBase(o *value.Object) string {
	for _, class := range e.Lineage(o) {
		for _, base := range class.Bases.Only(value.External) {
			if !slices.Contains(neutralBases, models.LastOf(strings.TrimSuffix(base.Text, "[]"))) {
				return base.Text
			}
		}
	}
	return ""
}

// IsEnumeration reports whether a class descends from a library's enumeration.
func (e *Engine) IsEnumeration(class *value.Object) bool {
	return strings.HasSuffix(e.LibraryBase(class), "Enum")
}

// Attribute returns a member of an instance or class, and nil if neither it nor its classes have the name.
func (f *Frame) Attribute(o *value.Option, name string, at *ir.Node) value.Value {
	if name == "prototype" {
		return o.Value()
	}
	self := o.Object
	isSuper := o.Self != nil
	if isSuper {
		self = o.Self
	}
	isAbstract := false
	for i, holder := range f.Lineage(o.Object) {
		v := holder.Fields.Get(name)
		if v == nil || isSuper && i == 0 {
			continue
		}
		if holder.Kind == value.Instance {
			return f.bind(f.Settle(v), self).AsDefaults()
		}
		if method := v.First(value.Function); method != nil && method.Object.Code.IsAbstract {
			// A placeholder in the class that the program itself instantiates is what gets registered.
			if f.isSettingUp && o.Kind == value.Instance && i == 1 && !f.IsSupposing() && method.Object.Code.Doc != nil {
				return value.Join(f.bindClassMember(method, self, at), value.Anything)
			}
			isAbstract = true
			continue
		}
		return f.Settle(v).Each(func(member *value.Option) value.Value { return f.bindClassMember(member, self, at) })
	}
	rest := f.field(o.Object, name, at)
	if isAbstract {
		return value.Join(rest, value.Anything)
	}
	if rest != nil && !isSuper {
		return rest
	}
	if base := f.LibraryBase(o.Object); f.Models.Knows(base) {
		return f.Library(base + "()." + name)
	}
	return nil
}

func (f *Frame) methodsNamed(o *value.Option, name string, at *ir.Node) value.Value {
	return f.Attribute(o, name, at).Only(value.Function)
}

// bindClassMember binds what a class holds to the object that it was reached through.
func (f *Frame) bindClassMember(member *value.Option, self *value.Object, at *ir.Node) value.Value {
	switch {
	case member.Kind == value.External && member.Object != nil && strings.HasSuffix(member.Text, "Field()"):
		return member.Object.Argument(0, "default").OrAnything().AsDefaults()
	case member.Kind != value.Function && self.Kind == value.Class:
		return member.Value()
	case member.Kind != value.Function:
		return member.Value().AsDefaults()
	}
	method, code := *member, member.Object.Code
	switch {
	case code.Binding == ir.OfClass && self.Kind == value.Instance:
		method.Self = self.Bases[0].Object
	case code.Binding == ir.OfClass, code.Binding == ir.Instance && self.Kind == value.Instance:
		method.Self = self
	}
	if code.IsGetter && method.Self != nil {
		return f.CallBack(method.Value(), at)
	}
	return method.Value()
}

// super returns the receiver as its class's bases see it.
func (f *Frame) super() value.Value {
	for scope := f.Scope; scope != nil; scope = scope.Outer {
		if self := scope.Fields.Get(ir.This); scope.Owner != nil && self != nil && self[0].Object != nil {
			return value.Value{{Kind: value.Class, Object: scope.Owner, Self: self[0].Object, Truth: value.Yes}}
		}
	}
	return value.Anything
}
