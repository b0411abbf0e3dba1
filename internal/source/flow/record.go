package flow

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/source/discovery"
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

// exposure is a taint that its guards have not made harmless.
type exposure struct {
	taint *taint.Taint
	// kind and tool name the item that it came in by.
	kind catalog.Kind
	tool string
	gap  hazard.Gap
	// bypassesFolder is set if the same input is kept within a folder on another way to the call.
	bypassesFolder bool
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

// exposures returns the taints that can do harm. A test that only some paths make is no guard, so an input that also
// arrives without one has no gap.
func (a *analysis) exposures(f *interp.Frame, u use, v value.Value) (found []exposure) {
	var unguarded, confined []*taint.Input
	for _, o := range v.Taints() {
		t := o.Taint.Under(taint.Both(f.Facts(), o.Facts))
		if isMisread(t.Input) {
			continue
		}
		kind, tool := a.toolOf(f.Facts().Tool(), t)
		a.noteConfinement(t, u.sink, tool)
		gap, isSafe := u.judge(t)
		switch {
		case !isSafe:
			found = append(found, exposure{taint: t, kind: kind, tool: tool, gap: gap})
			if gap.Passes == "" {
				unguarded = append(unguarded, t.Input.Whole())
			}
		case u.sink == models.Path && t.RuledOut.Has(hazard.Contained) && t.RuledOut != hazard.All && o.Facts.Settings() == 0:
			confined = append(confined, t.Input.Whole())
		}
	}
	return slices.DeleteFunc(besideConfined(found, confined), func(e exposure) bool {
		return e.gap.Passes != "" && slices.Contains(unguarded, e.taint.Input.Whole())
	})
}

// isMisread tells a private attribute of a string. It comes of an object that keeps input under keys that are not known.
func isMisread(in *taint.Input) bool { return in.IsPiece && strings.HasPrefix(in.Name, "_") }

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

// isStored reports whether another entry than the running one left an input behind.
func (a *analysis) isStored(in *taint.Input) bool {
	from := a.entryOf(in)
	return from != nil && from != a.current && from.Style != discovery.Middleware
}

// readsBack reports whether a use only reads what the server has just written to a new temporary folder. The write is the flaw.
func (a *analysis) readsBack(u use, t *taint.Taint) bool {
	if !t.Is(taint.InScratch) {
		return false
	}
	if u.changesFile {
		a.scratchFiles[t.Input] = true
	}
	return !u.changesFile && a.scratchFiles[t.Input]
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

// rank is higher for a flow that is worse, and among equals for one whose item is known.
func rank(flow *catalog.Flow) (points int) {
	switch {
	case flow.Doubt != "":
		points = 2
	case flow.Unsure:
	case flow.ByDesign:
		points = 4
	default:
		points = 6
	}
	if flow.Name != "" {
		points++
	}
	return points
}

// replaces reports whether a flow tells of a call better than another: it is worse, or as bad and meets no guard.
func (flow *finding) replaces(other *finding) bool {
	switch own, others := rank(&flow.Flow), rank(&other.Flow); {
	case other.relays(flow), flow.relays(other):
		return flow.relayed == ""
	case own != others:
		return own > others
	case (flow.relayed == "") != (other.relayed == ""):
		return flow.relayed == ""
	}
	return flow.isHigh() && flow.Input != other.Input && !flow.meetsGuard() && other.meetsGuard()
}

// relays reports whether a flow only passes on the argument of a tool whose own flow is known.
func (flow *finding) relays(direct *finding) bool {
	return flow.relayed != "" && direct.Name != "" && direct.Input == argumentPrefix+flow.relayed
}

// relayedName returns the name of an input within a bundle that a tool takes without saying what is in it, or "".
func (a *analysis) relayedName(e exposure) string {
	names := fieldNames(e.taint.Input)
	if len(names) < 2 || !slices.Contains(argumentNames, names[0]) {
		return ""
	}
	bundle := propertyOf(a.definitionOf(e.tool).Get("inputschema"), names[0])
	if bundle == nil || propertyOf(bundle, names[1]) != nil {
		return ""
	}
	return strings.Join(names[1:], ".")
}

func (flow *finding) meetsGuard() bool { return flow.Weakspot != "" || flow.IsTested }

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
