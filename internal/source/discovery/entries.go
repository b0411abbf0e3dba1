package discovery

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/source/interp"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/models"
	"github.com/toolfence/toolfence/internal/source/schema"
	"github.com/toolfence/toolfence/internal/source/value"
)

// Style is how a handler gets its input.
type Style uint8

const (
	// ItemHandler serves one tool, prompt or resource.
	ItemHandler Style = iota
	// Dispatcher gets a name and its arguments.
	Dispatcher
	// Route gets an HTTP request.
	Route
	// Middleware gets one before any handler does.
	Middleware
	// TokenVerifier gets a bearer token.
	TokenVerifier
)

// IsMCP reports whether the handler serves the protocol itself, and not the HTTP around it.
func (s Style) IsMCP() bool { return s == ItemHandler || s == Dispatcher }

// Entry is a function that a caller's input enters by.
type Entry struct {
	Style Style
	// Kind is empty unless the style IsMCP, and Name is empty unless the entry serves one item.
	Kind    catalog.Kind
	Name    string
	At      *ir.Node
	Handler value.Value
	// Schema is what the framework holds the arguments to, or nil.
	Schema *schema.Shape
	// IsLoose is set if no framework is known to call the handler. The project's own dispatcher may.
	IsLoose bool
	// ReadsRequests is set for a dispatcher that takes its request from somewhere unknown.
	ReadsRequests bool
}

type entryKey struct {
	code  *ir.Function
	name  string
	style Style
}

func (r *Registry) addEntry(entry *Entry) {
	handler := entry.Handler.First(value.Function)
	if handler == nil {
		return
	}
	key := entryKey{code: handler.Unwrapped().Object.Code, name: entry.Name, style: entry.Style}
	if !r.hasEntry[key] {
		r.hasEntry[key] = true
		r.found.Entries = append(r.found.Entries, entry)
	}
}

var tokenMethods = []string{"verify_token", "verifyAccessToken", "load_access_token"}

// ClassVisited finds the classes that check bearer tokens, and those that are middleware.
func (r *Registry) ClassVisited(f *interp.Frame, class *value.Object) {
	for _, name := range tokenMethods {
		r.addEntry(&Entry{Style: TokenVerifier, At: class.Site, Handler: f.WithOwner(class.Fields.Get(name).Only(value.Function))})
	}
	r.addMiddleware(f, class, "__call__", "scope")
	r.addMiddleware(f, class, "dispatch", "call_next")
}

// addMiddleware takes a method for middleware if it has the parameter that gives it away.
func (r *Registry) addMiddleware(f *interp.Frame, class *value.Object, name, parameter string) {
	method := class.Fields.Get(name).Only(value.Function)
	if method != nil && slices.ContainsFunc(method[0].Object.Code.Params, func(p ir.Param) bool { return p.Name == parameter }) {
		r.addEntry(&Entry{Style: Middleware, At: class.Site, Handler: f.WithOwner(method)})
	}
}

func (r *Registry) addRoute(call *interp.Call) {
	path := call.Args.Argument(0, "path").First(value.Text)
	method := models.LastOf(call.Name)
	if path != nil && strings.HasPrefix(path.Text, "/") || method == "use" || method == "createServer" {
		r.addEntry(&Entry{Style: Route, Handler: call.Args.LastFunction(), At: call.At})
	}
}
