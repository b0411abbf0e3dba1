package flow

import (
	"cmp"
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

// maxOtherNames is how many more items are named as sharing one flow.
const maxOtherNames = 512

// flowKey is a sink's line. It gets one flow for each weakness, the worst.
type flowKey struct {
	module   *ir.Module
	line     int32
	weakness catalog.Weakness
}

// exposure is a taint that its guards have not made harmless.
type exposure struct {
	taint *taint.Taint
	gap   hazard.Gap
}

// exposures returns the taints that can do harm. A test that only some paths make is no guard, so an input that also
// arrives without one has no gap.
func exposures(f *interp.Frame, u use, v value.Value) (found []exposure) {
	var unguarded []*taint.Input
	for _, o := range v.Taints() {
		t := o.Taint.Under(taint.Both(f.Facts(), o.Facts))
		if gap, isSafe := u.judge(t); !isSafe {
			found = append(found, exposure{taint: t, gap: gap})
			if gap.Passes == "" {
				unguarded = append(unguarded, t.Input.Whole())
			}
		}
	}
	return slices.DeleteFunc(found, func(e exposure) bool {
		return e.gap.Passes != "" && slices.Contains(unguarded, e.taint.Input.Whole())
	})
}

// reach records the flows of those taints that no guard has made harmless to a sink.
func (a *analysis) reach(f *interp.Frame, u use, v value.Value, call *interp.Call) {
	exposed := exposures(f, u, v)
	if u.sink == models.Path && !u.isUnsure && !isPreparatory(call.Name) {
		a.dropPreparations(f, v, exposed, call.At)
	}
	for _, e := range exposed {
		t := e.taint
		if t.Input == a.current.itemName {
			continue
		}
		f.NoteSinkReached()
		flow := &catalog.Flow{
			Weakness: weaknesses[u.sink],
			Kind:     a.current.Kind,
			Name:     cmp.Or(a.current.Name, t.Tool),
			Input:    describe(t.Input),
			Call:     shortName(call),
			ByDesign: !isHeader(t.Input) && !t.Is(taint.Embedded) && isNamedFor(t, u.sink) && u.sink != models.Option,
			Unsure:   u.isUnsure || t.Is(taint.Guessed) || f.IsGuessing(),
		}
		if e.gap.Passes != "" {
			// A guard is a promise to confine.
			flow.Unsure = flow.Unsure || e.gap.IsNarrow || e.gap.MayBeMeant && flow.ByDesign
			flow.ByDesign = false
			flow.Weakspot = e.gap.Passes
		}
		if from := a.entryOf(t.Input); from != nil && from != a.current && from.Style != discovery.Middleware {
			// Another entry stored it.
			flow.Kind = from.Kind
			flow.Name = cmp.Or(from.Name, t.Tool)
			flow.Unsure = true
		}
		a.record(flow, t, call.At)
	}
}

func shortName(call *interp.Call) string {
	name := strings.TrimSuffix(call.Name, "()")
	if strings.Contains(name, "()") || strings.HasPrefix(name, ".") {
		return models.LastOf(name)
	}
	return name
}

func describe(in *taint.Input) string {
	var names []string
	for field := in.Whole(); field.Parent != nil; field = field.Parent {
		names = append(names, field.Name)
	}
	slices.Reverse(names)
	switch what, path := in.Origin.What, strings.Join(names, "."); {
	case what != "" && path != "":
		return what + " (" + path + ")"
	case what != "":
		return what
	case path != "":
		return "the argument " + path
	}
	return "an argument"
}

// rank is higher for a flow that is worse, and among equals for one whose item is known.
func rank(flow *catalog.Flow) (points int) {
	switch {
	case flow.Unsure:
	case flow.ByDesign:
		points = 2
	default:
		points = 4
	}
	if flow.Name != "" {
		points++
	}
	return points
}

func (a *analysis) record(flow *catalog.Flow, t *taint.Taint, sink *ir.Node) {
	key := flowKey{module: sink.Module, line: sink.Line, weakness: flow.Weakness}
	earlier := a.flows[key]
	if earlier != nil && rank(earlier) >= rank(flow) {
		addNames(earlier, flow)
		return
	}
	flow.Steps = a.stepsOf(flow, t, sink)
	a.flows[key] = flow
	if earlier != nil {
		addNames(flow, earlier)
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
	for _, flow := range a.flows {
		flows = append(flows, *flow)
	}
	slices.SortFunc(flows, func(x, y catalog.Flow) int {
		sinkX, sinkY := x.Steps[len(x.Steps)-1], y.Steps[len(y.Steps)-1]
		return cmp.Or(cmp.Compare(sinkX.File, sinkY.File), cmp.Compare(sinkX.Line, sinkY.Line), cmp.Compare(x.Weakness, y.Weakness))
	})
	return flows
}
