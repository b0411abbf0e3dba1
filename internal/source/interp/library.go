package interp

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/models"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

// Library returns what a qualified name from outside the project stands for.
func (f *Frame) Library(name string) value.Value {
	const maxNameLength = 100
	name = f.Models.Canonical(name)
	if len(name) > maxNameLength {
		root, _, _ := strings.Cut(name, ".")
		name = strings.TrimRight(root, "()") + "()." + models.LastOf(name)
	}
	for _, model := range f.Models.Lookup(name) {
		switch {
		case model.Source != "":
			return f.hooks.Analysis.Source(f, model)
		case model.Acts == models.Constant:
			return value.TextAt(model.Text, nil)
		case model.Acts == models.RequestState && !f.isSettingUp:
			return f.hooks.Analysis.RequestState(f)
		case model.Acts == models.Lifespan:
			return f.hooks.Observer.Lifespan().OrAnything()
		}
	}
	return value.Value{{Kind: value.External, Text: name}}
}

func (f *Frame) isEnvironment(o *value.Option) bool {
	found := f.Models.Lookup(o.Text)
	return len(found) > 0 && found[0].Acts == models.Environment
}

func (f *Frame) memberOfLibrary(o *value.Option, name string, at *ir.Node) value.Value {
	if target := f.redirectTarget(o, name); target != nil {
		return target
	}
	switch {
	case slices.Contains(homeVariables, name) && f.isEnvironment(o):
		return homeFolder
	case f.language.EnvironmentHasProperties && f.isEnvironment(o):
		return value.Unset
	case name == defaultExport && (o.Object == nil || !f.hooks.Schemas.IsSchema(o)):
		return o.Value()
	case name == "shape" && f.hooks.Schemas.IsSchema(o):
		return f.hooks.Schemas.Fields(f, o, at)
	case o.Object != nil && o.Object.Fields.Get(name) != nil && !o.Object.Fields.Get(name).CarriesTaint():
		return o.Object.Fields.Get(name) // as it was passed to the constructor
	}
	v := f.Library(o.Text + "." + name)
	if v[0].Kind == value.External && o.Object != nil {
		v[0].Object = o.Object
	}
	return v
}

func (f *Frame) callLibrary(callee *value.Option, c *Call) value.Value {
	c = &Call{At: c.At, Name: callee.Text, Receiver: callee.Value(), Args: c.Args}
	if handler := c.Args.Argument(0); f.registerThroughFactory(callee, handler) {
		return handler
	}
	if target := f.redirectTarget(callee, c.Args.Argument(0).Literal()); target != nil {
		return target
	}
	if callee.Text == "collections.namedtuple()" && callee.Object != nil && f.isSettingUp {
		return f.namedTuple(callee.Object.Argument(1, "field_names"), c)
	}
	if result := f.applyModels(c, true); result != nil || f.isDead {
		return result
	}
	if f.isSettingUp {
		f.hooks.Observer.LibraryCalled(f, callee, c)
	}
	if f.hooks.Schemas.IsSchema(callee) {
		return f.resultOf(c)
	}
	result := value.Join(f.resultOf(c), f.callUnknown(c).Without(value.Unknown))
	name := models.LastOf(callee.Text)
	isMethod := strings.Contains(callee.Text, "()")
	switch {
	case isMethod && isCompoundName(name):
		return value.Join(result, f.callDefiners(name, c))
	case !isMethod && name != "" && unicode.IsLower(rune(name[0])):
		// A plain function that is not modelled may well return what it was given.
		given := f.TaintsWithin(c.Args.Argument(0).Only(value.Tainted, value.List), 1)
		return value.Join(result, f.pieces(given, name).Marked(taint.Guessed))
	}
	return result
}

// registerThroughFactory takes tool(options)(handler) for tool(options, handler), and reports whether the call is such a one.
func (f *Frame) registerThroughFactory(callee *value.Option, handler value.Value) bool {
	factory, isResult := strings.CutSuffix(callee.Text, "()")
	if !isResult || callee.Object == nil || !handler.Has(value.Function) {
		return false
	}
	for _, model := range f.Models.Lookup(factory) {
		if model.Registers != "" {
			f.register(model, &Call{At: callee.Object.Site, Name: factory, Args: callee.Object.WithLast(handler)})
			return true
		}
	}
	return false
}

