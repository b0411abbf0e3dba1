package flow

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/source/ir"
)

// call is one call as it is made.
type call struct {
	at *ir.Node
	// name is the qualified name of a library's function, or ".method" on what is not known.
	name     string
	receiver value
	args     *object
}

func (c *call) with(args *object) *call { return &call{at: c.at, args: args} }

func (f *frame) evalCall(n *ir.Node) value {
	target := n.Args[0]
	isMethod := target.Op == ir.Member
	if isMethod {
		target = target.Args[0]
	}
	callee := f.eval(target)
	c := &call{at: n, args: f.collect(n, n.Args[1:])}
	if f.isDead {
		return nil
	}
	if isMethod {
		f.noteComplaint(target, callee, n.Args[0].Text, c.args.argument(0))
		return f.callMethod(callee, n.Args[0].Text, c).orAnything()
	}
	return f.call(callee, c).orAnything()
}

// noteComplaint follows a validator that collects its errors: where the list is still empty, none was found.
func (f *frame) noteComplaint(target *ir.Node, errors value, method string, added value) {
	if method != "append" && method != "push" || target.Op != ir.Name || f.scope.fields[target.Text] == nil || !errors.has(list) || f.isSettingUp {
		return
	}
	if message := added.first(text); message != nil && strings.Count(message.text, " ") > 1 || added.has(record) && f.facts != nil {
		f.declare(target.Text, value{{kind: list, object: errors.first(list).object, truth: yes}})
	}
}

// anyOf takes one way for each option.
func (f *frame) anyOf(options value, run func(*option) value) value {
	if len(options) == 1 && options[0].facts == nil {
		return run(&options[0])
	}
	ways := make([]outcome, len(options))
	for i := range options {
		ways[i] = f.try(options[i].facts, func() value { return run(&options[i]) })
	}
	return f.merge(false, ways...)
}

func (f *frame) call(callee value, c *call) value {
	callable := callee.only(function, class, external, instance)
	if callable == nil {
		return f.callUnknown(c)
	}
	return f.anyOf(callable, func(o *option) value {
		switch o.kind {
		case function:
			return f.invoke(o, c)
		case class:
			return f.instantiate(o.object, c)
		case instance:
			return f.call(f.attribute(o, "__call__", c.at).only(function), c)
		}
		return f.callLibrary(o, c)
	})
}

// callUnknown runs the callbacks among the arguments, and takes the result for one of them or for what they return.
func (f *frame) callUnknown(c *call) (result value) {
	given := c.receiver.only(tainted).orAnything() // Node puts an error before the result
	for _, arg := range c.args.contents() {
		if callbacks := arg.only(function); callbacks != nil {
			result = join(join(result, callbacks), f.callBack(callbacks, c.at, given, given, anything).where(func(o *option) bool { return !o.isConstant() }))
		}
	}
	return join(result, anything)
}

// callBack makes a call whose failure does not end the caller.
func (f *frame) callBack(callee value, at *ir.Node, args ...value) value {
	if len(callee) == 0 {
		return nil
	}
	return f.survive(func() value { return f.call(callee, &call{at: at, args: f.newList(at, args...)}) })
}

func (f *frame) survive(run func() value) value {
	before, wasDead := f.facts, f.isDead
	result := run()
	if f.isDead && !wasDead {
		f.facts, f.isDead = before, false
	}
	return result.orAnything()
}

func (f *frame) callMethod(receiver value, name string, c *call) value {
	c = &call{at: c.at, name: "." + name, args: c.args}
	known := receiver.where(func(o *option) bool { return o.kind >= pattern })
	if known.has(external) && name != "call" && name != "apply" && name != "bind" {
		known = known.where(func(o *option) bool { return o.kind != function }) // a callback that the result may stand for
	}
	if len(known) == 2 && known[0].kind == list && known[0].object == known[1].object {
		known = known[0].object.value()
	}
	// The text and the taints of one string are taken together.
	if plain := receiver.where(func(o *option) bool { return o.kind < nothing }); plain.has(tainted) || plain.has(text) || known == nil {
		known = append(known, option{})
		c.receiver = plain.orAnything()
	}
	return f.anyOf(known, func(o *option) value {
		own := *c
		if o.kind != unknown {
			own.receiver = value{*o}
		}
		return f.methodOf(o, name, &own)
	})
}

