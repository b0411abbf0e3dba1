package script

import (
	"github.com/tdewolff/parse/v2/js"

	"github.com/toolfence/toolfence/internal/source/ir"
)

func (l *lowerer) bind(binding js.IBinding, value *ir.Node) *ir.Node {
	if v, ok := binding.(*js.Var); ok {
		return l.Node(ir.Declare, l.variable(v), value)
	}
	whole := l.Temporary()
	steps := l.Node(ir.Sequence, l.Node(ir.Declare, whole, value))
	add := func(element js.BindingElement, part *ir.Node) {
		// The name is written first, and the default is lowered into its place.
		orDefault := l.Node(ir.Coalesce, part, nil)
		if element.Default == nil {
			steps.Args = append(steps.Args, l.bind(element.Binding, part))
			return
		}
		steps.Args = append(steps.Args, l.bind(element.Binding, orDefault))
		orDefault.Args[1] = l.expression(element.Default)
	}
	switch pattern := binding.(type) {
	case *js.BindingArray:
		for i, element := range pattern.List {
			add(element, l.Element(whole, i))
		}
		add(js.BindingElement{Binding: pattern.Rest}, l.Node(ir.Slice, whole))
	case *js.BindingObject:
		for _, item := range pattern.List {
			add(item.Value, l.Node(ir.Index, whole, l.key(item.Key)))
		}
		if pattern.Rest != nil {
			add(js.BindingElement{Binding: pattern.Rest}, whole)
		}
	}
	return steps
}

func (l *lowerer) declarations(d *js.VarDecl) *ir.Node {
	steps := l.Node(ir.Sequence)
	for _, element := range d.List {
		// The name is written first, and the value is lowered into its place.
		value := l.Node(ir.Sequence)
		steps.Args = append(steps.Args, l.bind(element.Binding, value))
		value.Args = []*ir.Node{l.expression(element.Default)}
		if v, ok := element.Binding.(*js.Var); ok && value.Args[0].Op == ir.Func {
			value.Args[0].Func.Name = string(v.Data)
		}
	}
	return steps
}

// assign also takes apart the lists and records that stand for patterns on the left of an =.
func (l *lowerer) assign(target, value *ir.Node) *ir.Node {
	if target.Op != ir.List && target.Op != ir.Record {
		return l.Node(ir.Assign, target, value)
	}
	whole := l.Temporary()
	steps := l.Node(ir.Sequence, l.Node(ir.Declare, whole, value))
	for i, part := range target.Args {
		if part.Op == ir.Field {
			steps.Args = append(steps.Args, l.assign(part.Args[1], l.Node(ir.Index, whole, part.Args[0])))
		} else {
			steps.Args = append(steps.Args, l.assign(part, l.Element(whole, i)))
		}
	}
	return steps
}

// declared binds a function or class that has a name.
func (l *lowerer) declared(name *js.Var, define func(name string) *ir.Node) *ir.Node {
	if name == nil {
		return define("")
	}
	return l.Node(ir.Declare, l.variable(name), define(string(name.Data)))
}

func (l *lowerer) function(name string, binding ir.Binding, params js.Params, body []js.IStmt) *ir.Node {
	return l.Function(name, func(f *ir.Function) {
		f.Binding = binding
		f.Body = l.Node(ir.Sequence)
		add := func(element js.BindingElement, kind ir.ParamKind) {
			p := ir.Param{Kind: kind, At: l.Temporary()}
			if v, ok := element.Binding.(*js.Var); ok {
				p.At = l.variable(v)
			} else {
				f.Body.Args = append(f.Body.Args, l.bind(element.Binding, p.At))
			}
			p.Name = p.At.Text
			if element.Default != nil {
				p.Default = l.expression(element.Default)
			}
			f.Params = append(f.Params, p)
		}
		for _, element := range params.List {
			add(element, ir.Single)
		}
		if params.Rest != nil {
			add(js.BindingElement{Binding: params.Rest}, ir.Rest)
		}
		f.Body.Args = append(f.Body.Args, l.block(body))
	})
}

func (l *lowerer) method(m *js.MethodDecl) *ir.Node {
	binding := ir.Instance
	if m.Static {
		binding = ir.OfClass
	}
	method := l.function(l.memberName(m.Name), binding, m.Params, m.Body.List)
	method.Func.IsGetter = m.Get
	return method
}

func (l *lowerer) memberName(name js.ClassElementName) string {
	if name.Private != nil {
		return string(name.Private.Data)
	}
	return l.key(&name.PropertyName).Text
}

// class has a body like Python's. Fields are set by the constructor, and static blocks run last.
func (l *lowerer) class(name string, c *js.ClassDecl) *ir.Node {
	var bases []*ir.Node
	if c.Extends != nil {
		bases = append(bases, l.expression(c.Extends))
	}
	fields, statics := l.Node(ir.Sequence), l.Node(ir.Sequence)
	class := l.Function(name, func(f *ir.Function) {
		f.Body = l.Node(ir.Sequence)
		define := func(name string, value *ir.Node) {
			f.Body.Args = append(f.Body.Args, l.Node(ir.Declare, l.Named(ir.Name, name), value))
		}
		for _, element := range c.List {
			switch {
			case element.StaticBlock != nil:
				statics.Args = append(statics.Args, l.statement(element.StaticBlock))
			case element.Method == nil:
				holder := fields
				if element.Static {
					holder = statics
				}
				target := l.Named(ir.Member, l.memberName(element.Name), l.Named(ir.Name, ir.This))
				holder.Args = append(holder.Args, l.Node(ir.Assign, target, l.expression(element.Init)))
			default:
				method := l.method(element.Method)
				if !element.Method.Set {
					define(method.Func.Name, method)
				}
			}
		}
		define(ir.FieldSetter, l.Function("", func(f *ir.Function) { f.Body = fields }))
		define(ir.StaticSetter, l.Function("", func(f *ir.Function) {
			f.Binding = ir.OfClass
			f.Body = statics
		}))
	})
	class.Op = ir.Class
	class.Text = name
	class.Args = bases
	return class
}
