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
	"github.com/toolfence/toolfence/internal/source/value"
)

// How many calls away an effect is from the function that it is counted towards.
const (
	// onInput is for an action on the caller's input, which is never too far away.
	onInput = 0
	direct  = 1
	// viaDatabase is for a statement, which starts further away than a change to a file.
	viaDatabase = 2
	// A file that is written further away than this, and without input, is housekeeping such as a token cache.
	maxChangeDistance = 3
)

type effect struct {
	*catalog.Effect
	distance int
}

// nearestEffects holds the nearest place at which each action is taken.
type nearestEffects [catalog.Deletes + 1]effect

func (e *nearestEffects) add(more nearestEffects) {
	for action, next := range more {
		if next.Effect != nil && (e[action].Effect == nil || next.distance < e[action].distance) {
			e[action] = next
		}
	}
}

// seenFromCaller returns the effects one call further away.
func (e *nearestEffects) seenFromCaller() nearestEffects {
	seen := *e
	for action := range seen {
		if seen[action].distance != onInput {
			seen[action].distance++
		}
		if seen[action].distance > maxChangeDistance && catalog.Action(action) >= catalog.Writes {
			seen[action] = effect{}
		}
	}
	return seen
}

// BeginEffects starts to collect the effects of a function.
func (a *analysis) BeginEffects() {
	a.callerEffects = append(a.callerEffects, a.effects)
	a.effects = nearestEffects{}
}

// EndEffects returns them, and goes back to collecting those of its caller.
func (a *analysis) EndEffects() interp.Effects {
	own := a.effects
	last := len(a.callerEffects) - 1
	a.effects = a.callerEffects[last]
	a.callerEffects = a.callerEffects[:last]
	if own == (nearestEffects{}) {
		return nil
	}
	return &callEffects{analysis: a, effects: own}
}

// callEffects implements interp.Effects.
type callEffects struct {
	analysis *analysis
	effects  nearestEffects
}

// Replay counts the effects of a call towards the running function.
func (c *callEffects) Replay(caller *interp.Frame, tool string) {
	if !caller.IsGuessing() {
		c.analysis.effects.add(c.effects.seenFromCaller())
		c.analysis.credit(caller, c.effects, tool)
	}
}

// credit counts effects towards a tool, in the function that is that tool's own.
func (a *analysis) credit(f *interp.Frame, done nearestEffects, tool string) {
	if a.current == nil || a.current.Kind != catalog.Tool || f.IsGuessing() {
		return
	}
	switch name := a.current.Name; {
	case name != "" && f.CallDepth() == 0:
		tool = name
	case name == "" && !f.InheritsTool():
		tool = cmp.Or(tool, f.Facts().Tool())
	default:
		return
	}
	if tool != "" {
		all := a.effectsOfTool[tool]
		all.add(done)
		a.effectsOfTool[tool] = all
	}
}

func (a *analysis) noteEffect(f *interp.Frame, action catalog.Action, at *ir.Node, program string, distance int) {
	var one nearestEffects
	one[action] = effect{Effect: &catalog.Effect{Place: placeOf(at), Action: action, Program: program}, distance: distance}
	a.effects.add(one)
	a.credit(f, one, "")
}

func (a *analysis) noteFileEffect(f *interp.Frame, modelled models.Effect, call *interp.Call) {
	var action catalog.Action
	switch {
	case modelled == models.Deletes:
		action = catalog.Deletes
	case modelled == models.Writes, modelled == models.Opens && strings.ContainsAny(modeOf(call), "wax+"):
		action = catalog.Writes
	default:
		return
	}
	distance := direct
	given := value.Join(call.Receiver, f.JoinAll(call.Args.Items)).First(value.Tainted)
	if given != nil && !isHeader(given.Taint.Input) {
		distance = onInput
	}
	a.noteEffect(f, action, call.At, "", distance)
}

func modeOf(call *interp.Call) string {
	if isMethod := strings.HasPrefix(call.Name, "."); isMethod {
		return call.Args.Argument(0, "mode").Literal()
	}
	return call.Args.Argument(1, "mode").Literal()
}

func (a *analysis) noteStatement(f *interp.Frame, query value.Value, at *ir.Node) {
	switch strings.ToLower(firstWord(query)) {
	case "insert", "update", "alter":
		a.noteEffect(f, catalog.Writes, at, "", viaDatabase)
	case "delete", "drop", "truncate":
		a.noteEffect(f, catalog.Deletes, at, "", viaDatabase)
	}
}

func (a *analysis) noteScript(f *interp.Frame, sink models.Sink, script value.Value, at *ir.Node) {
	switch sink {
	case models.Shell:
		a.noteEffect(f, catalog.RunsShell, at, strings.Trim(firstWord(script), hazard.Hole+`"'`), direct)
	case models.Code:
		a.noteEffect(f, catalog.RunsCode, at, "", direct)
	}
}

func firstWord(v value.Value) string {
	o := v.First(value.Text)
	if o == nil {
		return ""
	}
	word, _, _ := strings.Cut(strings.TrimSpace(o.Text), " ")
	return word
}

func (a *analysis) sortedEffects() (all []catalog.Effect) {
	for _, tool := range slices.Sorted(maps.Keys(a.effectsOfTool)) {
		for _, nearest := range a.effectsOfTool[tool] {
			if nearest.Effect != nil {
				ofTool := *nearest.Effect
				ofTool.Tool = tool
				all = append(all, ofTool)
			}
		}
	}
	return all
}
