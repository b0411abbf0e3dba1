package flow

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/models"
)

// behave does what a model's "acts" names. It returns nil for a name that it does not know.
func (f *frame) behave(model *models.Model, c *call) value {
	subject := f.selected(model, c)
	for _, group := range []func(string, value, *call) value{f.onText, f.onPlaces, f.onCollections, f.onFunctions, f.onProgram} {
		if result := group(model.Acts, subject.orAnything(), c); result != nil || f.isDead {
			return result
		}
	}
	return nil
}

func (f *frame) onText(act string, v value, c *call) value {
	switch act {
	case "nothing":
		return anything
	case "keeps":
		return v
	case "reads":
		if f.isSettingUp {
			return f.fileText(v, c.at)
		}
	case "parses":
		return f.parsed(v, c.at)
	case "guesses":
		return f.pieces(v, "tree").marked(guessed).orAnything()
	case "passes":
		return join(v.only(tainted, record), anything)
	case "makes-query":
		return v.marked(inSQL)
	case "derives":
		return join(f.pieces(v, models.LastOf(c.name)), f.callUnknown(&call{at: c.at, receiver: f.pieces(v, "callback"), args: c.args}))
	case "decodes":
		return join(v.where(func(o *option) bool { return o.kind != tainted }), f.pieces(v, "decoded").retaint(func(t *taint) {
			if t.input.isDecoded = true; t.ruledOut != hazard.All {
				t.ruledOut &= hazard.AtStart
			}
		}))
	case "serialises":
		quote := map[bool]string{true: `'`, false: `"`}[c.name == "repr"]
		return f.concat(c.at, textAt(quote, c.at), f.taintsWithin(v, 3).retaint(func(t *taint) { t.ruledOut |= hazard.In(quote) }).orAnything(), textAt(quote, c.at))
	case "formats":
		return f.percentFormat(c.at, v, c.args.from(1).value())
	case "splits-words":
		// Whoever splits as a shell does means to take a command line.
		words := f.split(v, nil, c.at)
		if o := words.first(list); o != nil {
			for i, item := range o.object.items {
				o.object.items[i] = item.retaint(func(t *taint) { t.marks &^= inWords })
			}
			o.object.rest = o.object.rest.retaint(func(t *taint) { t.marks &^= inWords })
		}
		return words.retaint(func(t *taint) { t.marks &^= inWords })
	case "compiles":
		return v.each(func(o *option) value {
			if !o.isConstant() {
				return join(value{*o}.only(pattern), anything)
			}
			flags := c.args.argument(1, "flags")
			if o := flags.first(external); o != nil && strings.HasPrefix(models.LastOf(o.text), "I") {
				flags = textAt("i", c.at)
			}
			return value{{kind: pattern, text: "/" + o.text + "/" + strings.ReplaceAll(flags.literal(), "/", ""), truth: yes}}
		})
	case "matches":
		return f.patternMethod(models.LastOf(c.name), v, c.args.from(1), c.at)
	}
	return nil
}

func (f *frame) onPlaces(act string, v value, c *call) value {
	switch act {
	case "joins-path":
		if strings.HasSuffix(c.name, ".joinpath") {
			return f.joinPath(c.at, append([]value{c.receiver}, c.args.items...), false)
		}
		return f.joinPath(c.at, c.args.items, false)
	case "joins-within":
		return f.joinPath(c.at, c.args.items, true).marked(resolved)
	case "resolves":
		if c.receiver.has(external) && len(c.args.items) > 0 {
			v = f.joinPath(c.at, c.args.items, false)
		}
		return v.marked(resolved)
	case "relates":
		return v.marked(resolved | relative)
	case "climbs":
		v = join(v, f.elements(v.only(list))).only(tainted)
		return join(v.where(func(o *option) bool { return o.taint.is(resolved) }).marked(ancestor), f.pieces(v.where(func(o *option) bool { return !o.taint.is(resolved) }), "folder")).orAnything()
	case "parses-url":
		if base := c.args.argument(1); base != nil && f.language == ir.Script {
			return f.joinURL(base, v).marked(parsedURL)
		}
		return v.marked(parsedURL)
	case "names-range":
		return f.pieces(v, "range").marked(addressRange).orAnything()
	case "joins-url":
		return f.joinURL(v, c.args.argument(1))
	}
	return nil
}

// joinURL resolves a reference, which names its own host if the caller wrote the start of it.
func (f *frame) joinURL(base, reference value) value {
	return join(join(base.only(tainted), reference.only(tainted).marked(embedded)), anything)
}

