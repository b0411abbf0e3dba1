package checks

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/detect/reach"
	"github.com/toolfence/toolfence/signatures"
)

// HeadStart is the costliest work on a server's tools, done while the server answers the other requests. It changes no
// result: one Run takes it up if its catalog begins with the same items and has no other tool, and any other ignores it.
type HeadStart struct {
	items      []*catalog.Item
	signatures *signatures.Set
	reading    func() *textReading
	tools      func() []*tool
	isTaken    atomic.Bool
}

// NewHeadStart begins the work on the items that a catalog has so far. The caller may go on adding to the catalog.
func NewHeadStart(soFar *catalog.Catalog, set *signatures.Set) *HeadStart {
	early := Input{Catalog: &catalog.Catalog{Items: slices.Clone(soFar.Items)}, Signatures: set}
	h := &HeadStart{items: early.Catalog.Items, signatures: set}
	h.reading = sync.OnceValue(early.readText)
	h.tools = sync.OnceValue(func() []*tool {
		return slices.Collect(studiesOf(reach.NewClassifier(), early.Catalog.Of(catalog.Tool)))
	})
	// One goroutine does both, which leaves a core to the conversation. A panic comes again to whoever waits.
	go func() {
		defer func() { _ = recover() }()
		h.reading()
		h.tools()
	}()
	return h
}

// takeFor reports whether a run may go on from here. A further tool rules that out, since every text is read against
// the names of all the tools.
func (h *HeadStart) takeFor(in Input) bool {
	if h == nil || h.signatures != in.Signatures || len(in.Catalog.Items) < len(h.items) {
		return false
	}
	first, rest := in.Catalog.Items[:len(h.items)], in.Catalog.Items[len(h.items):]
	isTool := func(item *catalog.Item) bool { return item.Kind == catalog.Tool }
	return slices.Equal(first, h.items) && !slices.ContainsFunc(rest, isTool) && !h.isTaken.Swap(true)
}
