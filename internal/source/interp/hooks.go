package interp

import (
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/models"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

// Hooks are the parts of an interpretation that the interpreter leaves to others. All must be set.
type Hooks struct {
	Observer Observer
	Schemas  Schemas
	Analysis Analysis
}

// Observer watches a program set itself up, to find what it offers. But for Found and Lifespan, its methods are
// called only in that phase.
type Observer interface {
	// Registered sees a library call whose model says that it registers something.
	Registered(f *Frame, what models.Registration, call *Call)
	// LibraryCalled sees a library call that no model covers.
	LibraryCalled(f *Frame, callee *value.Option, call *Call)
	// LibraryAssigned sees a store into a library's object.
	LibraryAssigned(f *Frame, holder *value.Option, key, v value.Value, at *ir.Node)
	// MethodCalled sees a call of one of the project's own methods.
	MethodCalled(f *Frame, name string, call *Call)
	// Decorated sees a decorator, as written and as evaluated, applied to its subject.
	Decorated(f *Frame, written *ir.Node, decorator, subject value.Value)
	// Collected sees the parts of each list, record and call as they are written.
	Collected(f *Frame, parts *value.Object)
	// Built sees each new record and instance, and the keywords of each library call.
	Built(f *Frame, object *value.Object)
	// Compared sees the constant side of each test for equality.
	Compared(f *Frame, constant value.Value)
	// ClassVisited sees each class once, after the functions that are known by then have been visited.
	ClassVisited(f *Frame, class *value.Object)

	// Found counts what has been found. A call that adds to it is not charged to its function's allowance of runs.
	Found() int
	// Lifespan returns what the server's lifespan function yielded, or nil.
	Lifespan() value.Value
}

// Schemas stands in for the libraries that describe and validate data.
type Schemas interface {
	// IsSchema reports whether a library's value is a schema, or a way to make one.
	IsSchema(o *value.Option) bool
	// Fields returns the fields of an object's schema as a record.
	Fields(f *Frame, schema *value.Option, at *ir.Node) value.Value
	// Validate makes a call that holds its first argument to its receiver.
	Validate(f *Frame, call *Call) value.Value
	// Constructed sees an instance that has been given input for its fields, which its class may validate.
	Constructed(f *Frame, instance *value.Object, at *ir.Node)
}

// Analysis decides which data is tracked and where it must not go.
type Analysis interface {
	// Source returns what a model with a Source stands for.
	Source(f *Frame, model *models.Model) value.Value
	// Sink sees a call whose model has a Sink or an Effect.
	Sink(f *Frame, model *models.Model, call *Call)
	// Member may supply a member in the interpreter's place.
	Member(holder value.Value, name string) (member value.Value, isSupplied bool)
	// RequestState returns the object in which middleware leaves things for the handlers.
	RequestState(f *Frame) value.Value

	// Entry returns the entry point that is running.
	Entry() taint.EntryID
	// Entering sees a function that is about to be given input, and returns any more facts that hold within it.
	Entering(f *Frame, code *ir.Function) *taint.Facts
	// Matched returns any more facts that hold where an input equals a constant.
	Matched(f *Frame, in *taint.Input, constant string) *taint.Facts
	// Tested sees what one answer to a condition proves.
	Tested(proved *taint.Facts)

	// BeginEffects and EndEffects enclose the run of a function or module. EndEffects returns nil if it had no effects.
	BeginEffects()
	EndEffects() Effects
}

// Effects is what an analysis saw a function do. It is kept with the function's summary.
type Effects interface {
	// Replay is called for each call that uses the summary. The tool is the one that the call served, if that is known.
	Replay(caller *Frame, tool string)
}
