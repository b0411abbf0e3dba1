package flow

import (
	"slices"

	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/interp"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

// A client calls these methods of its transport, adapter or resolver for each connection.
var connectionMethods = []string{"handle_async_request", "handle_request", "send", "resolve", "connect_tcp", "createConnection", "lookup"}

// vetsConnections reports whether a request's options, or its client's, hold code that refuses private addresses.
func (a *analysis) vetsConnections(f *interp.Frame, v value.Value, depth int) bool {
	return a.holdsVetting(f, v, depth, map[visit]bool{})
}

// visit keeps a search from going into an object once for each way that leads there.
type visit struct {
	object *value.Object
	depth  int
}

func (a *analysis) holdsVetting(f *interp.Frame, v value.Value, depth int, seen map[visit]bool) bool {
	const maxDepth = 8
	return depth < maxDepth && slices.ContainsFunc(v, func(o value.Option) bool {
		f.Spend(1)
		if o.Object == nil || seen[visit{o.Object, depth}] || f.IsExhausted() {
			return false
		}
		seen[visit{o.Object, depth}] = true
		switch o.Kind {
		case value.Class, value.Module:
			return false
		case value.Function:
			isRequestCallback := depth <= 1
			return !isRequestCallback && a.testsAddresses(f, &o)
		case value.Instance:
			return slices.ContainsFunc(connectionMethods, func(name string) bool {
				return a.holdsVetting(f, f.Attribute(&o, name, o.Object.Site).Only(value.Function), maxDepth-1, seen)
			})
		case value.External:
			if client := o.Object.Receiver; client != nil && client.Object != nil && a.holdsVetting(f, client.Value(), depth+1, seen) {
				return true
			}
		}
		held := slices.Concat(o.Object.Contents()...)
		if hook := o.Object.Fields.Get("beforeRedirect").First(value.Function); hook != nil {
			// It never sees the first request.
			held = slices.DeleteFunc(held, func(other value.Option) bool { return other.Object == hook.Object })
		}
		return a.holdsVetting(f, held, depth+1, seen)
	})
}

// testsAddresses calls a function with a host, outside any entry, to see what it is compared with.
func (a *analysis) testsAddresses(f *interp.Frame, callback *value.Option) bool {
	code := callback.Object.Code
	if _, isKnown := a.addressTests[code]; !isKnown {
		current, tested := a.current, a.testedAddresses
		a.current = nil
		a.testedAddresses = 0
		a.addressTests[code] = 0 // while it is being tried
		host := value.OfInput(f.Inputs.New(&taint.Origin{})).Marked(taint.ParsedURL | taint.Hostname)
		f.NewFrame(f.Scope).CallBack(callback.Value(), code.At, host, value.Anything, value.Anything)
		a.addressTests[code] = a.testedAddresses
		a.current, a.testedAddresses = current, tested
	}
	tested := a.addressTests[code]
	return tested.Has(hazard.Loopback|hazard.LinkLocal) || tested.Has(hazard.Computed|hazard.NamedAddress)
}

// Tested notes the address ranges that testsAddresses is looking for.
func (a *analysis) Tested(proved *taint.Facts) {
	if a.current != nil {
		return
	}
	for _, guard := range proved.Guards() {
		if guard.RuledOut != hazard.All {
			a.testedAddresses |= guard.RuledOut & hazard.Addresses
		}
	}
}
