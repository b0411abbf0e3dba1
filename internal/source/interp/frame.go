package interp

import (
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/models"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

// Frame is one run of a function. Both paths of a branch are taken in turn: the trail undoes the first before the second.
type Frame struct {
	*Engine
	Scope  *value.Object
	Models *models.Set

	language *ir.Language
	facts    *taint.Facts
	// inheritsTool is set if the caller had already matched a tool's name.
	inheritsTool bool
	// isDead is set once the current path has ended.
	isDead bool
	// trail holds what each variable was before it was declared.
	trail []binding
	// actions counts assignments and exits, to tell a test that decides something from one that is only logged.
	actions int
	throws  int

	result value.Value
	// exits are the facts at each return.
	exits  []*taint.Facts
	blocks []*block
	// rounds is how often the loops around the current statement repeat it.
	rounds int
	// closures and loopVariables are those that loops have made while the program sets up.
	closures      []*value.Object
	loopVariables map[string]bool
	// strainedAt is the value of steps below which the run has cost far more than its size explains, its calls aside.
	strainedAt int
}

type binding struct {
	name  string
	value value.Value
}

// NewFrame returns a frame in a scope, with nothing known.
func (e *Engine) NewFrame(scope *value.Object) *Frame {
	return e.newFrameIn(scope, scope.Site.Module.Language)
}

func (e *Engine) newFrameIn(scope *value.Object, language *ir.Language) *Frame {
	if language != e.lastLanguage {
		e.lastLanguage, e.lastModels = language, models.Of(language)
	}
	return &Frame{Engine: e, Scope: scope, Models: e.lastModels, language: language, rounds: 1}
}

// FrameAt returns a frame in the scope of a node's module.
func (e *Engine) FrameAt(n *ir.Node) *Frame { return e.NewFrame(e.load(n.Module)) }

// Language returns the language of the code that the frame runs.
func (f *Frame) Language() *ir.Language { return f.language }

// Facts returns what is known on the current path.
func (f *Frame) Facts() *taint.Facts { return f.facts }

// InheritsTool reports whether the caller had already matched a tool's name.
func (f *Frame) InheritsTool() bool { return f.inheritsTool }

// Learn adds to what is known on the current path.
func (f *Frame) Learn(facts *taint.Facts) {
	if f.inheritsTool {
		facts = facts.WithoutTool() // a value that another tool has left behind still carries that tool's name
	}
	f.facts = taint.Both(f.facts, facts)
}

// Assume goes on only where a value is true, as after a check that throws.
func (f *Frame) Assume(v value.Value) { f.Learn(f.sideOf(v, value.Yes).facts) }

// Lookup returns the value of a name. One that no scope has is taken for the runtime's.
func (f *Frame) Lookup(name string) value.Value {
	const scopesPerStep = 8
	for scope, depth := f.Scope, 1; scope != nil; scope, depth = scope.Outer, depth+1 {
		if depth%scopesPerStep == 0 {
			f.steps--
		}
		if v := scope.Fields.Get(name); v != nil {
			return f.Settle(v)
		}
		if scope.Bases == nil || !f.language.ImportAllBindsNames {
			continue
		}
		if v := f.inherited(scope, name, 0); v != nil {
			return v
		}
	}
	if name == ir.This {
		return value.Anything
	}
	return f.Library(name)
}

func (f *Frame) declare(name string, v value.Value) {
	if f.trail == nil {
		const usualLength = 4
		f.trail = make([]binding, 0, usualLength)
	}
	f.trail = append(f.trail, binding{name: name, value: f.Scope.Fields.Get(name)})
	f.Scope.Set(name, v)
}

// endPath ends the current path, as a return or a break does.
func (f *Frame) endPath() {
	f.isDead = true
	f.actions++
}

// throw ends the current path with an error. Its result is the value of an expression that never finishes.
func (f *Frame) throw() value.Value {
	f.endPath()
	f.throws++
	return nil
}

func (f *Frame) leaveWith(v value.Value) {
	if f.isDead {
		return
	}
	f.result = value.Join(f.result, v.Under(f.facts))
	f.exits = append(f.exits, f.facts)
	f.endPath()
}
