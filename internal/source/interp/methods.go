package interp

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/value"
)

func (f *Frame) callMethod(receiver value.Value, name string, c *Call) value.Value {
	c = &Call{At: c.At, Name: "." + name, Args: c.Args}
	if len(receiver) > 1 && receiver.Without(value.Pattern) == nil && (name == "test" || name == "search") {
		return f.patternMethod(name, receiver, c.Args, c.At) // each of a list in turn
	}
	targets := receiver.Where(func(o *value.Option) bool { return o.Kind.IsObject() })
	if targets.Has(value.External) && name != "call" && name != "apply" && name != "bind" {
		targets = targets.Without(value.Function) // a callback that a library's result may stand for
	}
	if len(targets) == 2 && targets[0].Kind == value.List && targets[0].Object == targets[1].Object {
		targets = targets[0].Object.Value() // one list, both empty and not
	}
	// The text and the taints of one string are taken together, as one unknown target.
	scalars := receiver.Where(func(o *value.Option) bool { return o.Kind.IsScalar() })
	if scalars.IsTainted() || scalars.Has(value.Text) || targets == nil {
		targets = append(targets, value.Option{})
		c.Receiver = scalars.OrAnything()
	}
	return f.anyOf(targets, func(o *value.Option) value.Value {
		own := *c
		if o.Kind != value.Unknown {
			own.Receiver = o.Value()
		}
		return f.callMethodOf(o, name, &own)
	})
}

// A library's object answers these as a string or a list would.
var builtInMethods = []string{
	"includes", "has", "test", "join", "format", "concat", "replace", "some", "every", "map", "then", "catch", "finally", "bind",
}

func (f *Frame) callMethodOf(o *value.Option, name string, c *Call) (result value.Value) {
	switch o.Kind {
	case value.External:
		method := f.memberOfLibrary(o, name, c.At)
		if name == "find" && c.Args.Argument(0).Has(value.Function) && !f.isSettingUp {
			return f.collectionMethod(name, c)
		}
		if (name == "call" || name == "apply") && f.isSettingUp && f.Models.Lookup(o.Text) != nil {
			return f.functionMethod(name, c)
		}
		isModelled := name == "format" && f.Models.Lookup(method[0].Text) != nil
		if !slices.Contains(builtInMethods, name) || f.Models.Has(method[0].Text) || isModelled || f.hooks.Schemas.IsSchema(o) {
			return f.Call(method, c)
		}
		result = f.functionMethod(name, c)
		if result == nil {
			result = f.stringMethod(name, c)
		}
	case value.Module:
		return f.Call(f.exported(o.Object, name), c)
	case value.Record, value.Instance, value.Class, value.Function:
		if method := f.ownMethod(o, name, c.At); method != nil {
			if f.isSettingUp {
				f.hooks.Observer.MethodCalled(f, name, c)
			}
			return f.Call(method, c)
		}
		if part := o.Object.Fields.Get(name); o.Object.Fields.Get("req") != nil && part.IsTainted() {
			return f.index(part, c.Args.Argument(0).OrAnything(), c.At) // a request that is read by calls
		}
		if o.Kind == value.Function {
			result = f.functionMethod(name, c)
		} else if o.Kind != value.Record {
			result = f.dataClassMethod(o, name, c)
		}
	case value.Pattern:
		if result = f.testName(name, c); result == nil {
			result = f.patternMethod(name, c.Receiver, c.Args, c.At)
		}
	case value.Unknown:
		if result = f.nameMethod(name, c); result == nil {
			result = f.stringMethod(name, c)
		}
	}
	if result == nil && !f.isDead {
		result = f.collectionMethod(name, c)
	}
	if result != nil || f.isDead {
		return result
	}
	return f.callByName(name, c)
}

// ownMethod returns nil unless the project defines the method, or the object holds something to call under its name.
func (f *Frame) ownMethod(o *value.Option, name string, at *ir.Node) value.Value {
	if o.Kind == value.Record || o.Kind == value.Function {
		return f.OwnField(o.Object, name).Only(value.Function, value.Class, value.External)
	}
	return f.Attribute(o, name, at).Only(value.Function, value.Class, value.External, value.Instance)
}

// functionMethod returns nil for a method that functions do not have.
func (f *Frame) functionMethod(name string, c *Call) value.Value {
	callee := c.Receiver
	if self := c.Args.Argument(0).First(value.Instance); self != nil {
		unbound := callee.Changed(func(o *value.Option) { o.Self = nil })
		callee = f.bind(unbound, self.Object)
	}
	switch name {
	case "call":
		return f.Call(callee, c.with(c.Args.From(1)))
	case "apply":
		return f.Call(callee, c.with(f.AsList(c.Args.Argument(1), c.At)))
	case "bind":
		return partial(callee, c.Args.From(1))
	}
	return nil
}

// dataClassMethod returns nil for a method that data classes do not inherit from their library.
func (f *Frame) dataClassMethod(o *value.Option, name string, c *Call) value.Value {
	switch name {
	case "model_json_schema", "schema":
		return o.Value().Only(value.Class)
	case "model_dump", "dict", "model_copy", "_asdict":
		return f.copyOf(o.Value(), c.At)
	case "model_validate", "parse_obj":
		if o.Kind == value.Class {
			args := f.NewList(c.At)
			f.MergeRecords(args, c.Args.Argument(0))
			return f.instantiate(o.Object, c.with(args))
		}
	}
	return nil
}

// callByName calls a method of an unknown receiver: the project's own of that name, and what the models know.
func (f *Frame) callByName(name string, c *Call) value.Value {
	sinksReached := f.sinksReached
	own := f.callDefiners(name, c)
	if own != nil && f.sinksReached > sinksReached {
		return own
	}
	modelled := f.applyModels(c, own == nil)
	if own != nil || modelled != nil {
		return value.Join(own, modelled)
	}
	return value.Join(f.pieces(c.Receiver, name), f.callUnknown(c))
}

// Too many classes have these for the name to say anything.
var everydayMethods = []string{
	"get", "set", "add", "has", "put", "read", "write", "close", "info", "debug", "warn", "warning", "error", "log", "emit", "on",
	"json", "text", "delete", "remove", "update", "send", "start", "stop", "load", "save", "parse", "format", "find", "record",
}

// callDefiners passes input to each of the project's methods that have a name. It returns nil if there is none to try.
func (f *Frame) callDefiners(name string, c *Call) value.Value {
	const maxDefiners = 8
	if !c.Args.IsTainted || len(f.definers[name]) > maxDefiners || slices.Contains(everydayMethods, name) {
		return nil
	}
	var methods value.Value
	for _, class := range f.definers[name] {
		if class.Site.Module.Language == f.language && f.active[class.Fields.Get(name).First(value.Function).Object] == 0 {
			methods = value.Join(methods, f.Member(f.specimen(class), name, c.At).Only(value.Function))
		}
	}
	if methods == nil {
		return nil
	}
	isAmbiguous := len(methods) > 1 && !isCompoundName(strings.Trim(name, "_"))
	if isAmbiguous || c.Receiver.Has(value.External) {
		f.guesses++
		defer func() { f.guesses-- }()
	}
	return f.callAndSurvive(methods, c)
}

// isCompoundName reports whether a name has several words, and so is unlikely to be shared by chance.
func isCompoundName(name string) bool {
	return strings.ContainsAny(name, "_ABCDEFGHIJKLMNOPQRSTUVWXYZ")
}
