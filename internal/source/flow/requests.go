package flow

import (
	"strings"

	"github.com/toolfence/toolfence/internal/source/ir"
)

// requested returns a parameter of an HTTP route or of a token's verifier.
func (f *frame) requested(en *entry, p ir.Param, at int, handler *option) value {
	part := func(what string) value {
		return taintOf(f.newInput(&origin{entry: en, what: what, at: handler.object.code.At}))
	}
	switch {
	case en.style == tokenStyle:
		return part("the bearer token")
	case en.style == middlewareStyle && at > 0:
		return anything
	case en.style == routeStyle && f.language == ir.Python && !strings.HasPrefix(p.Name, "req"):
		v := f.member(part("a request's parameter"), p.Name, p.At)
		if p.Type != nil {
			f.enforce(f.shapeOfType(f.annotation(p, handler), 0), v, p.At)
		}
		return v
	case f.language == ir.Script && at > 0:
		return anything
	}
	request := f.newObject(record, en.at)
	request.addRest(nil, anything)
	for _, p := range [][2]string{{"headers", "an HTTP header"}, {"query", "the URL's query"}, {"params", "the URL's path"}, {"body", "the request's body"}} {
		request.set(p[0], part(p[1]))
	}
	// Hono and Koa put the request inside their context, and Hono and Starlette read it by calls.
	for _, alias := range [][2]string{{"header", "headers"}, {"get", "headers"}, {"param", "params"}, {"json", "body"}} {
		request.set(alias[0], request.fields[alias[1]])
	}
	request.set("state", f.requestState())
	request.set("req", request.value())
	request.set("request", request.value())
	request.set("query_params", request.fields["query"])
	request.set("path_params", request.fields["params"])
	return request.value()
}

// requestState is where middleware leaves things for the handlers.
func (f *frame) requestState() value {
	if f.state == nil {
		state := f.newObject(record, f.scope.site)
		state.addRest(nil, anything)
		f.state = state.value()
	}
	return f.state
}
