// Package flow works out what a server's code registers, and where its callers' input goes. It interprets the
// intermediate form over abstract values, and never runs the code itself.
//
// First every function is visited without input, which finds the handlers. Then each handler is called with
// input. A call is summarised once for each kind of arguments, and calls that look the same share the summary.
package flow

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"maps"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/models"
)

// Resolver returns the project's module that an import names, or nil for a library.
type Resolver func(from *ir.Module, name string) *ir.Module

// Result is what the code showed.
type Result struct {
	// Server holds serverInfo and instructions.
	Server                *datum.Node
	Items                 []Item
	Flows                 []catalog.Flow
	Effects               []catalog.Effect
	HasUnreadInstructions bool
	hasHandlers           bool
	// CutShort holds the places whose analysis ran out of steps, or failed for the reason given.
	CutShort []catalog.Gap
}

// HasServer reports whether anything takes calls, whether or not it could be named.
func (r Result) HasServer() bool { return r.hasHandlers || len(r.Items) > 0 }

type engine struct {
	resolve Resolver
	files   Files
	// steps is how much work is left. Below zero, everything is unknown.
	steps           int
	objects, inputs int
	seed            maphash.Seed
	scopes          map[*ir.Module]*object
	guessed         map[string][]*models.Model
	patterns        map[string]*hazard.Pattern

	summaries map[context]*summary
	usage     map[user]usage
	active    map[*object]int
	depth     int
	// guesses counts the calls on the stack whose target was guessed from its name.
	guesses int

	isSettingUp  bool
	met, visited map[*ir.Function]bool
	unvisited    []*object
	classes      []*object
	// definers are the classes that have a method, by its name.
	definers map[string][]*object
	// listeners are the callbacks of each event, whichever emitter they were given to.
	listeners map[string]value

	definitions, candidates []*definition
	servers                 []*object
	lifespan, state         value
	listings, entries       []*entry
	hasEntry                map[entryKey]bool
	schemas                 map[string]*shape
	toolsOf                 map[*ir.Function][]string

	entry *entry
	// firstOfEntry tells the objects that outlive the current entry from those that it made.
	firstOfEntry    int
	hasStoredInput  bool
	sources         map[*models.Model]*input
	reached         map[*ir.Function]bool
	hits            int
	flows           map[place]*catalog.Flow
	addressTests    map[*ir.Function]hazard.Set
	testedAddresses hazard.Set
	// sawUnread is set when a text turns out to have a part that could not be read.
	sawUnread bool
	effects   effects
	effectsOf map[string]effects
	cutShort  []catalog.Gap
}

func (e *engine) newFrame(scope *object, known *facts) *frame {
	language := scope.site.Module.Language
	return &frame{engine: e, scope: scope, language: language, models: models.Of(language), facts: known, inheritsTool: known.toolName() != "", rounds: 1}
}

// Analyse reads a project. Its work is bounded by a multiple of the project's size.
func Analyse(modules []*ir.Module, resolve Resolver, files Files) Result {
	e := &engine{
		resolve: resolve, files: files, addressTests: map[*ir.Function]hazard.Set{}, seed: maphash.MakeSeed(), isSettingUp: true, scopes: map[*ir.Module]*object{}, patterns: map[string]*hazard.Pattern{},
		guessed: map[string][]*models.Model{}, summaries: map[context]*summary{}, usage: map[user]usage{}, active: map[*object]int{}, met: map[*ir.Function]bool{}, visited: map[*ir.Function]bool{},
		definers: map[string][]*object{}, listeners: map[string]value{}, hasEntry: map[entryKey]bool{}, schemas: map[string]*shape{}, toolsOf: map[*ir.Function][]string{},
		sources: map[*models.Model]*input{}, reached: map[*ir.Function]bool{}, flows: map[place]*catalog.Flow{}, effectsOf: map[string]effects{},
	}
	const leastSteps, stepsPerNode = 2_000_000, 100
	total := 4 * leastSteps
	for _, m := range modules {
		total += stepsPerNode * m.Size
	}
	// No one piece of work may use up what the others need.
	left := total
	bounded := func(at *ir.Node, work func()) {
		allowed := max(min(left, total/4), 100*stepsPerNode)
		e.steps = allowed
		defer func() {
			left -= allowed - e.steps
			if cause := recover(); cause != nil {
				e.cutShort = append(e.cutShort, catalog.Gap{Place: placeOf(at), Kind: catalog.CutShort, Reason: fmt.Sprint(cause)})
				e.depth, e.guesses = 0, 0
				clear(e.active)
			} else if e.steps < 0 {
				e.cutShort = append(e.cutShort, catalog.Gap{Place: placeOf(at), Kind: catalog.CutShort})
			}
		}()
		work()
	}
	var result Result
	if len(modules) > 0 {
		e.setUp(modules, bounded)
		bounded(modules[0].Body.At, func() {
			result.Items, e.sawUnread = e.items(), false
			result.Server = e.serverFields()
			result.HasUnreadInstructions = e.sawUnread
		})
	}
	left = total
	e.serve(bounded)
	result.hasHandlers = slices.ContainsFunc(e.entries, func(en *entry) bool { return en.style <= dispatcherStyle })
	result.Flows, result.Effects, result.CutShort = e.sortedFlows(), e.sortedEffects(), e.cutShort
	return result
}

