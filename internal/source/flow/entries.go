package flow

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/source/ir"
)

// style is how a handler gets its input.
type style uint8

const (
	// itemStyle serves one tool, prompt or resource.
	itemStyle style = iota
	// dispatcherStyle gets a name and its arguments.
	dispatcherStyle
	// routeStyle gets an HTTP request.
	routeStyle
	// middlewareStyle gets one before any handler does.
	middlewareStyle
	// tokenStyle gets a bearer token.
	tokenStyle
)

// entry is a function that a caller's input enters by.
type entry struct {
	kind    catalog.Kind
	name    string
	style   style
	at      *ir.Node
	handler value
	// schema is what the framework holds the arguments to, or nil.
	schema *shape
	// isLoose entries are run only if no other has reached their handler.
	isLoose bool
	// readsRequests is set for a dispatcher that takes its request from somewhere unknown.
	readsRequests bool

	arguments, nameInput *input
	params               value
}

type entryKey struct {
	code  *ir.Function
	name  string
	style style
}

func (e *engine) addEntry(added *entry) {
	if handler := added.handler.first(function); handler != nil {
		if key := (entryKey{unwrapped(handler).object.code, added.name, added.style}); !e.hasEntry[key] {
			e.hasEntry[key], e.entries = true, append(e.entries, added)
		}
	}
}

// unwrapped returns the function whose name and signature a wrapper has taken on.
func unwrapped(o *option) *option {
	for range maxShapeDepth {
		if inner := o.object.wrapped.first(function); inner != nil {
			o = inner
		}
	}
	return o
}

// serving returns what holds once a dispatcher has matched a tool's name. Python's SDK has checked its schema by then.
func (f *frame) serving(name string) *facts {
	served := &facts{tool: name}
	if schema := f.schemas[name]; schema != nil && f.language == ir.Python && !f.entry.readsRequests {
		return both(f.factsOf(schema, taintOf(f.entry.arguments), f.entry.at), served)
	}
	return served
}

// servedBy names the tool when a dispatcher calls a handler that is known to be one tool's.
func (f *frame) servedBy(code *ir.Function, c *call) *facts {
	if f.entry == nil || !c.args.isTainted {
		return nil
	}
	f.reached[code] = true
	if names := f.toolsOf[code]; len(names) == 1 && f.entry.name == "" && f.facts.toolName() == "" {
		return &facts{tool: names[0]}
	}
	return nil
}

// run calls an entry's handler with input.
func (e *engine) run(en *entry) {
	for _, handler := range en.handler.only(function) {
		for _, target := range slices.Compact([]*option{&handler, unwrapped(&handler)}) {
			if target != &handler && e.reached[target.object.code] {
				continue
			}
			e.entry, e.firstOfEntry, e.effects = en, e.objects, effects{}
			f := e.newFrame(target.object.outer, nil)
			args := f.argumentsFor(en, unwrapped(target), target.object.code)
			if en.schema != nil {
				f.enforce(en.schema, taintOf(en.arguments), en.at)
			}
			f.call(value{*target}, &call{at: target.object.code.At, args: args})
		}
	}
}

func (f *frame) argumentsFor(en *entry, handler *option, called *ir.Function) *object {
	code := handler.object.code
	if en.arguments == nil {
		en.arguments = f.newInput(&origin{entry: en, at: code.At})
	}
	params := code.Params
	if handler.self != nil && f.language == ir.Python && len(params) > 0 {
		params = params[1:]
	}
	args := f.newList(code.At)
	if en.style == itemStyle && f.language == ir.Script {
		return f.scriptArguments(en, params, args)
	}
	if len(params) == 0 && en.readsRequests {
		f.dispatched(en, ir.Param{}, 0, 0)
	}
	for i, p := range params {
		var v value
		switch {
		case f.language == ir.Python && f.isContext(p, handler):
			v = f.library("handler")
		case en.style == itemStyle && p.Kind == ir.Keywords:
			args.addRest(anything, taintOf(en.arguments))
			continue
		case en.style == itemStyle && en.isLoose && len(params) == 1 && slices.Contains(argumentNames, p.Name):
			v = taintOf(en.arguments)
		case en.style == itemStyle:
			v = f.withMethods(taintOf(f.child(en.arguments, p.Name, false)), p, handler)
		case en.style == dispatcherStyle:
			v = f.dispatched(en, p, i, len(params))
		default:
			v = f.requested(en, p, i, handler)
		}
		if f.language == ir.Python && en.style == itemStyle && called != code {
			args.set(p.Name, v)
		} else {
			args.push(v)
		}
	}
	return args
}