func (f *frame) onCollections(act string, v value, c *call) value {
	switch act {
	case "makes-list":
		if len(c.args.items) == 0 {
			return f.newList(c.at).value()
		} else if each := c.args.argument(1); each.has(function) {
			return f.withCallback("map", v, each, c.at)
		}
		return v.each(func(o *option) value {
			if o.kind == record && f.language == ir.Python {
				return f.pairs(value{*o}, c.at, func(key, _ value) value { return key })
			} else if o.kind == record || o.kind == text && o.isConstant() {
				return f.newList(c.at, f.elements(value{*o}).orAnything()).value()
			}
			return f.copyOf(value{*o}, c.at)
		})
	case "makes-record":
		return f.fromEntries(c.args)
	case "makes-cell":
		return f.newObject(record, c.at).value()
	case "assigns":
		if o := v.first(record); o != nil {
			return f.mergeRecords(o.object, c.args.from(1).items...)
		}
		return f.fromEntries(c.args)
	case "keys":
		return f.pairs(v, c.at, func(key, _ value) value { return key })
	case "values":
		return f.valuesOf(v, c.at)
	case "entries":
		return f.entries(v, c.at)
	case "zips":
		row := f.newList(c.at)
		for _, column := range c.args.items {
			row.push(f.elements(column).orAnything())
		}
		row.version = 0
		return f.newList(c.at, row.value()).value()
	case "element":
		return join(f.elements(v), c.args.argument(1)).orAnything()
	case "any", "all":
		var answers value
		for _, item := range f.asList(v.where(func(o *option) bool { return o.truth != no }), c.at).contents() {
			answers = f.accumulate(answers, item, act == "all")
		}
		return answers.undecided().orAnything()
	case "maps":
		return f.withCallback(models.LastOf(c.name), c.args.argument(1).orAnything(), v, c.at)
	case "has-key":
		return f.contains(v, c.args.argument(1))
	}
	return nil
}

// undecided lets an answer about a list's elements be either, as the list may be empty.
func (v value) undecided() value {
	if len(v) == 1 {
		return join(v, value{booleanOf(v[0].truth == no)})
	}
	return v
}

func (f *frame) onFunctions(act string, v value, c *call) value {
	after := slices.IndexFunc(c.args.items, func(arg value) bool { return len(arg) > 0 && &arg[0] == &v[0] }) + 1
	switch act {
	case "calls":
		args := c.args.from(after)
		if packed := c.args.fields["args"]; packed != nil {
			args = f.asList(packed, c.at)
		}
		return f.survive(func() value { return f.call(v, c.with(args)) })
	case "binds":
		return f.partial(v, c.args.from(after))
	case "wraps":
		for _, o := range v.only(function) {
			if maker := c.receiver.first(external); maker != nil && maker.object != nil {
				o.object.wrapped = maker.object.argument(0)
			}
		}
		return v
	case "listens":
		if event := c.args.argument(0).literal(); event != "" {
			f.listeners[event] = widen(f.listeners[event], lastFunction(c.args))
		}
		return join(f.callUnknown(c).only(unknown), c.receiver.only(external, instance))
	case "emits":
		return f.callBack(f.listeners[v.literal()], c.at, c.args.from(1).items...).orAnything()
	case "promises":
		settled := f.newList(c.at)
		f.callBack(v.only(function), c.at, value{{kind: external, text: "Promise.settle", object: settled}}, anything)
		return f.elements(settled.value()).orAnything()
	case "settles":
		if o := c.receiver.first(external); o != nil && o.object != nil {
			o.object.push(v.under(f.facts))
		}
		return anything
	}
	return nil
}

func (f *frame) onProgram(act string, v value, c *call) value {
	switch act {
	case "setting":
		if fallback := c.args.argument(1, "default"); fallback != nil {
			return fallback.asDefaults()
		}
		return unset
	case "exits":
		return f.end(true)
	case "tests-truth":
		return f.not(f.not(v))
	case "tests-type":
		return f.hasType(v, c.args.argument(1))
	case "gets":
		found := f.index(v, c.args.argument(1).orAnything(), c.at)
		if fallback := c.args.argument(2); fallback != nil && (found.has(unknown) || found.has(nothing)) {
			return join(found, fallback)
		}
		return found
	case "sets":
		for _, o := range v.only(record, instance, class, function) {
			f.put(o.object, c.args.argument(1).orAnything(), c.args.argument(2).orAnything())
		}
		return none
	case "super":
		return f.super()
	case "validates":
		return f.validate(c)
	}
	return nil
}

// hasType knows that what is no string, or is a number, carries no attack.
func (f *frame) hasType(v, types value) value {
	if o := types.first(external); o != nil && len(types) == 1 {
		switch o.text {
		case "int", "float", "bool", "number", "boolean":
			return verdict(v.rulesOut(hazard.All), nil)
		case "str", "string":
			if v.has(tainted) && v.first(tainted).taint.input.parent != nil {
				return verdict(nil, v.rulesOut(hazard.All))
			}
		}
	}
	return verdict(nil, nil)
}
