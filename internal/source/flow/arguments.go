package flow

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/source/discovery"
	"github.com/toolfence/toolfence/internal/source/interp"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/schema"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

// handlerContext is the name under which the models know the context that a framework gives to a handler.
const handlerContext = "handler"

// A project's own handler takes all of its arguments in a parameter with one of these names.
var argumentNames = []string{"args", "arguments", "params", "input", "parameters", "rawArgs", "options", "_args"}

// It is given the server's own objects in parameters with these.
var ownObjectNames = []string{
	"ctx", "context", "extra", "hass", "app", "server", "client", "session", "conn", "connection", "db", "deps", "state",
}

func isOwnObject(p ir.Param) bool {
	return slices.Contains(ownObjectNames, p.Spelling()) && (p.Type == nil || p.Type.Op == ir.Name && p.Type.Text != "str")
}

// argumentsFor returns what a handler is called with. A wrapper is given what the function within it asks for.
func (a *analysis) argumentsFor(f *interp.Frame, e *entry, called *value.Option) *value.Object {
	handler := called.Unwrapped()
	code := handler.Object.Code
	if e.arguments == nil {
		e.arguments = f.Inputs.New(&taint.Origin{Entry: e.id, At: code.At})
	}
	params := code.Params
	if handler.Self != nil && f.Language().ReceiverIsFirstParameter && len(params) > 0 {
		params = params[1:]
	}
	switch {
	case e.Style == discovery.ItemHandler && f.Models.UsesSignatures:
		return argumentsBySignature(f, e, handler, params, called.Object.Code != code)
	case e.Style == discovery.ItemHandler:
		return argumentsAsObject(f, e, params, code.At)
	case e.ReadsRequests && len(params) == 0:
		e.makeParams(f)
	}
	args := f.NewList(code.At)
	for i, p := range params {
		switch {
		case f.Models.UsesSignatures && schema.IsInjected(f, handler, p):
			args.Push(f.Library(handlerContext))
		case e.Style == discovery.Dispatcher:
			args.Push(dispatcherArgument(f, e, params, i))
		default:
			args.Push(a.httpArgument(f, e, handler, p, i))
		}
	}
	return args
}

// argumentsBySignature gives each parameter the argument of its name. A wrapper gets them as keywords.
func argumentsBySignature(f *interp.Frame, e *entry, handler *value.Option, params []ir.Param, isWrapped bool) *value.Object {
	args := f.NewList(handler.Object.Code.At)
	// A project's own dispatcher may pass all arguments in one parameter, and its own objects in the others.
	bundle := slices.IndexFunc(params, func(p ir.Param) bool {
		return e.IsLoose && slices.Contains(argumentNames, p.Name) && (len(params) == 1 || p.Name == "arguments" || isOwnObject(params[0]))
	})
	for i, p := range params {
		var v value.Value
		switch {
		case schema.IsInjected(f, handler, p):
			v = f.Library(handlerContext)
		case p.Kind == ir.Keywords:
			args.AddRest(value.Anything, value.OfInput(e.arguments))
			continue
		case i == bundle:
			v = value.OfInput(e.arguments)
		case e.IsLoose && isOwnObject(p) && (bundle >= 0 || i == 0 && len(params) > 1 && p.Type == nil):
			v = value.Anything
		default:
			v = asInstance(f, value.OfInput(f.Inputs.Field(e.arguments, p.Name)), handler, p)
		}
		if isWrapped {
			args.Set(p.Name, v)
		} else {
			args.Push(v)
		}
	}
	return args
}

// asInstance makes an argument an instance of the class that it is annotated with, whose methods can then be followed.
func asInstance(f *interp.Frame, v value.Value, handler *value.Option, p ir.Param) value.Value {
	class := f.Annotation(handler, p.Type).First(value.Class)
	if class == nil || f.IsEnumeration(class.Object) {
		return v
	}
	instance := f.NewObject(value.Instance, p.At)
	instance.Bases = class.Object.Value()
	for _, ancestor := range f.Lineage(class.Object) {
		for _, field := range ancestor.Code.Params {
			instance.Set(field.Name, f.Member(v, field.Name, p.At))
		}
	}
	return instance.Value()
}

// argumentsAsObject passes the input first, unless a project's own handler names another parameter for it.
func argumentsAsObject(f *interp.Frame, e *entry, params []ir.Param, at *ir.Node) *value.Object {
	args := f.NewList(at)
	// The SDK gives a tool without a schema only its context.
	if len(params) == 1 && params[0].Spelling() == "extra" {
		return f.NewList(at, f.Library(handlerContext))
	}
	hasEmptySchema := e.Schema != nil && e.Schema.Properties == nil && !e.Schema.IsUnread
	if e.Kind == catalog.Tool && !e.IsLoose && len(params) == 1 && hasEmptySchema {
		return f.NewList(at, contextOrInput(f, e, at))
	}
	named := slices.IndexFunc(params, func(p ir.Param) bool { return slices.Contains(argumentNames, p.Spelling()) })
	if named < 0 && len(params) > 1 && isOwnObject(params[0]) && !isOwnObject(params[1]) {
		named = 1
	}
	if e.IsLoose && named > 0 {
		for range named {
			args.Push(value.Anything)
		}
	}
	args.Push(value.OfInput(e.arguments))
	if e.Kind == catalog.Resource {
		args.Push(value.OfInput(e.arguments)) // the URI's variables
	} else if e.IsLoose {
		args.Push(value.Anything)
	}
	args.Push(f.Library(handlerContext))
	return args
}

// contextFields are those of the context that the TypeScript SDK gives to a handler.
var contextFields = []string{"signal", "sessionId", "requestId", "requestInfo", "authInfo", "sendNotification", "sendRequest"}

// contextOrInput is for a tool that shows no schema. Any field that a context lacks is input, since the schema may have been missed.
func contextOrInput(f *interp.Frame, e *entry, at *ir.Node) value.Value {
	both := f.NewRecord(at)
	both.AddRest(nil, value.OfInput(e.arguments))
	for _, name := range contextFields {
		both.Set(name, f.Library(handlerContext+"."+name))
	}
	return both.Value()
}

// makeParams makes the params of the request that a dispatcher gets, once.
func (e *entry) makeParams(f *interp.Frame) {
	if e.params != nil {
		return
	}
	e.itemName = f.Inputs.New(e.arguments.Origin)
	params := f.NewRecord(e.At)
	params.Set("name", value.OfInput(e.itemName))
	params.Set("arguments", value.OfInput(e.arguments))
	params.Set("uri", value.OfInput(f.Inputs.Field(e.arguments, "uri")))
	e.params = params.Value()
}

func dispatcherArgument(f *interp.Frame, e *entry, params []ir.Param, position int) value.Value {
	e.makeParams(f)
	switch name := params[position].Spelling(); {
	case name == "params":
		return e.params
	case e.ReadsRequests:
		return value.Anything
	case f.Models.PassesRequestObjects && position > 0:
		return f.Library(handlerContext)
	case f.Models.PassesRequestObjects, strings.HasPrefix(name, "req"):
		request := f.NewRecord(e.At)
		f.MergeRecords(request, e.params) // a server without an SDK may pass on only these
		request.Set("params", e.params)
		request.AddRest(nil, value.Anything)
		return request.Value()
	case e.Kind == catalog.Resource:
		return f.Member(e.params, "uri", e.At)
	case position == 0 && len(params) > 1:
		return value.OfInput(e.itemName)
	}
	return value.OfInput(e.arguments)
}
