package flow

import (
	"slices"

	"github.com/toolfence/toolfence/internal/source/hazard"
)

// A client calls these methods of its transport, adapter or resolver for each connection.
var connectionMethods = []string{"handle_async_request", "handle_request", "send", "resolve", "connect_tcp", "createConnection", "lookup"}

// vetsConnections reports whether a request's options, or its client's, hold code that refuses private addresses.
func (f *frame) vetsConnections(v value, depth int) bool {
	const deepest = 8
	return depth < deepest && slices.ContainsFunc(v, func(o option) bool {
		switch f.steps--; {
		case o.object == nil || f.steps < 0:
			return false
		case o.kind == function:
			return depth > 1 && f.testsAddresses(&o)
		case o.kind == instance:
			return slices.ContainsFunc(connectionMethods, func(name string) bool {
				return f.vetsConnections(f.attribute(&o, name, o.object.site).only(function), deepest-1)
			})
		case o.kind == external && o.object.receiver != nil && o.object.receiver.object != nil && f.vetsConnections(value{*o.object.receiver}, depth+1):
			return true
		}
		return o.kind != class && o.kind != module && f.vetsConnections(slices.Concat(o.object.contents()...), depth+1)
	})
}

// testsAddresses calls a function with a host, to see what it is compared with.
func (f *frame) testsAddresses(callback *option) bool {
	code := callback.object.code
	if _, isKnown := f.addressTests[code]; !isKnown {
		entry, tested := f.entry, f.testedAddresses
		f.entry, f.testedAddresses, f.addressTests[code] = nil, 0, 0
		host := taintOf(f.newInput(&origin{})).marked(parsedURL | hostname)
		f.newFrame(f.scope, nil).callBack(value{*callback}, code.At, host, anything, anything)
		f.addressTests[code] = f.testedAddresses
		f.entry, f.testedAddresses = entry, tested
	}
	return f.addressTests[code].Has(hazard.Loopback | hazard.LinkLocal)
}

func (e *engine) noteAddressTests(known *facts) {
	for _, g := range known.get().guards {
		if e.entry == nil && g.ruledOut != hazard.All {
			e.testedAddresses |= g.ruledOut & hazard.Addresses
		}
	}
}

// comparedWith returns what holds once the hosts at hand have been held against a table of private ranges. The
// arithmetic on the way is not followed.
func (f *frame) comparedWith(table value) *facts {
	if !f.scope.carriesTaint() {
		return nil
	}
	var listed hazard.Set
	for _, row := range f.elements(table.only(list)) {
		cells := value{row}
		if row.kind == list || row.kind == record {
			cells = f.joinAll(row.object.contents())
		}
		for _, constant := range f.textsOf(cells.only(text, external)) {
			listed |= hazard.Unequal(constant)
		}
	}
	var proved *facts
	for _, v := range f.scope.fields {
		proved = both(proved, v.proves(func(t *taint) hazard.Set { return onlyIf(t.is(hostname), listed) }))
	}
	return proved
}