// A library's object answers these as a string or a list would.
var plainMethods = []string{"includes", "has", "test", "join", "format", "concat", "replace", "some", "every", "then", "catch", "finally", "bind"}

func (f *frame) methodOf(o *option, name string, c *call) (result value) {
	switch o.kind {
	case external:
		method := f.memberOfLibrary(o, name, c.at)
		if !slices.Contains(plainMethods, name) || f.models.Has(method[0].text) || isSchema(o) {
			return f.call(method, c)
		}
		if result = f.functionMethod(name, c); result == nil {
			result = f.stringMethod(name, c)
		}
	case module:
		return f.call(f.exported(o.object, name), c)
	case record, instance, class, function:
		if method := f.ownMethod(o, name, c); method != nil {
			f.registerLoosely(name, c)
			return f.call(method, c)
		} else if part := o.object.fields[name]; o.object.fields["req"] != nil && part.has(tainted) {
			return f.index(part, c.args.argument(0).orAnything(), c.at) // a request that is read by calls
		} else if o.kind == function {
			result = f.functionMethod(name, c)
		} else if o.kind != record {
			result = f.modelMethod(o, name, c)
		}
	case pattern:
		result = f.patternMethod(name, c.receiver, c.args, c.at)
	case unknown:
		result = f.stringMethod(name, c)
	}
	if result == nil && !f.isDead {
		result = f.collectionMethod(name, c)
	}
	if result != nil || f.isDead {
		return result
	}
	return f.callByName(name, c)
}

func (f *frame) functionMethod(name string, c *call) value {
	callee := c.receiver
	if self := c.args.argument(0).first(instance); self != nil {
		callee = f.bind(callee.changed(func(o *option) { o.self = nil }), self.object)
	}
	switch name {
	case "call":
		return f.call(callee, c.with(c.args.from(1)))
	case "apply":
		return f.call(callee, c.with(f.asList(c.args.argument(1), c.at)))
	case "bind":
		return f.partial(callee, c.args.from(1))
	}
	return nil
}

// partial fixes the first arguments of a function.
func (f *frame) partial(callee value, args *object) value {
	if len(args.items)+len(args.order) == 0 {
		return callee
	}
	return callee.changed(func(o *option) {
		if o.kind == function {
			bound, keywords := *o.object, *args
			keywords.kind = record
			bound.items, bound.keys, bound.isTainted = args.items, keywords.value(), args.isTainted
			o.object = &bound
		}
	})
}

// ownMethod returns nil unless the project defines the method, or the object holds something to call under its name.
func (f *frame) ownMethod(o *option, name string, c *call) value {
	if o.kind == record || o.kind == function {
		return f.bind(f.settle(o.object.fields[name]), o.object).only(function, class, external)
	}
	return f.attribute(o, name, c.at).only(function, class, external, instance)
}

// Too many classes have these for the name to say anything.
var everydayMethods = []string{
	"get", "set", "add", "has", "put", "read", "write", "close", "info", "debug", "warn", "warning", "error", "log", "emit", "on",
	"json", "text", "delete", "remove", "update", "send", "start", "stop", "load", "save", "parse", "format", "find", "record",
}

// callByName calls a method of an unknown receiver: the project's own of that name, and what the models know.
func (f *frame) callByName(name string, c *call) value {
	hits := f.hits
	result := f.callDefiners(name, c)
	if result != nil && f.hits > hits {
		return result
	}
	if modelled := f.applyModels(c, result == nil); modelled != nil || result != nil {
		return join(result, modelled)
	}
	return join(f.pieces(c.receiver, name), f.callUnknown(c))
}

func (f *frame) callDefiners(name string, c *call) value {
	const mostCandidates = 8
	if !c.args.isTainted || len(f.definers[name]) > mostCandidates || slices.Contains(everydayMethods, name) {
		return nil
	}
	var methods value
	for _, definer := range f.definers[name] {
		if definer.site.Module.Language == f.language && f.active[definer.fields[name].first(function).object] == 0 {
			methods = join(methods, f.member(f.specimen(definer), name, c.at).only(function))
		}
	}
	if methods == nil {
		return nil
	}
	isDistinctive := strings.ContainsAny(strings.Trim(name, "_"), "_ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	if len(methods) > 1 && !isDistinctive || c.receiver.has(external) {
		f.guesses++
		defer func() { f.guesses-- }()
	}
	return f.survive(func() value { return f.call(methods, c) })
}
