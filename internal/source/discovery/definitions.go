package discovery

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/source/interp"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/models"
	"github.com/toolfence/toolfence/internal/source/value"
)

// definition is a tool, prompt or resource as the program spells it.
type definition struct {
	kind catalog.Kind
	at   *ir.Node
	// parts is a record or instance with its name, description, schema and handler.
	parts value.Option
	// isLoose is set if it only looks like one. No framework is known to hold calls to its schema.
	isLoose bool
	// made is set for a tool that is known to be offered, so that a name which is not known is a gap.
	made attempt
}

// The keys under which programs keep the parts of a definition.
var (
	listedKeys  = []string{"name", "title", "description", "annotations", "uri", "uriTemplate", "arguments", "outputSchema", "_meta"}
	handlerKeys = []string{
		"handler", "fn", "func", "function", "execute", "callback", "run", "handle", "call", "invoke", "cb", "action", "apply",
		"run_tool", "_run", "load",
	}
	schemaKeys = []string{
		"inputSchema", "input_schema", "parameters", "schema", "argsSchema", "args_schema", "paramsSchema", "params", "args",
		"inputs", "zodSchema", "argsShape",
	}
)

// Registered notes what a library's call sets up.
func (r *Registry) Registered(f *interp.Frame, what models.Registration, call *interp.Call) {
	switch what {
	case models.Tool:
		r.define(f, catalog.Tool, call, false)
	case models.Prompt:
		r.define(f, catalog.Prompt, call, false)
	case models.Resource:
		r.define(f, catalog.Resource, call, false)
	case models.ToolDefinition:
		r.defineByKeywords(catalog.Tool, call)
	case models.PromptDefinition:
		r.defineByKeywords(catalog.Prompt, call)
	case models.ResourceDefinition:
		r.defineByKeywords(catalog.Resource, call)
	case models.Server:
		r.addServer(f, call)
	case models.RequestHandler:
		r.addHandlerOf(f, call.Args.Argument(0), call.Args.LastFunction(), call.At)
	case models.Route:
		r.addRoute(call)
		r.noteEndpoint(f, call)
	case models.OpenAPI:
		r.addOperations(f, call)
	case models.WebApp:
		r.webApps = append(r.webApps, r.noteAttempt(f, call.At))
	default:
		r.addHandler(f, string(what), call.Args.LastFunction(), call.At)
	}
}

// LibraryCalled sees tools that a library brings, and a registered tool being updated, which defines it anew under its name.
func (r *Registry) LibraryCalled(f *interp.Frame, callee *value.Option, call *interp.Call) {
	r.noteIfDelegated(f, callee, call)
	if callee.Object != nil && strings.HasSuffix(callee.Text, ".tool()") && mayServe(f, call) {
		r.noteUnknownSubject(f, callee, call)
	}
	if callee.Object == nil || !strings.HasSuffix(strings.ToLower(callee.Text), "tool().update") {
		return
	}
	name, changes := callee.Object.Argument(0).OrAnything(), call.Args.Argument(0).OrAnything()
	r.define(f, catalog.Tool, &interp.Call{At: call.At, Args: f.NewList(call.At, name, changes, value.Anything)}, false)
}

func (r *Registry) defineByKeywords(kind catalog.Kind, call *interp.Call) {
	r.definitions = append(r.definitions, &definition{kind: kind, at: call.At, parts: call.Args.AsRecord().Option(), isLoose: true})
}

func (r *Registry) define(f *interp.Frame, kind catalog.Kind, call *interp.Call, isLoose bool) {
	d := &definition{kind: kind, at: call.At, parts: r.sortArguments(f, kind, call).Option(), isLoose: isLoose}
	mustHaveHandler := f.Models.HandlerComesLast && kind == catalog.Tool && len(call.Args.Items) > 2
	if kind == catalog.Tool && !isLoose && mayServe(f, call) {
		d.made = r.noteAttempt(f, call.At)
	}
	if handlerOf(f, &d.parts) == nil && !mustHaveHandler {
		r.noteIfOpaque(d, call)
		return
	}
	// A first argument that was not known has turned out to be the name for a decorator.
	if last := len(r.opaque) - 1; last >= 0 && r.opaque[last] == d.made && len(call.Args.Items) > 1 {
		r.opaque = r.opaque[:last]
	}
	r.definitions = append(r.definitions, d)
}

// sortArguments names a registration's arguments by what they are, since every framework orders them in its own way.
func (r *Registry) sortArguments(f *interp.Frame, kind catalog.Kind, call *interp.Call) *value.Object {
	parts := f.NewRecord(call.At)
	textKeys := []string{"name", "description"}
	if kind == catalog.Resource {
		textKeys = f.Models.ResourceArguments
	}
	for i, arg := range call.Args.Items {
		o := &arg[0]
		following := len(call.Args.Items) - 1 - i
		switch {
		case arg.Has(value.Function):
			parts.Set("handler", arg.Only(value.Function))
		case (o.Kind == value.Record || o.Kind == value.Instance) && r.isConfiguration(f, o):
			copyParts(f, parts, o)
		case o.Kind == value.Record && slices.ContainsFunc(o.Object.Order, isHint):
			parts.Set("annotations", arg)
		case o.Kind == value.Record, r.reader.IsSchema(o):
			parts.Set("inputSchema", arg)
		case len(textKeys) > 0 && (arg.Has(value.Text) || i == 0 || following > 1 || kind == catalog.Resource):
			parts.Set(textKeys[0], arg)
			textKeys = textKeys[1:]
		case following > 0 && parts.Fields.Get("inputSchema") != nil:
			parts.Set("annotations", arg)
		case following > 0:
			parts.Set("inputSchema", arg)
		}
	}
	for _, key := range call.Args.Order {
		parts.Set(key, call.Args.Fields.Get(key))
	}
	return parts
}

func isHint(key string) bool { return strings.HasSuffix(key, "Hint") }

// isConfiguration tells {description: "..."} from the schema of a tool that has a parameter of that name.
func (r *Registry) isConfiguration(f *interp.Frame, o *value.Option) bool {
	about := partOf(f, o, "description", "title", "name", "mimeType")
	if about != nil && !r.reader.IsSchema(&about[0]) && !about.Has(value.Record) {
		return true
	}
	return partOf(f, o, "inputSchema", "argsSchema", "outputSchema") != nil
}

func copyParts(f *interp.Frame, into *value.Object, from *value.Option) {
	for _, key := range slices.Concat(listedKeys, handlerKeys, schemaKeys) {
		if v := partOf(f, from, key); v != nil {
			into.Set(key, v)
		}
	}
	if v := annotationsIn(f, from); v != nil {
		into.Set("annotations", v)
	}
}

// partOf returns the first of some fields that an object really has, or nil.
func partOf(f *interp.Frame, o *value.Option, keys ...string) value.Value {
	for _, key := range keys {
		v := f.OwnField(o.Object, key)
		if o.Kind == value.Instance {
			v = f.Attribute(o, key, o.Object.Site)
			if isPresumed := v.Is(value.Unknown) || v.Is(value.External) && v[0].Object == nil; isPresumed {
				continue
			}
		}
		if v = v.Without(value.Nothing); v != nil {
			return v
		}
	}
	return nil
}

func handlerOf(f *interp.Frame, parts *value.Option) value.Value {
	return partOf(f, parts, handlerKeys...).Only(value.Function)
}
