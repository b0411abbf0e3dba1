package interp

import (
	"slices"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

func (f *Frame) bindParameters(callee *value.Option, c *Call) {
	code, args := callee.Object.Code, c.Args
	items := args.Items
	if callee.Self != nil {
		f.Scope.Set(ir.This, callee.Self.Value())
		if f.language.ReceiverIsFirstParameter {
			items = append([]value.Value{callee.Self.Value()}, items...)
		}
	}
	f.steps -= (len(code.Params) + len(items)) / 4
	for i, p := range code.Params {
		var given value.Value
		switch {
		case p.Kind == ir.Rest:
			given = f.NewList(p.At, items[min(i, len(items)):]...).Value()
			items = nil
		case p.Kind == ir.Keywords:
			given = f.otherKeywords(args, code.Params[:i], p.At)
		case i < len(items):
			given = items[i]
		case args.Fields.Get(p.Name) != nil:
			given = args.Fields.Get(p.Name)
		case args.Rest != nil:
			given = f.Member(args.Rest, p.Name, p.At)
		case len(items) > 0 && items[len(items)-1][0].IsMarked(taint.Spread):
			given = f.Elements(items[len(items)-1])
		}
		v := f.typed(f.withDefault(p, given).OrAnything(), p.Type)
		if code.Name != "" && c.At != code.At {
			v = passedTo(code, v, c.At)
		}
		f.Scope.Set(p.Name, v)
	}
}

func passedTo(code *ir.Function, v value.Value, at *ir.Node) value.Value {
	if !v.IsTainted() {
		return v
	}
	text := taint.PassedTo + code.Name
	return v.Retaint(func(t *taint.Taint) { t.AddStep(at, text) })
}

// withDefault fills in for an argument that is, or may be, omitted.
func (f *Frame) withDefault(p ir.Param, given value.Value) value.Value {
	isOmitted := given == nil || f.language.OmittedArgumentsAreNothing && given.Has(value.Nothing)
	switch {
	case isOmitted && p.Default != nil:
		return value.Join(given.Without(value.Nothing), f.Eval(p.Default))
	case given == nil && f.language.OmittedArgumentsAreNothing:
		return value.None
	}
	return given
}

func (f *Frame) otherKeywords(args *value.Object, named []ir.Param, at *ir.Node) value.Value {
	others := f.NewRecord(at)
	f.steps -= len(args.Order) * (1 + len(named)/16)
	for _, name := range args.Order {
		if !slices.ContainsFunc(named, func(p ir.Param) bool { return p.Name == name }) {
			others.Set(name, args.Fields.Get(name))
		}
	}
	others.AddRest(args.Keys, args.Rest)
	return others.Value()
}

// withFixedArguments puts the arguments that partial has fixed before those of a call.
func (f *Frame) withFixedArguments(closure, args *value.Object) *value.Object {
	all := f.NewList(args.Site, closure.Items...)
	f.MergeRecords(all, closure.Keys)
	for _, item := range args.Items {
		all.Push(item)
	}
	for _, name := range args.Order {
		all.Set(name, args.Fields.Get(name))
	}
	all.AddRest(args.Keys, args.Rest)
	return all
}

// isRestOfArguments reports whether a list holds the last arguments of the running function, each in its place.
func (f *Frame) isRestOfArguments(list *value.Object) bool {
	mayBeMany := len(list.Items) == 1 && list.Items[0].Has(value.Unknown)
	isItsParameter := func(p ir.Param) bool { return p.Kind == ir.Rest && p.At == list.Site }
	isAsPassed := list.Kind == value.List && list.Version == 0 && len(list.Items) > 0 && !mayBeMany
	return f.isSettingUp && isAsPassed && slices.ContainsFunc(f.Scope.Code.Params, isItsParameter)
}

// takeArgument takes the first or last of a function's remaining arguments, as a wrapper with overloads does.
func takeArgument(list *value.Object, isFirst bool) (taken value.Value) {
	if last := len(list.Items) - 1; isFirst {
		taken, list.Items = list.Items[0], list.Items[1:]
	} else {
		taken, list.Items = list.Items[last], list.Items[:last:last]
	}
	return taken
}
