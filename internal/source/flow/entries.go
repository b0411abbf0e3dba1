package flow

import (
	"cmp"
	"slices"

	"github.com/toolfence/toolfence/internal/source/discovery"
	"github.com/toolfence/toolfence/internal/source/interp"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/models"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

// entry is an entry point, with the input that it is given.
type entry struct {
	*discovery.Entry
	id        taint.EntryID
	arguments *taint.Input
	// A dispatcher is also given the name of an item, and params, which holds both.
	itemName *taint.Input
	params   value.Value
}

// turn orders the entries. Middleware leaves things for the others, and a loose entry may be reached through another.
func (e *entry) turn() int {
	switch {
	case e.Style == discovery.Middleware:
		return 0
	case e.IsLoose:
		return 3
	case e.Style.IsMCP():
		return 1
	}
	return 2
}

// maxRepeatedSteps is the most work that is done all over again for the sake of stored input.
const maxRepeatedSteps = 1_500_000

// runEntries calls each handler with input.
func (a *analysis) runEntries() {
	for _, found := range a.server.Entries {
		a.entries = append(a.entries, &entry{Entry: found})
	}
	slices.SortStableFunc(a.entries, func(x, y *entry) int { return cmp.Compare(x.turn(), y.turn()) })
	for i, e := range a.entries {
		e.id = taint.EntryID(i + 1)
	}

	var ran, stale []*entry
	a.engine.ForgetSummaries()
	start, costOfStale := a.engine.Spent(), 0
	for done, e := range a.entries {
		a.onProgress(done, len(a.entries))
		a.engine.Expect(2*len(a.entries) - done) // each may have to run twice
		if !a.isCovered(e) {
			ran = append(ran, e)
			stored := a.engine.StoredInputs()
			a.engine.Bounded(e.At, func() { a.run(e) })
			if a.engine.StoredInputs() > stored {
				stale, costOfStale = ran, a.engine.Spent()-start
			}
		}
	}
	// What one tool has stored, one that ran before it may use.
	runAgain := a.run
	if costOfStale > maxRepeatedSteps {
		runAgain = a.runWithoutInput
	}
	a.engine.ForgetSummaries()
	for done, e := range stale {
		a.engine.Expect(len(stale) - done)
		a.engine.Bounded(e.At, func() { runAgain(e) })
	}
}

// isCovered reports whether a loose entry's handler, which serves no other tool, has been reached through another entry.
func (a *analysis) isCovered(e *entry) bool {
	handler := e.Handler.First(value.Function)
	return e.IsLoose && a.reached[handler.Unwrapped().Object.Code] && len(a.server.ToolsOf[handler.Object.Code]) <= 1
}

// run calls an entry's handler, and then the function that it wraps if the wrapper hid the way to that.
func (a *analysis) run(e *entry) {
	for _, handler := range e.Handler.Only(value.Function) {
		inner := handler.Unwrapped()
		a.callHandler(e, &handler)
		if inner != &handler && !a.reached[inner.Object.Code] {
			a.callHandler(e, inner)
		}
	}
}

// runWithoutInput follows only the input that has been stored, which costs far less than to follow the entry's own again.
func (a *analysis) runWithoutInput(e *entry) {
	for _, handler := range e.Handler.Only(value.Function) {
		functions := value.Join(handler.Value(), handler.Unwrapped().Value())
		for i := range functions {
			f := a.begin(e, &functions[i])
			f.Call(functions[i].Value(), f.CallWithUnknownArguments(functions[i].Object.Code.At))
		}
	}
}

func (a *analysis) begin(e *entry, handler *value.Option) *interp.Frame {
	a.current = e
	a.effects = nearestEffects{}
	a.engine.BeginEntry()
	return a.engine.NewFrame(handler.Object.Outer)
}

func (a *analysis) callHandler(e *entry, handler *value.Option) {
	f := a.begin(e, handler)
	args := a.argumentsFor(f, e, handler)
	if e.Schema != nil {
		e.Schema.Enforce(f, value.OfInput(e.arguments), e.At)
	}
	f.Call(handler.Value(), &interp.Call{At: handler.Object.Code.At, Args: args})
}

// Entry returns the ID of the entry that is running.
func (a *analysis) Entry() taint.EntryID {
	if a.current == nil {
		return 0
	}
	return a.current.id
}

// entryOf returns the entry that an input came in by, or nil if it belongs to none.
func (a *analysis) entryOf(in *taint.Input) *entry {
	if in.Origin.Entry == 0 {
		return nil
	}
	return a.entries[in.Origin.Entry-1]
}

// Entering names the tool when a dispatcher calls a handler that is known to be one tool's.
func (a *analysis) Entering(f *interp.Frame, code *ir.Function) *taint.Facts {
	if a.current == nil {
		return nil
	}
	a.reached[code] = true
	if names := a.server.ToolsOf[code]; len(names) == 1 && a.current.Name == "" && f.Facts().Tool() == "" {
		return taint.Serving(names[0])
	}
	return nil
}

// Matched returns what holds once a dispatcher has matched a tool's name.
func (a *analysis) Matched(f *interp.Frame, in *taint.Input, name string) *taint.Facts {
	e := a.current
	if e == nil || in != e.itemName {
		return nil
	}
	if listed := a.server.Schemas[name]; listed != nil && f.Models.ValidatesDispatchedCalls && !e.ReadsRequests {
		return taint.Both(listed.Proves(f, value.OfInput(e.arguments), e.At), taint.Serving(name))
	}
	return taint.Serving(name)
}

// Member gives the request's params to a dispatcher that takes its request from somewhere unknown.
func (a *analysis) Member(holder value.Value, name string) (member value.Value, isSupplied bool) {
	if name == "params" && a.current != nil && a.current.ReadsRequests && !holder.CarriesTaint() {
		return a.current.params, true
	}
	return nil, false
}

// Source returns input that a library hands out, such as the current request's headers.
func (a *analysis) Source(f *interp.Frame, model *models.Model) value.Value {
	if f.IsSettingUp() {
		return value.Anything
	}
	if a.sources[model] == nil {
		a.sources[model] = f.Inputs.New(&taint.Origin{What: model.Source})
	}
	return value.OfInput(a.sources[model])
}
