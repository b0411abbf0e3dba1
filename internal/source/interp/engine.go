// Package interp interprets the intermediate form over abstract values. It never runs the code itself.
//
// It works in two phases. While it sets up, it runs every module and visits every function without input. After
// that, an analysis calls entry points with input. A call is summarised once for each kind of arguments, and calls
// that look the same share the summary.
//
// The interpreter carries taints along and learns what guards prove about them. What a program registers, what its
// schemas mean, and which data must not reach which call are all left to its Hooks.
package interp

import (
	"context"
	"hash/maphash"

	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/models"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

// Project is the code that is interpreted, with the files around it.
type Project interface {
	// Resolve returns the project's module that an import names, or nil for a library.
	Resolve(from *ir.Module, name string) *ir.Module
	// FindText finds a file by the end of its path, for texts that are kept outside the code.
	FindText(from *ir.Module, pathEnd string) (path, text string, found bool)
}

// Engine is the state of one interpretation.
type Engine struct {
	value.Heap
	Inputs taint.Inputs

	// lastModels are those of lastLanguage, which the next frame most likely has too.
	lastLanguage *ir.Language
	lastModels   *models.Set

	project Project
	hooks   Hooks
	budget

	scopes        map[*ir.Module]*value.Object
	guessedModels map[string][]*models.Model
	// assigned holds the options that libraries were given by assignment, and redirects each entry's redirect target.
	assigned  map[optionsOwner]*value.Object
	redirects map[taint.EntryID]*taint.Input
	patterns  map[string]*hazard.Pattern
	// queries says which texts are SQL, by their hashes.
	queries map[uint64]bool
	// definers are the classes that have a method, by its name.
	definers map[string][]*value.Object
	// listeners are the callbacks of each event, whichever emitter they were given to.
	listeners map[string]value.Value

	seed maphash.Seed
	// ofEntry is for the calls that only one entry point can make, and is dropped when the next one begins.
	lasting, ofEntry memo
	entry            taint.EntryID
	// active counts the calls of each closure that are on the stack.
	active map[*value.Object]int
	depth  int
	// guesses counts the calls on the stack whose target was guessed from its name.
	guesses int
	// sinksReached counts how often input has reached a sink.
	sinksReached int
	// searches numbers the searches through the heap.
	searches int32

	isSettingUp bool
	// defined holds the functions and classes whose definitions have run, and visited the functions that have.
	defined, visited map[*ir.Function]bool
	unvisited        []*value.Object
	classes          []*value.Object
	subclasses       map[*value.Object][]value.Value
	// yielded holds the objects of which a generator has yielded several.
	yielded  map[*value.Object]bool
	visiting *ir.Function
	// isSifting is set if the condition that is being evaluated has had an exact answer about a name or a kind.
	isSifting bool
	// supposing counts the arms and loops on the stack that are run although they cannot be reached.
	supposing int
	// unrolling counts the loops on the stack that give each element a round of its own.
	unrolling int

	// lastSharedID tells the objects that outlive the current entry point from those that it made.
	lastSharedID int
	storedInputs int
}

// New returns an engine whose work is bounded by a multiple of the size of the modules.
func New(ctx context.Context, project Project, modules []*ir.Module, hooks Hooks) *Engine {
	return &Engine{
		project:       project,
		hooks:         hooks,
		budget:        budgetFor(modules, ctx.Done()),
		scopes:        map[*ir.Module]*value.Object{},
		guessedModels: map[string][]*models.Model{},
		assigned:      map[optionsOwner]*value.Object{},
		redirects:     map[taint.EntryID]*taint.Input{},
		patterns:      map[string]*hazard.Pattern{},
		queries:       map[uint64]bool{},
		definers:      map[string][]*value.Object{},
		listeners:     map[string]value.Value{},
		seed:          maphash.MakeSeed(),
		lasting:       newMemo(),
		ofEntry:       newMemo(),
		active:        map[*value.Object]int{},
		isSettingUp:   true,
		defined:       map[*ir.Function]bool{},
		yielded:       map[*value.Object]bool{},
		subclasses:    map[*value.Object][]value.Value{},
		visited:       map[*ir.Function]bool{},
	}
}

// SetUp runs every module, and then every function that nothing has called.
func (e *Engine) SetUp(modules []*ir.Module) {
	for i, module := range modules {
		e.Expect(len(modules) - i + len(e.unvisited))
		e.Bounded(module.Body.At, func() { e.load(module) })
	}
	for len(e.unvisited) > 0 || len(e.classes) > 0 {
		e.Expect(len(e.unvisited) + len(e.classes))
		if len(e.unvisited) == 0 {
			class := e.classes[0]
			e.classes = e.classes[1:]
			e.Bounded(class.Site, func() { e.FrameAt(class.Site).visitClass(class) })
			continue
		}
		closure := e.unvisited[0]
		e.unvisited = e.unvisited[1:]
		if !e.visited[closure.Code] {
			e.Bounded(closure.Site, func() { e.FrameAt(closure.Site).visitFunction(closure) })
		}
	}
	e.left = max(e.left, e.total/4) // what has been found must still be read
}

func (f *Frame) visitFunction(closure *value.Object) {
	f.visiting = closure.Code
	defer func() { f.visiting = nil }()
	call := f.CallWithUnknownArguments(closure.Site)
	for _, class := range f.heirsOf(closure) {
		f.callAndSurvive(f.Member(f.specimen(class), closure.Code.Name, closure.Site).Only(value.Function), call)
	}
	if !f.visited[closure.Code] {
		f.Call(f.WithOwner(closure.Value()), call)
	}
}

func (f *Frame) visitClass(class *value.Object) {
	f.hooks.Observer.ClassVisited(f, class)
	if constructor := class.Keyword("__init__", "constructor").First(value.Function); constructor != nil {
		f.visiting = constructor.Object.Code
		defer func() { f.visiting = nil }()
	}
	if len(class.Bases) > 0 {
		f.specimen(class)
	}
}

// FinishSetUp starts the second phase, which has a budget of its own.
func (e *Engine) FinishSetUp() {
	e.isSettingUp = false
	e.left = e.total
	e.waiting = 0
}

// IsSettingUp reports whether the engine is in its first phase.
func (e *Engine) IsSettingUp() bool { return e.isSettingUp }

// BeginEntry marks the start of an entry point's run. The objects that exist by now are shared with other entry points.
func (e *Engine) BeginEntry() {
	e.lastSharedID = e.LastID()
	if entry := e.hooks.Analysis.Entry(); entry != e.entry {
		e.entry, e.ofEntry = entry, newMemo()
	}
}

// StoredInputs returns a count that grows whenever an entry point leaves input in a shared object, where none as dangerous lay.
func (e *Engine) StoredInputs() int { return e.storedInputs }

// ForgetSummaries makes every function run afresh when it is next called.
func (e *Engine) ForgetSummaries() {
	e.lasting, e.ofEntry = newMemo(), newMemo()
}

// CallDepth returns the number of calls on the stack.
func (e *Engine) CallDepth() int { return e.depth }

// IsGuessing reports whether the target of any call on the stack was guessed from its name.
func (e *Engine) IsGuessing() bool { return e.guesses > 0 }

// NoteSinkReached tells the engine that input has reached a sink. It takes that as a sign that a guessed target was right.
func (e *Engine) NoteSinkReached() { e.sinksReached++ }

// Visiting returns the function that is being run without known arguments, since nothing had called it, or nil.
func (e *Engine) Visiting() *ir.Function { return e.visiting }

// Running returns the functions on the stack, in no order.
func (e *Engine) Running() (all []*ir.Function) {
	for closure := range e.active {
		all = append(all, closure.Code)
	}
	return all
}