func (f *Frame) register(model *models.Model, c *Call) {
	if f.isSettingUp {
		f.hooks.Observer.Registered(f, model.Registers, c)
	}
}

// resultOf names the result of a library's call, and keeps its arguments for when it is a schema or a definition.
func (f *Frame) resultOf(c *Call) value.Value {
	result := f.Library(c.Name + "()")
	if result[0].Kind == value.External {
		kept := *c.Args
		kept.Receiver = c.Receiver.First(value.External)
		kept.IsTainted = false // what a library returns is its own, whatever it was given
		result[0].Object = &kept
	}
	if c.Args.Order != nil {
		f.noteBuilt(c.Args)
	}
	return result
}

// applyModels returns nil if no model says what a call returns.
func (f *Frame) applyModels(c *Call, mayGuess bool) (result value.Value) {
	found := f.Models.Lookup(c.Name)
	if found == nil && mayGuess && c.Args.IsTainted {
		found = f.guessModels(c.Name)
	}
	for _, model := range found {
		switch {
		case model.Sink != "" || model.Effect != "":
			f.hooks.Analysis.Sink(f, model, c)
			if result == nil {
				result = f.resultOfSink(c)
			}
		case model.Guard != "":
			result = f.applyGuard(model, c)
		case model.Acts != "":
			if acted := f.act(model, c); acted != nil {
				result = acted
			}
		case model.Registers != "":
			f.register(model, c)
			result = c.Args.Argument(0).Only(value.Function)
			if result == nil {
				result = f.resultOf(c)
			}
		}
	}
	return result
}

func (f *Frame) guessModels(name string) []*models.Model {
	found, isKnown := f.guessedModels[name]
	if !isKnown {
		found = f.Models.Guess(name)
		f.guessedModels[name] = found
	}
	return found
}

func (f *Frame) resultOfSink(c *Call) value.Value {
	if !f.Models.Knows(c.Name) && c.Receiver.IsTainted() {
		return value.Anything
	}
	return value.Join(f.resultOf(c), f.callUnknown(c.with(c.Args)).Without(value.Unknown))
}

// Selected returns the arguments that a model is about.
func (f *Frame) Selected(model *models.Model, c *Call) (v value.Value) {
	for _, selector := range model.Arguments {
		head, field, hasField := strings.Cut(selector, ".")
		var chosen value.Value
		switch position, err := strconv.Atoi(head); {
		case head == models.Receiver:
			chosen = c.Receiver
		case head == models.AllArguments:
			chosen = f.JoinAll(c.Args.Contents())
		case err == nil:
			chosen = c.Args.Argument(position)
		default:
			chosen = f.field(c.Args, head, c.At)
		}
		if hasField {
			chosen = f.Member(chosen.Only(value.Record, value.Instance), field, c.At)
		}
		v = value.Join(v, chosen)
	}
	return v
}

func (f *Frame) applyGuard(model *models.Model, c *Call) value.Value {
	subject := f.Selected(model, c)
	proved := spellingOfNumber(subject).RulesOut(model.Hazards)
	switch model.Guard {
	case models.IfTrue:
		return value.Verdict(proved, nil)
	case models.IfFalse:
		return value.Verdict(nil, proved)
	case models.IfReturns:
		f.Learn(proved)
		f.throws++
		return value.Join(f.pieces(subject, models.LastOf(c.Name)), value.Anything)
	}
	if model.Hazards == hazard.All {
		// A number that was cut from a host may yet be compared with a private range.
		octets := subject.Where(func(o *value.Option) bool { return o.IsMarked(taint.Hostname | taint.InPieces) })
		return f.pieces(octets, "number").Sanitised(hazard.All).OrAnything()
	}
	if isBaseName := model.Hazards.Has(hazard.Slash) && !model.Hazards.Has(hazard.Space); isBaseName {
		subject = f.pieces(subject, models.LastOf(c.Name))
	}
	return subject.Taints().Sanitised(model.Hazards).OrAnything()
}
