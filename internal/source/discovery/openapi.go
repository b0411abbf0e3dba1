package discovery

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/lazy"
	"github.com/toolfence/toolfence/internal/source/interp"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/models"
	"github.com/toolfence/toolfence/internal/source/value"
)

var (
	httpMethods = []string{"get", "post", "put", "patch", "delete", "head", "options"}
	notInNames  = lazy.Regexp(`\W`)
)

// api reads an OpenAPI document, which is a value since a program may have built or changed it.
type api struct {
	*interp.Frame
	root *value.Object
	at   *ir.Node
}

// addOperations makes a tool of each operation of the document that a call is given.
func (r *Registry) addOperations(f *interp.Frame, call *interp.Call) {
	made := r.noteAttempt(f, call.At)
	given := call.Args.Argument(0, "openapi_spec", "spec")
	if options := given.First(value.Record); options != nil && options.Object.Fields.Get("paths") == nil {
		given = options.Object.Keyword("openApiSpec", "spec", "specPath", "definition")
	}
	document := f.DataIn(given, call.At).First(value.Record)
	if document == nil || !document.Object.Fields.Get("paths").Has(value.Record) {
		r.failed = append(r.failed, made)
		return
	}
	a := api{Frame: f, root: document.Object, at: call.At}
	paths := a.object(a.root.Fields.Get("paths"))
	for _, path := range paths.Order {
		item := a.object(paths.Fields.Get(path))
		for _, method := range item.Order {
			if !slices.Contains(httpMethods, method) || f.IsExhausted() {
				continue
			}
			parts := a.tool(method+path, item, a.object(item.Fields.Get(method)))
			if renamed := a.object(call.Args.Keyword("mcp_names")).Fields.Get(parts.Fields.Get("name").Literal()); renamed != nil {
				parts.Set("name", renamed)
			}
			r.definitions = append(r.definitions, &definition{kind: catalog.Tool, at: call.At, parts: parts.Option(), isLoose: true})
		}
	}
}

// object returns the record that a value is or refers to, or else an empty one.
func (a api) object(v value.Value) *value.Object {
	const maxHops = 8
	for range maxHops {
		o := v.First(value.Record)
		if o == nil {
			break
		}
		pointer, isReference := strings.CutPrefix(o.Object.Fields.Get("$ref").Literal(), "#/")
		if !isReference {
			return o.Object
		}
		v = a.root.Value()
		for key := range strings.SplitSeq(pointer, "/") {
			v = a.Member(v, key, a.at)
		}
	}
	return a.NewRecord(a.at)
}

// expanded returns a schema with its references written out, to some depth.
func (a api) expanded(v value.Value, depth int) value.Value {
	const maxDepth = 6
	a.Spend(1)
	switch {
	case depth > maxDepth || a.IsExhausted():
		return v
	case v.Is(value.List):
		list := a.NewList(a.at)
		for _, item := range v[0].Object.Items {
			list.Push(a.expanded(item, depth+1))
		}
		return list.Value()
	case v.Is(value.Record):
		from, record := a.object(v), a.NewRecord(a.at)
		for _, key := range from.Order {
			record.Set(key, a.expanded(from.Fields.Get(key), depth+1))
		}
		return record.Value()
	}
	return v
}

func (a api) tool(route string, item, operation *value.Object) *value.Object {
	properties, required := a.NewRecord(a.at), a.NewList(a.at)
	for _, holder := range []*value.Object{item, operation} {
		for _, given := range a.AsList(holder.Fields.Get("parameters").Only(value.List), a.at).Items {
			parameter := a.object(given)
			property := a.NewRecord(a.at)
			a.MergeRecords(property, a.expanded(parameter.Fields.Get("schema"), 0))
			for _, key := range []string{"type", "description"} {
				if v := parameter.Fields.Get(key); v != nil {
					property.Set(key, v)
				}
			}
			properties.Set(parameter.Fields.Get("name").Literal(), property.Value())
			if is := parameter.Fields.Get("required").First(value.Boolean); is != nil && is.Truth == value.Yes {
				required.Push(parameter.Fields.Get("name").OrAnything())
			}
		}
	}
	content := a.object(a.object(operation.Fields.Get("requestBody")).Fields.Get("content"))
	body := a.object(a.expanded(a.object(a.JoinAll(content.Contents())).Fields.Get("schema"), 0))
	for _, part := range append([]value.Value{body.Value()}, a.AsList(body.Fields.Get("allOf").Only(value.List), a.at).Items...) {
		a.MergeRecords(properties, a.object(part).Fields.Get("properties"))
	}
	input := a.NewRecord(a.at)
	input.Set("type", value.TextAt("object", a.at))
	input.Set("properties", properties.Value())
	input.Set("required", a.NewList(a.at, append(required.Items, a.AsList(body.Fields.Get("required"), a.at).Items...)...).Value())

	parts := a.NewRecord(a.at)
	parts.Set("name", operation.Fields.Get("operationId"))
	if parts.Fields.Get("name") == nil {
		parts.Set("name", value.TextAt(strings.Trim(notInNames().ReplaceAllString(route, "_"), "_"), a.at))
	}
	parts.Set("description", value.Join(operation.Fields.Get("description"), operation.Fields.Get("summary")))
	parts.Set("inputSchema", input.Value())
	return parts
}

// noteEndpoint keeps a route as the tool that it becomes if the web application is made a server.
func (r *Registry) noteEndpoint(f *interp.Frame, call *interp.Call) {
	method, handler := models.LastOf(call.Name), call.Args.LastFunction()
	if handler == nil || !strings.HasPrefix(call.Name, "fastapi.") || !slices.Contains(httpMethods, method) {
		return
	}
	if listed := call.Args.Keyword("include_in_schema"); listed != nil && listed[0].Truth == value.No {
		return
	}
	// FastAPI's own name for an operation, as FastMCP shortens it.
	path := notInNames().ReplaceAllString(call.Args.Argument(0, "path").Literal(), "_")
	name, _, _ := strings.Cut(handler[0].Unwrapped().Object.Code.Name+path+"_"+method, "__")
	parts := f.NewRecord(call.At)
	parts.Set("name", value.TextAt(cmp.Or(call.Args.Keyword("operation_id").Literal(), name), call.At))
	parts.Set("handler", handler)
	written := value.Join(call.Args.Keyword("description"), documentationOf(handler[0].Unwrapped().Object))
	parts.Set("description", value.Join(written, call.Args.Keyword("summary")))
	r.endpoints = append(r.endpoints, &definition{kind: catalog.Tool, at: call.At, parts: parts.Option()})
}

// addEndpoints makes tools of the routes, if a call asks for that.
func (r *Registry) addEndpoints() {
	switch {
	case r.webApps == nil:
	case r.endpoints == nil:
		r.failed = append(r.failed, r.webApps...)
	default:
		r.definitions = append(r.definitions, r.endpoints...)
	}
}
