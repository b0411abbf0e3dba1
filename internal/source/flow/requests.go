package flow

import (
	"strings"

	"github.com/toolfence/toolfence/internal/source/discovery"
	"github.com/toolfence/toolfence/internal/source/interp"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

// httpArgument returns an argument of a route, of middleware or of a token's verifier.
func (a *analysis) httpArgument(f *interp.Frame, e *entry, handler *value.Option, p ir.Param, position int) value.Value {
	switch {
	case e.Style == discovery.TokenVerifier:
		return httpInput(f, e, handler, "the bearer token")
	case position > 0 && (e.Style == discovery.Middleware || f.Models.PassesRequestObjects):
		return value.Anything
	case e.Style == discovery.Route && f.Models.UsesSignatures && !strings.HasPrefix(p.Name, "req"):
		v := f.Member(httpInput(f, e, handler, "a request's parameter"), p.Name, p.At)
		if p.Type != nil {
			a.schemas.ReadType(f, f.Annotation(handler, p.Type)).Enforce(f, v, p.At)
		}
		return v
	}
	return a.httpRequest(f, e, handler)
}

func httpInput(f *interp.Frame, e *entry, handler *value.Option, what string) value.Value {
	return value.OfInput(f.Inputs.New(&taint.Origin{Entry: e.id, What: what, At: handler.Object.Code.At}))
}

// isHeader tells input that no interface offers as a parameter.
func isHeader(in *taint.Input) bool {
	return strings.Contains(in.Origin.What, "header") || strings.Contains(in.Origin.What, "token")
}

// httpRequest returns one object that answers as the request of any of the common frameworks would.
func (a *analysis) httpRequest(f *interp.Frame, e *entry, handler *value.Option) value.Value {
	request := f.NewRecord(e.At)
	request.AddRest(nil, value.Anything)
	headers := httpInput(f, e, handler, "an HTTP header")
	query := httpInput(f, e, handler, "the URL's query")
	path := httpInput(f, e, handler, "the URL's path")
	body := httpInput(f, e, handler, "the request's body")
	request.Set("headers", headers)
	request.Set("query", query)
	request.Set("params", path)
	request.Set("body", body)
	// Hono and Starlette read it by calls.
	request.Set("header", headers)
	request.Set("get", headers)
	request.Set("param", path)
	request.Set("json", body)
	request.Set("state", a.RequestState(f))
	// Hono and Koa put it inside their context.
	request.Set("req", request.Value())
	request.Set("request", request.Value())
	request.Set("query_params", query)
	request.Set("path_params", path)
	return request.Value()
}

// RequestState returns the one object in which middleware leaves things for the handlers.
func (a *analysis) RequestState(f *interp.Frame) value.Value {
	if a.requestState == nil {
		state := f.NewRecord(f.Scope.Site)
		state.AddRest(nil, value.Anything)
		a.requestState = state.Value()
	}
	return a.requestState
}