// setUp runs every module, and then every function that nothing has called.
func (e *engine) setUp(modules []*ir.Module, bounded func(*ir.Node, func())) {
	for _, m := range modules {
		bounded(m.Body.At, func() { e.load(m) })
	}
	for classes := 0; len(e.unvisited) > 0 || classes < len(e.classes); {
		if len(e.unvisited) == 0 {
			c := e.classes[classes]
			bounded(c.site, func() { e.frameAt(c.site).visitClass(c) })
			classes++
			continue
		}
		closure := e.unvisited[0]
		if e.unvisited = e.unvisited[1:]; !e.visited[closure.code] {
			bounded(closure.site, func() { e.frameAt(closure.site).visit(closure) })
		}
	}
	if len(e.listings) > 0 {
		clear(e.summaries)
		clear(e.usage)
		bounded(e.listings[0].at, e.frameAt(e.listings[0].at).runListings)
	}
}

func (f *frame) visit(closure *object) {
	args := f.newList(closure.site)
	args.rest = anything
	f.call(f.withOwner(closure.value()), &call{at: closure.site, args: args})
}

// visitClass finds the classes that check bearer tokens, and those that are middleware.
func (f *frame) visitClass(c *object) {
	for _, name := range []string{"verify_token", "verifyAccessToken", "load_access_token"} {
		f.addEntry(&entry{style: tokenStyle, at: c.site, handler: f.withOwner(c.fields[name].only(function))})
	}
	for name, parameter := range map[string]string{"__call__": "scope", "dispatch": "call_next"} {
		method := c.fields[name].only(function)
		if method != nil && slices.ContainsFunc(method[0].object.code.Params, func(p ir.Param) bool { return p.Name == parameter }) {
			f.addEntry(&entry{style: middlewareStyle, at: c.site, handler: f.withOwner(method)})
		}
	}
	if len(c.bases) > 0 {
		f.specimen(c)
	}
}

// serve calls each handler with input.
func (e *engine) serve(bounded func(*ir.Node, func())) {
	e.isSettingUp = false
	slices.SortStableFunc(e.entries, func(a, b *entry) int { return cmp.Compare(a.turn(), b.turn()) })
	var ran []*entry
	start := func() {
		clear(e.summaries)
		clear(e.usage)
	}
	start()
	for _, en := range e.entries {
		if !en.isLoose || !e.reached[unwrapped(en.handler.first(function)).object.code] || len(e.toolsOf[en.handler.first(function).object.code]) > 1 {
			ran = append(ran, en)
			bounded(en.at, func() { e.run(en) })
		}
	}
	// What one tool has stored, one that ran before it may use.
	if e.hasStoredInput {
		start()
		for _, en := range ran {
			bounded(en.at, func() { e.run(en) })
		}
	}
}

func (en *entry) turn() int {
	switch {
	case en.style == middlewareStyle:
		return -1
	case en.isLoose:
		return 2
	case en.style > dispatcherStyle:
		return 1
	}
	return 0
}

func byPlace(a, b catalog.Place) int { return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line) }

func (e *engine) sortedFlows() (flows []catalog.Flow) {
	for _, flow := range e.flows {
		flows = append(flows, *flow)
	}
	slices.SortFunc(flows, func(a, b catalog.Flow) int {
		return cmp.Or(byPlace(a.Steps[len(a.Steps)-1].Place, b.Steps[len(b.Steps)-1].Place), cmp.Compare(a.Weakness, b.Weakness))
	})
	return flows
}

func (e *engine) sortedEffects() (all []catalog.Effect) {
	for _, tool := range slices.Sorted(maps.Keys(e.effectsOf)) {
		for _, effect := range e.effectsOf[tool] {
			if effect.Effect != nil {
				all = append(all, *effect.Effect)
				all[len(all)-1].Tool = tool
			}
		}
	}
	return all
}
