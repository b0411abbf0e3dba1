package discovery

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/source/interp"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/value"
	"github.com/toolfence/toolfence/internal/substr"
)

// attempt is a registering call as it was reached from one function.
type attempt struct {
	at *ir.Node
	// from is nil for the top level of a module.
	from *ir.Function
	// isSupposed is set if the call is not known to be reached, and isOfMethod if it is made with a receiver.
	isSupposed, isOfMethod bool
}

// noteAttempt returns the attempt that is being made. The functions on the way to it have now had real callers, so
// what they did without any no longer counts.
func (r *Registry) noteAttempt(f *interp.Frame, at *ir.Node) attempt {
	for _, code := range f.Running() {
		if code != f.Visiting() {
			r.isSuperseded[attempt{at: at, from: code}] = true
		}
	}
	return attempt{at: at, from: f.Visiting(), isSupposed: f.IsSupposing(), isOfMethod: f.Scope.Owner != nil}
}

// isOpaque reports whether a value may be something of which nothing is known, and is no text or function.
func isOpaque(v value.Value) bool {
	return v.Has(value.Unknown) && !v.Has(value.Text) && !v.Has(value.Function)
}

// mayServe tells a server's registration from an agent library's tool(), and from a proxy that only passes its arguments on.
func mayServe(f *interp.Frame, call *interp.Call) bool {
	if written := call.At.Args; f.Visiting() != nil && len(written) == 2 && written[1].Op == ir.Spread {
		return false
	}
	name := strings.ToLower(call.Name)
	return strings.HasPrefix(name, ".") || strings.Contains(name, "().") ||
		substr.HasAny(name, []string{"mcp", "server", "modelcontextprotocol"})
}

// noteIfOpaque sees a call that registers a tool and has no handler that is known.
func (r *Registry) noteIfOpaque(d *definition, call *interp.Call) {
	first := call.Args.Argument(0, "fn", "tool")
	isFetched := first.Is(value.External) && first[0].Object != nil && !strings.Contains(strings.ToLower(first[0].Text), "tool")
	switch {
	case d.made.at == nil, !isOpaque(first) && !isFetched:
	case d.parts.Object.Fields.Get("name").Has(value.Text):
		d.parts.Object.Set("inputSchema", value.Anything)
		r.definitions = append(r.definitions, d)
	default:
		r.opaque = append(r.opaque, d.made)
	}
}

// noteUnknownSubject sees tool(...)(handler) with a handler that is not known.
func (r *Registry) noteUnknownSubject(f *interp.Frame, callee *value.Option, call *interp.Call) {
	if subject := call.Args.Argument(0); isOpaque(subject) || subject.Is(value.External) {
		made := r.noteAttempt(f, callee.Object.Site)
		parts := r.sortArguments(f, catalog.Tool, &interp.Call{At: made.at, Args: callee.Object})
		parts.Set("inputSchema", value.Anything)
		r.definitions = append(r.definitions, &definition{kind: catalog.Tool, at: made.at, parts: parts.Option(), made: made})
	}
}

// unresolved returns the places that register tools which are not known.
func (r *Registry) unresolved(items []Item) (places []*ir.Node) {
	isRegistered := map[string]bool{}
	for _, item := range items {
		isRegistered[item.Name()] = isRegistered[item.Name()] || item.IsRegistered
	}
	hasLookalikes := slices.ContainsFunc(items, func(item Item) bool {
		return item.Kind == catalog.Tool && item.Unknown&catalog.NamePart == 0 && !isRegistered[item.Name()]
	})
	isListed := map[*ir.Node]bool{}
	for _, made := range slices.Concat(r.failed, r.opaque) {
		// Tools that were found by their looks alone are what a registry gets whose way to them could not be followed.
		isFedLookalikes := hasLookalikes && (made.isSupposed || made.dependsOnCaller())
		if !r.isExcused(made) && !isFedLookalikes && !isListed[made.at] {
			isListed[made.at] = true
			places = append(places, made.at)
		}
	}
	return places
}

func (a attempt) dependsOnCaller() bool {
	return a.from != nil && (len(a.from.Params) > 0 || a.isOfMethod)
}

// isExcused reports whether better attempts at the same place have taken this one's.
func (r *Registry) isExcused(made attempt) bool {
	return r.isSuperseded[attempt{at: made.at, from: made.from}] || made.isSupposed && r.isResolved[made.at]
}
