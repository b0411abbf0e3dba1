package flow

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/models"
)

// library returns what a qualified name from outside the project stands for.
func (f *frame) library(name string) value {
	name = f.models.Canonical(name)
	const longest = 100
	if root, _, _ := strings.Cut(name, "."); len(name) > longest {
		name = strings.TrimRight(root, "()") + "()." + models.LastOf(name)
	}
	for _, model := range f.models.Lookup(name) {
		switch {
		case model.Source != "":
			return f.sourceOf(model)
		case model.Acts == "separator":
			return textAt("/", nil)
		case model.Acts == "request-state" && !f.isSettingUp:
			return f.requestState()
		case model.Acts == "lifespan":
			return f.lifespan.orAnything()
		}
	}
	return value{{kind: external, text: name}}
}

func (f *frame) sourceOf(model *models.Model) value {
	if f.isSettingUp {
		return anything
	}
	if f.sources[model] == nil {
		f.sources[model] = f.newInput(&origin{what: model.Source})
	}
	return taintOf(f.sources[model])
}

func (f *frame) isEnvironment(o *option) bool {
	found := f.models.Lookup(o.text)
	return len(found) > 0 && found[0].Acts == "environment"
}

func (f *frame) memberOfLibrary(o *option, name string, at *ir.Node) value {
	switch {
	case f.isEnvironment(o) && f.language == ir.Script:
		return unset
	case name == "default" && !isSchema(o) || name == "default" && o.object == nil:
		return value{*o}
	case name == "shape" && isSchema(o):
		return f.fieldsOfSchema(o, at)
	case o.object != nil && o.object.fields[name] != nil && !o.object.fields[name].carriesTaint():
		return o.object.fields[name] // as it was passed to the constructor
	}
	v := f.library(o.text + "." + name)
	if v[0].kind == external && o.object != nil {
		v[0].object = o.object
	}
	return v
}

// generic returns a type with arguments, such as Literal["a", "b"].
func (f *frame) generic(name string, args *object) value {
	return value{{kind: external, text: name + "[]", object: args}}
}

func (f *frame) callLibrary(o *option, c *call) value {
	c = &call{at: c.at, name: o.text, receiver: value{*o}, args: c.args}
	if factory, isResult := strings.CutSuffix(o.text, "()"); isResult && o.object != nil && c.args.argument(0).has(function) {
		for _, model := range f.models.Lookup(factory) {
			if model.Registers != "" {
				f.register(model.Registers, &call{at: o.object.site, name: factory, args: f.withHandler(o.object, c.args.argument(0))})
				return c.args.argument(0)
			}
		}
	}
	if result := f.applyModels(c, true); result != nil || f.isDead {
		return result
	}
	if strings.HasSuffix(strings.ToLower(o.text), "tool().update") && o.object != nil {
		f.register("tool", &call{at: c.at, args: f.newList(c.at, o.object.argument(0).orAnything(), c.args.argument(0).orAnything(), anything)})
	}
	if isSchema(o) {
		return f.resultOf(c)
	}
	name := models.LastOf(o.text)
	result := join(f.resultOf(c), f.callUnknown(c).where(func(o *option) bool { return o.kind != unknown }))
	if isMethod := strings.Contains(o.text, "()"); isMethod && strings.ContainsAny(name, "_ABCDEFGHIJKLMNOPQRSTUVWXYZ") {
		return join(result, f.callDefiners(name, c))
	} else if !isMethod && name != "" && unicode.IsLower(rune(name[0])) {
		// A plain function that is not modelled may well return what it was given.
		return join(result, f.pieces(f.taintsWithin(c.args.argument(0).only(tainted, list), 1), name).marked(guessed))
	}
	return result
}

// resultOf names the result of a library's call, and keeps its arguments for when it is a schema or a definition.
func (f *frame) resultOf(c *call) value {
	result := f.library(c.name + "()")
	if kept := *c.args; result[0].kind == external {
		// What a library returns is its own, whatever it was given.
		result[0].object, kept.receiver, kept.isTainted = &kept, c.receiver.first(external), false
	}
	if c.args.order != nil {
		f.consider(c.args)
	}
	return result
}

// applyModels returns nil if no model says what a call returns.
func (f *frame) applyModels(c *call, mayGuess bool) (result value) {
	found := f.models.Lookup(c.name)
	if found == nil && mayGuess && c.args.isTainted {
		if _, ok := f.guessed[c.name]; !ok {
			f.guessed[c.name] = f.models.Guess(c.name)
		}
		found = f.guessed[c.name]
	}
	for _, model := range found {
		switch {
		case model.Sink != "" || model.Effect != "":
			f.sink(model, c)
			if result == nil && (f.models.Knows(c.name) || !c.receiver.has(tainted)) {
				result = join(f.resultOf(c), f.callUnknown(&call{at: c.at, args: c.args}).where(func(o *option) bool { return o.kind != unknown }))
			} else if result == nil {
				result = anything
			}
		case model.Guard != "":
			result = f.guard(model, c)
		case model.Acts != "":
			if acted := f.behave(model, c); acted != nil {
				result = acted
			}
		case model.Registers != "":
			f.register(model.Registers, c)
			if result = c.args.argument(0).only(function); result == nil {
				result = f.resultOf(c)
			}
		}
	}
	return result
}

// selected returns the arguments that a model is about.
func (f *frame) selected(model *models.Model, c *call) (v value) {
	for _, selector := range model.Arguments {
		head, field, hasField := strings.Cut(selector, ".")
		var chosen value
		switch position, err := strconv.Atoi(head); {
		case head == "receiver":
			chosen = c.receiver
		case head == "*":
			chosen = f.joinAll(c.args.contents())
		case err == nil:
			chosen = c.args.argument(position)
		default:
			chosen = f.field(c.args, head, c.at)
		}
		if hasField {
			chosen = f.member(chosen.only(record, instance), field, c.at)
		}
		v = join(v, chosen)
	}
	return v
}

func (f *frame) guard(model *models.Model, c *call) value {
	subject := f.selected(model, c)
	proved := subject.proves(func(t *taint) hazard.Set { return onlyIf(model.Only != "resolved" || t.is(resolved), model.Hazards) })
	switch model.Guard {
	case "true":
		return verdict(proved, nil)
	case "false":
		return verdict(nil, proved)
	case "returns":
		f.facts = both(f.facts, proved)
		f.throws++
		return join(f.pieces(subject, models.LastOf(c.name)), anything)
	}
	if model.Hazards == hazard.All {
		// A number that was cut from a host may yet be compared with a private range.
		octets := subject.where(func(o *option) bool { return o.kind == tainted && o.taint.is(hostname|inPieces) })
		return f.pieces(octets, "number").retaint(func(t *taint) { t.ruledOut = hazard.All }).orAnything()
	}
	if model.Hazards.Has(hazard.Slash) && !model.Hazards.Has(hazard.Space) {
		subject = f.pieces(subject, models.LastOf(c.name))
	}
	return subject.only(tainted).retaint(func(t *taint) { t.ruledOut |= model.Hazards }).orAnything()
}
