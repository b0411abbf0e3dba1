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

// callMethod gives away the dispatcher of a server without an SDK.
const callMethod = "tools/call"

// lister is the handler of tools/list or one of its kin.
type lister struct {
	kind    catalog.Kind
	handler value.Value
	at      *ir.Node
	made    attempt
}

// addHandler sets up the handler of one of the protocol's methods, however the SDK spells that.
func (r *Registry) addHandler(f *interp.Frame, method string, handler value.Value, at *ir.Node) {
	spelling := strings.NewReplacer("_", "", "/", "").Replace(strings.ToLower(models.LastOf(method)))
	mentions := func(word string) bool { return strings.Contains(spelling, word) }
	for _, kind := range []catalog.Kind{catalog.Tool, catalog.Prompt, catalog.Resource} {
		switch {
		case !mentions(string(kind)):
		case mentions("list"):
			r.listers = append(r.listers, lister{kind: kind, handler: handler, at: at, made: r.noteAttempt(f, at)})
		case mentions("call"), mentions("get"), mentions("read"):
			r.addEntry(&Entry{Style: Dispatcher, Kind: kind, Handler: handler, At: at})
		}
	}
}

// addHandlerOf takes the method as a program gives it: a string, or a library's schema of the request.
func (r *Registry) addHandlerOf(f *interp.Frame, method, handler value.Value, at *ir.Node) {
	if len(method) > 0 {
		r.addHandler(f, method[0].Text, handler, at)
	}
}

// LibraryAssigned sees handlers that are put straight into a server's table.
func (r *Registry) LibraryAssigned(f *interp.Frame, holder *value.Option, key, v value.Value, at *ir.Node) {
	isServer := holder.Object != nil && strings.HasSuffix(holder.Text, "Server()")
	if name := key.Literal(); isServer && v.Is(value.Function) && f.Models.Lookup("."+name) == nil {
		holder.Object.Set(name, v) // a method of the project's own
	}
	if strings.HasSuffix(holder.Text, "request_handlers") {
		r.addHandlerOf(f, key, v.Only(value.Function), at)
	}
}

// Collected sees a project's own table of methods, or a pair of method and handler.
func (r *Registry) Collected(f *interp.Frame, parts *value.Object) {
	if parts.Fields.Get(callMethod) != nil || parts.Argument(0).Literal() == callMethod {
		r.addHandler(f, callMethod, value.Join(parts.Fields.Get(callMethod), parts.Argument(1)).Only(value.Function), parts.Site)
	}
}

// Compared takes a function that looks for "tools/call" for the dispatcher of a server without an SDK.
func (r *Registry) Compared(f *interp.Frame, constant value.Value) {
	scope := f.Scope
	if constant.Literal() != callMethod || scope.Kind != value.Function {
		return
	}
	closure := &value.Object{Kind: value.Function, Site: scope.Site, Code: scope.Code, Outer: scope.Outer, Owner: scope.Owner}
	handler := closure.Option()
	if self := scope.Fields.Get(ir.This); self != nil {
		handler.Self = self[0].Object
	}
	r.addEntry(&Entry{Style: Dispatcher, Kind: catalog.Tool, Handler: handler.Value(), At: scope.Site, ReadsRequests: true})
}

// runListers takes what each lister returns for definitions.
func (r *Registry) runListers(f *interp.Frame) {
	for _, l := range slices.Clone(r.listers) {
		result := f.CallBack(l.handler, l.at, value.Anything)
		for _, key := range []string{string(l.kind) + "s", "resourceTemplates"} {
			result = value.Join(result, f.Member(result.Where(hasFields), key, l.at))
		}
		isKnown, before := result.Has(value.List), len(r.definitions)
		for _, list := range result.Only(value.List) {
			for _, item := range list.Object.Contents() {
				isKnown = r.addListed(l, item) && isKnown
			}
		}
		isKnown = isKnown && (len(r.definitions) > before || isWrittenEmpty(result))
		if !isKnown && l.kind == catalog.Tool && l.handler != nil {
			r.failed = append(r.failed, l.made)
		}
	}
}

// isWrittenEmpty tells a server without tools from one whose list is made of something that was never seen to be filled.
func isWrittenEmpty(result value.Value) bool {
	return result.First(value.List).Object.Site.Op == ir.List
}

func hasFields(o *value.Option) bool { return o.Kind == value.Record || o.Kind == value.External }

// isOfOtherKind tells a prompt or a resource, which a helper that all listers share may give to that of the tools.
func isOfOtherKind(o *value.Option) bool {
	class := models.LastOf(o.Text)
	if o.Kind == value.Instance {
		class = o.Object.Bases[0].Object.Code.Name
	}
	return strings.HasPrefix(class, "Prompt") && !strings.Contains(class, "Tool") || class == "Resource()" || class == "ResourceTemplate()"
}

// addListed reports whether the item is known.
func (r *Registry) addListed(l lister, item value.Value) (isKnown bool) {
	for i, parts := range item {
		if parts.Kind == value.External && parts.Object != nil && parts.Object.Fields.Get("name") != nil {
			parts = parts.Object.AsRecord().Option()
		}
		if parts.Kind != value.Record && parts.Kind != value.Instance || l.kind == catalog.Tool && isOfOtherKind(&item[i]) {
			continue
		}
		d := &definition{kind: l.kind, at: parts.Object.Site, parts: parts, isLoose: true}
		if l.kind == catalog.Tool {
			d.made = l.made
		}
		r.definitions = append(r.definitions, d)
		isKnown = true
	}
	return isKnown || item.Is(value.Nothing)
}