var argumentNames = []string{"args", "arguments", "params", "input", "parameters", "rawArgs", "options", "_args"}

// scriptArguments passes the input first, unless a project's own handler names another parameter for it.
func (f *frame) scriptArguments(en *entry, params []ir.Param, args *object) *object {
	at := 0
	if en.isLoose {
		at = max(slices.IndexFunc(params, func(p ir.Param) bool { return slices.Contains(argumentNames, spelling(p)) }), 0)
	}
	for range at {
		args.push(anything)
	}
	if args.push(taintOf(en.arguments)); en.kind == catalog.Resource {
		args.push(taintOf(en.arguments))
	} else if en.isLoose {
		args.push(anything)
	}
	args.push(f.library("handler"))
	return args
}

// spelling returns a parameter's name as it was written.
func spelling(p ir.Param) string {
	name, _, _ := strings.Cut(p.Name, "#")
	return strings.TrimRight(name, "0123456789")
}

// isContext reports whether the framework, and not the caller, supplies a parameter.
func (f *frame) isContext(p ir.Param, handler *option) bool {
	if p.Default != nil && p.Default.Op == ir.Call && (p.Default.Args[0].Text == "Depends" || strings.HasPrefix(p.Default.Args[0].Text, "Current")) {
		return true
	}
	if p.Type == nil {
		return p.Name == "ctx" || p.Name == "self"
	}
	return slices.ContainsFunc(f.annotation(p, handler), func(o option) bool {
		return strings.Contains(o.text, "Context") || o.kind == class && strings.HasSuffix(o.object.code.Name, "Context")
	}) || p.Name == "ctx"
}

func (f *frame) annotation(p ir.Param, handler *option) value {
	if p.Type == nil {
		return nil
	}
	at := f.newFrame(handler.object.outer, nil)
	return at.typesIn(at.eval(p.Type), 0)
}

// withMethods makes an argument an instance of its model, whose methods can then be followed.
func (f *frame) withMethods(v value, p ir.Param, handler *option) value {
	model := f.annotation(p, handler).first(class)
	if model == nil || f.isEnumeration(model.object) {
		return v
	}
	made := f.newObject(instance, p.At)
	made.bases = model.object.value()
	for _, ancestor := range f.lineage(model.object) {
		for _, field := range ancestor.code.Params {
			made.set(field.Name, f.member(v, field.Name, p.At))
		}
	}
	return made.value()
}

func (f *frame) dispatched(en *entry, p ir.Param, at, count int) value {
	if en.params == nil {
		en.nameInput = f.newInput(en.arguments.origin)
		params := f.newObject(record, en.at)
		params.set("name", taintOf(en.nameInput))
		params.set("arguments", taintOf(en.arguments))
		params.set("uri", taintOf(f.child(en.arguments, "uri", false)))
		en.params = params.value()
	}
	switch name := spelling(p); {
	case en.readsRequests && name != "params":
		return anything
	case name == "params":
		return en.params
	case f.language == ir.Script && at > 0:
		return f.library("handler")
	case f.language == ir.Script, strings.HasPrefix(name, "req"):
		request := f.newObject(record, en.at)
		f.mergeRecords(request, en.params) // a server without an SDK may pass on only these
		request.set("params", en.params)
		request.addRest(nil, anything)
		return request.value()
	case en.kind == catalog.Resource:
		return f.member(en.params, "uri", en.at)
	case at == 0 && count > 1:
		return taintOf(en.nameInput)
	}
	return taintOf(en.arguments)
}
