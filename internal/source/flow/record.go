package flow

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/interp"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/models"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

// These are how many more items are named as sharing one flow, and how many other inputs are kept with it.
const (
	maxOtherNames   = 512
	maxAlternatives = 16
)

// flowKey is a sink's line. It gets one flow for each weakness, the worst.
type flowKey struct {
	module   *ir.Module
	line     int32
	weakness catalog.Weakness
}

// finding is a flow, with what tells whether it repeats another.
type finding struct {
	catalog.Flow
	at *ir.Node
	// function makes the call, and runner is that function or its class.
	function, runner *ir.Function
	use              use
	// relayed is the input's name within a bundle of arguments that its tool passes on to others, or "".
	relayed string
	// isOfAnyPath is set if the argument is documented as an absolute path.
	isOfAnyPath bool
	// template is the text that the input stands in.
	template string
}

// reach records the flows of those taints that no guard has made harmless to a sink.
func (a *analysis) reach(f *interp.Frame, u use, v value.Value, call *interp.Call) {
	exposed := a.exposures(f, u, v)
	if u.sink == models.Path && !u.isUnsure && !isPreparatory(call.Name) {
		a.dropPreparations(f, v, exposed, call.At)
	}
	for i, isByDesign := range a.byDesign(exposed, u) {
		e, t := exposed[i], exposed[i].taint
		if t.Input == a.current.itemName {
			continue
		}
		f.NoteSinkReached()
		if a.readsBack(u, t) {
			continue
		}
		flow := &finding{at: call.At, function: f.Scope.Code, runner: runnerOf(f), use: u, template: templateOf(call), Flow: catalog.Flow{
			Weakness: weaknesses[u.sink],
			Kind:     e.kind,
			Name:     e.tool,
			Input:    describe(t.Input),
			Call:     shortName(call),
			ByDesign: isByDesign,
			IsTested: t.RuledOut.Has(hazard.Untested),
			Unsure:   u.isUnsure || t.Is(taint.Guessed) || f.IsGuessing() || a.isStored(t.Input) || a.isFarFetched(t.Input, e.tool),
		}}
		flow.relayed = a.relayedName(e)
		flow.isOfAnyPath = isByDesign && u.sink == models.Path && describesAbsolute().MatchString(a.documentationOf(e))
		a.weigh(flow, e, u)
		if flow.isHigh() {
			flow.lower(a.doubtAbout(flow, t, call))
		}
		a.noteOffer(flow, t)
		a.record(flow, t, call.At)
	}
}

// weigh holds a flow to what the server promises, in words or by a guard that falls short.
func (a *analysis) weigh(flow *finding, e exposure, u use) {
	if flow.ByDesign && !flow.Unsure {
		flow.Promise = a.brokenClaim(e, u)
		flow.ByDesign = flow.Promise == ""
	}
	// In a tool for any absolute path, a test of how that begins, somewhere on a long way, is likely about something else.
	if flow.ByDesign && flow.isOfAnyPath && callsOnTheWay(e.taint) > nearCalls && !e.taint.RuledOut.Has(hazard.DistantFolder) {
		flow.IsTested = flow.IsTested || e.gap.Passes != ""
		return
	}
	if e.gap.Passes != "" {
		flow.Unsure = flow.Unsure || e.gap.IsNarrow || e.gap.MayBeMeant && flow.ByDesign
		flow.ByDesign = false
		flow.Weakspot = e.gap.Passes
	}
}

func shortName(call *interp.Call) string {
	name := strings.TrimSuffix(call.Name, "()")
	if strings.Contains(name, "()") || strings.HasPrefix(name, ".") {
		return models.LastOf(name)
	}
	return name
}

const argumentPrefix = "the argument "

func describe(in *taint.Input) string {
	switch what, path := in.Origin.What, strings.Join(fieldNames(in), "."); {
	case what != "" && path != "":
		return what + " (" + path + ")"
	case what != "":
		return what
	case path != "":
		return argumentPrefix + path
	}
	return "an argument"
}

func (a *analysis) record(flow *finding, t *taint.Taint, sink *ir.Node) {
	key := flowKey{module: sink.Module, line: sink.Line, weakness: flow.Weakness}
	earlier := a.flows[key]
	if earlier != nil && !flow.replaces(earlier) {
		absorb(&earlier.Flow, &flow.Flow)
		return
	}
	flow.Steps = a.stepsOf(&flow.Flow, t, sink)
	a.flows[key] = flow
	if earlier != nil {
		absorb(&flow.Flow, &earlier.Flow)
	}
}

// absorb lets a flow stand for another to the same call.
func absorb(kept, dropped *catalog.Flow) {
	addNames(kept, dropped)
	for _, start := range append(dropped.Alternatives, catalog.FlowStart{Name: dropped.Name, Input: dropped.Input}) {
		isOwn := start.Name == kept.Name && start.Input == kept.Input
		if !isOwn && len(kept.Alternatives) < maxAlternatives && !slices.Contains(kept.Alternatives, start) {
			kept.Alternatives = append(kept.Alternatives, start)
		}
	}
}

// addNames lets the flow that is kept name the items of the one that is dropped.
func addNames(kept, dropped *catalog.Flow) {
	for _, name := range append(dropped.Others, dropped.Name) {
		if name != "" && name != kept.Name && !slices.Contains(kept.Others, name) && len(kept.Others) < maxOtherNames {
			kept.Others = append(kept.Others, name)
		}
	}
}

func (a *analysis) stepsOf(flow *catalog.Flow, t *taint.Taint, sink *ir.Node) []catalog.Step {
	steps := []catalog.Step{{Place: placeOf(sink), Text: "reaches " + flow.Call}}
	for step := t.LastStep; step != nil; step = step.Before {
		if place := placeOf(step.At); place != steps[len(steps)-1].Place {
			steps = append(steps, catalog.Step{Place: place, Text: step.Text})
		}
	}
	if start := cmp.Or(t.Input.Origin.At, a.current.At); start != nil {
		steps = append(steps, catalog.Step{Place: placeOf(start), Text: flow.Input})
	}
	slices.Reverse(steps)
	return steps
}

func (a *analysis) sortedFlows() (flows []catalog.Flow) {
	found := slices.SortedFunc(maps.Values(a.flows), func(x, y *finding) int {
		sinkX, sinkY := x.Steps[len(x.Steps)-1], y.Steps[len(y.Steps)-1]
		return cmp.Or(cmp.Compare(sinkX.File, sinkY.File), cmp.Compare(sinkX.Line, sinkY.Line), cmp.Compare(x.Weakness, y.Weakness))
	})
	a.holdToOtherTools(found)
	a.lowerBesideOffers(found)
	markRepeats(found)
	for _, flow := range found {
		flows = append(flows, flow.Flow)
	}
	return flows
}
