// Package flow follows the input of a server's callers to the calls that it must not reach unguarded, and notes what
// each tool does on the way. It is the interpreter's Analysis: it runs each entry point that discovery has found.
package flow

import (
	"context"
	"slices"
	"sync"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/source/discovery"
	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/interp"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/models"
	"github.com/toolfence/toolfence/internal/source/schema"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

// Result is what a server's code showed.
type Result struct {
	Server  *discovery.Server
	Flows   []catalog.Flow
	Effects []catalog.Effect
	// CutShort holds each place whose analysis was not finished. Only a fault in the analysis has a reason.
	CutShort []catalog.Gap
	// LeftAtDeadline counts the modules, functions and handlers that the end of the context stopped. CutShort holds the first.
	LeftAtDeadline int
	// Steps measures the work that was done. It is the same on every run that meets no deadline.
	Steps int
}

// analysis implements interp.Analysis.
type analysis struct {
	engine  *interp.Engine
	schemas *schema.Reader
	server  *discovery.Server

	onProgress func(done, all int)

	// entries are in the order of their IDs, and current is the one that is running, or nil.
	entries []*entry
	current *entry
	// reached holds the functions that have been given input.
	reached      map[*ir.Function]bool
	sources      map[*models.Model]*taint.Input
	requestState value.Value

	flows map[flowKey]*finding
	// scratchFiles holds the inputs that have named a file which was written to a temporary folder.
	scratchFiles map[*taint.Input]bool

	// definitions holds each tool as it is listed, and claims what brokenClaim has answered.
	definitions map[string]*datum.Node
	claims      map[claimKey]string
	// confining holds the tools that have a guard against each weakness.
	confining       map[catalog.Weakness]map[string]bool
	hasReadOnlyMode func() bool
	// offers holds the first tool that makes each.
	offers map[offer]string

	// addressTests holds the address ranges that each callback refuses, and testedAddresses those of the one being tried.
	addressTests    map[*ir.Function]hazard.Set
	testedAddresses hazard.Set

	// effects are those of the running function, and callerEffects those of the functions below it on the stack.
	effects       nearestEffects
	callerEffects []nearestEffects
	effectsOfTool map[string]nearestEffects
}

// Analyse finds what a project's modules offer, and where their input goes. It tells onProgress how many handlers it has
// followed. Once the context has ended, the work that is left is cut short.
func Analyse(ctx context.Context, project interp.Project, modules []*ir.Module, onProgress func(done, all int)) Result {
	a := &analysis{
		onProgress:    onProgress,
		schemas:       schema.NewReader(),
		reached:       map[*ir.Function]bool{},
		sources:       map[*models.Model]*taint.Input{},
		flows:         map[flowKey]*finding{},
		scratchFiles:  map[*taint.Input]bool{},
		claims:        map[claimKey]string{},
		confining:     map[catalog.Weakness]map[string]bool{},
		offers:        map[offer]string{},
		addressTests:  map[*ir.Function]hazard.Set{},
		effectsOfTool: map[string]nearestEffects{},
	}
	a.hasReadOnlyMode = sync.OnceValue(func() bool {
		return slices.ContainsFunc(modules, func(m *ir.Module) bool { return mentionsReadOnlyMode(m.Body.Body) })
	})
	registry := discovery.NewRegistry(a.schemas)
	a.engine = interp.New(ctx, project, modules, interp.Hooks{Observer: registry, Schemas: a.schemas, Analysis: a})
	a.server = registry.Discover(a.engine, modules)
	a.engine.FinishSetUp()
	a.runEntries()

	result := Result{Server: a.server, Flows: a.sortedFlows(), Effects: a.sortedEffects(), Steps: a.engine.Spent()}
	isListed := map[catalog.Gap]bool{}
	for _, cutoff := range a.engine.Cutoffs() {
		if cutoff.Cause == interp.Deadline {
			result.LeftAtDeadline += 1 + cutoff.Others
		}
		if gap := (catalog.Gap{Place: placeOf(cutoff.At), Kind: catalog.CutShort, Reason: cutoff.Fault}); !isListed[gap] {
			isListed[gap] = true
			result.CutShort = append(result.CutShort, gap)
		}
	}
	return result
}

func placeOf(n *ir.Node) catalog.Place { return catalog.Place{File: n.Module.Path, Line: int(n.Line)} }
