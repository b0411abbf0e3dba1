package interp

import (
	"strings"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/value"
	"github.com/toolfence/toolfence/internal/substr"
)

// Call is one call as it is made.
type Call struct {
	At *ir.Node
	// Name is the qualified name of a library's function, or ".method" on what is not known.
	Name     string
	Receiver value.Value
	Args     *value.Object
}

// with returns a plain call at the same place.
func (c *Call) with(args *value.Object) *Call { return &Call{At: c.At, Args: args} }

// CallWithUnknownArguments returns a call of which nothing is known but its place.
func (f *Frame) CallWithUnknownArguments(at *ir.Node) *Call {
	args := f.NewList(at)
	args.Rest = value.Anything
	return &Call{At: at, Args: args}
}

func (f *Frame) evalCall(n *ir.Node) value.Value {
	target := n.Args[0]
	isMethod := target.Op == ir.Member
	if isMethod {
		target = target.Args[0]
	}
	callee := f.Eval(target)
	c := &Call{At: n, Args: f.Collect(n, n.Args[1:])}
	if f.isDead {
		return nil
	}
	f.chargeForTexts(callee)
	for _, arg := range c.Args.Items {
		f.chargeForTexts(arg)
	}
	if !isMethod {
		return f.callWithLookup(target.Text, nil, c, func() value.Value { return f.Call(callee, c).OrAnything() })
	}
	method := n.Args[0].Text
	if method == "append" || method == "push" {
		f.noteCollectedError(target, callee, c.Args.Argument(0))
	}
	return f.callWithLookup(method, callee, c, func() value.Value { return f.callMethod(callee, method, c).OrAnything() })
}

// chargeForTexts is for a call that may read its texts from end to end.
func (e *Engine) chargeForTexts(v value.Value) {
	const bytesPerStep = 128
	for i := range v {
		e.steps -= len(v[i].Text) / bytesPerStep
	}
}

var errorListNames = []string{"errors", "errs", "issues", "problems", "violations"}

// noteCollectedError follows a validator that collects its errors: where the list is still empty, none was found.
func (f *Frame) noteCollectedError(variable *ir.Node, list, added value.Value) {
	if f.isSettingUp || variable.Op != ir.Name || f.Scope.Fields.Get(variable.Text) == nil || !list.Has(value.List) {
		return
	}
	message := added.First(value.Text)
	isSentence := message != nil && strings.Count(message.Text, " ") > 1
	isNamedSo := substr.HasAny(strings.ToLower(variable.Text), errorListNames)
	if isSentence || isNamedSo || added.Has(value.Record) && f.facts != nil {
		f.declare(variable.Text, value.Value{{Kind: value.List, Object: list.First(value.List).Object, Truth: value.Yes}})
	}
}

// Call calls each thing that a value may be.
func (f *Frame) Call(callee value.Value, c *Call) value.Value {
	callable := callee.Only(value.Function, value.Class, value.External, value.Instance)
	if callable == nil {
		return f.callUnknown(c)
	}
	return f.anyOf(callable, func(o *value.Option) value.Value {
		switch o.Kind {
		case value.Function:
			return f.invoke(o, c)
		case value.Class:
			return f.instantiate(o.Object, c)
		case value.Instance:
			return f.Call(f.methodsNamed(o, "__call__", c.At), c)
		}
		return f.callLibrary(o, c)
	})
}

// callUnknown runs the callbacks among the arguments, and takes the result for one of them or for what they return.
func (f *Frame) callUnknown(c *Call) (result value.Value) {
	given := c.Receiver.Taints().OrAnything()
	for _, arg := range c.Args.Contents() {
		callbacks := arg.Only(value.Function)
		if callbacks == nil {
			continue
		}
		returned := f.CallBack(callbacks, c.At, given, given, value.Anything) // an error may come before the result
		result = value.Join(result, callbacks)
		result = value.Join(result, returned.Where(func(o *value.Option) bool { return !o.IsConstant() }))
	}
	return value.Join(result, value.Anything)
}

// CallBack makes a call whose failure does not end the caller. It returns nil if there is nothing to call.
func (f *Frame) CallBack(callee value.Value, at *ir.Node, args ...value.Value) value.Value {
	if len(callee) == 0 {
		return nil
	}
	return f.callAndSurvive(callee, &Call{At: at, Args: f.NewList(at, args...)})
}

func (f *Frame) callAndSurvive(callee value.Value, c *Call) value.Value {
	before, wasDead := f.facts, f.isDead
	result := f.Call(callee, c)
	if f.isDead && !wasDead {
		f.facts = before
		f.isDead = false
	}
	return result.OrAnything()
}

// partial fixes the first arguments of a function. The new closure keeps them in its Items, and the keywords in its Keys.
func partial(callee value.Value, args *value.Object) value.Value {
	if len(args.Items)+len(args.Order) == 0 {
		return callee
	}
	return callee.Changed(func(o *value.Option) {
		if o.Kind == value.Function {
			bound := *o.Object
			bound.Items = args.Items
			bound.Keys = args.AsRecord().Value()
			bound.IsTainted = args.IsTainted
			o.Object = &bound
		}
	})
}
