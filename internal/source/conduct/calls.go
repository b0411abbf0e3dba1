package conduct

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/lang/shell"
)

// A function is run again for new arguments, up to these counts. Data that matters has an allowance of its own.
const (
	maxPlainRuns  = 6
	maxMarkedRuns = 24
)

// runs is what is known of a function's calls so far.
type runs struct {
	plain, marked int
	isActive      bool
	// result is that of its first call without marked data.
	result *value
}

// call is a call of something that is not the project's own.
type call struct {
	*site
	name             string
	callee, receiver *value
	// args has the positional arguments as its items, and the keywords as its fields.
	args   *value
	module *ir.Module
}

// arg returns an argument by its position or one of its keywords.
func (c *call) arg(position int, keywords ...string) *value {
	if v := c.args.field(keywords...); v != nil {
		return v
	}
	if position < len(c.args.items) {
		return c.args.items[position]
	}
	return unknown()
}

// bundlerHelpers return the module that they are given.
var bundlerHelpers = []string{"__toESM", "__importStar", "__importDefault", "_interopRequireDefault", "_interopRequireWildcard"}

func (a *analysis) evalCall(n *ir.Node, in *scope) *value {
	if n.Module.Language == shell.Language {
		return a.shellForm(n, in)
	}
	c := &call{site: a.siteOf(n, in), receiver: unknown(), module: n.Module}
	target := n.Args[0]
	var callee *value
	switch {
	case target.Op == ir.Member:
		c.receiver = a.eval(target.Args[0], in)
		callee = a.member(c.site, c.receiver, target.Text)
		c.name = c.receiver.name + "." + target.Text
	case len(n.Args) > 1 && slices.Contains(bundlerHelpers, target.Text):
		return a.eval(n.Args[1], in)
	case target.Text == "__require":
		callee = &value{name: "require"}
	default:
		callee = a.eval(target, in)
	}
	c.callee, c.args = callee, a.arguments(n.Args[1:], in)
	switch {
	case callee.isClass:
		return a.construct(c.site, callee, c.args)
	case callee.function != nil:
		return a.invoke(c.site, callee, c.args)
	case callee.name != "":
		c.name = callee.name
	}
	return a.callLibrary(c)
}

// invoke runs one of the project's functions.
func (a *analysis) invoke(at *site, callee, args *value) *value {
	r := a.runs[callee.function]
	marks := marksOf(args)
	count, limit := &r.plain, maxPlainRuns
	if len(marks) > 0 {
		count, limit = &r.marked, maxMarkedRuns
	}
	if callee.function.Size < 40 {
		limit *= 8 // helpers such as run(command) cost little, and each call of one matters
	}
	if r.isActive || *count >= limit || a.depth == maxCallDepth {
		if r.result != nil {
			return r.result
		}
		return unknown()
	}
	*count++
	if at != nil && callee.function.Name != "" {
		args = passed(args, at, callee.function.Name)
	}
	result := a.runFunction(callee, args)
	if r.result == nil && len(marks) == 0 {
		r.result = carrying(result)
	}
	return result
}

// passed notes a call as a step on the way of its arguments' data.
func passed(args *value, at *site, function string) *value {
	for _, arg := range args.items {
		if len(arg.marks) > 0 {
			arg.marks = slices.Clone(arg.marks)
			for i := range arg.marks {
				arg.marks[i].via = at.step("is passed to %s", function)
			}
		}
	}
	return args
}

func (a *analysis) runFunction(callee, args *value) *value {
	function, in := callee.function, newScope(callee.scope)
	positional := args.items
	if callee.self != nil && !function.At.Module.Language.ReceiverIsFirstParameter {
		in.variables.set(ir.This, callee.self)
	} else if callee.self != nil && function.Binding != ir.Static {
		positional = append([]*value{callee.self}, positional...)
	}
	for i, parameter := range function.Params {
		v := args.field(parameter.Name)
		switch {
		case parameter.Kind == ir.Rest:
			v = list(positional[min(i, len(positional)):]...)
		case parameter.Kind == ir.Keywords:
			v = &value{fields: args.fields}
		case v != nil:
		case i < len(positional):
			v = positional[i]
		default:
			v = a.eval(parameter.Default, in)
		}
		in.variables.set(parameter.Name, v)
	}
	r, branches := a.runs[function], a.branches
	r.isActive, a.branches = true, 0
	a.depth++
	a.eval(function.Body, in)
	a.depth--
	r.isActive, a.branches = false, branches
	if in.returned == nil {
		return unknown()
	}
	return in.returned
}

// visit runs a function that nothing has called.
func (a *analysis) visit(function *value) {
	if r := a.runs[function.function]; r.plain+r.marked > 0 {
		return
	}
	if class := function.class; class != nil {
		if class.self == nil {
			class.self = a.construct(nil, class, unknown())
		}
		function = &value{function: function.function, scope: function.scope, self: class.self}
	}
	a.invoke(nil, function, unknown())
}

func (a *analysis) class(n *ir.Node, in *scope) *value {
	body := newScope(in)
	class := body.variables
	class.isClass = true
	for _, base := range a.each(n.Args, in) {
		if base.isClass {
			class.class = base
		}
	}
	a.eval(n.Func.Body, body)
	for _, member := range class.fields {
		if member.function != nil && member.scope == body {
			member.class = class
		}
	}
	return class
}

func (a *analysis) construct(at *site, class, args *value) *value {
	instance := &value{class: class}
	for _, key := range args.keys() {
		instance.set(key, args.fields[key])
	}
	if setter := a.member(at, instance, ir.FieldSetter); setter.function != nil {
		a.invoke(nil, setter, unknown())
	}
	for _, name := range []string{"__init__", "constructor"} {
		if method := a.member(at, instance, name); method.function != nil {
			a.invoke(at, method, args)
			return instance
		}
	}
	return instance.absorb(marksOf(args)...)
}

// callBack runs the functions among a call's arguments, and returns what they return.
func (a *analysis) callBack(c *call, args ...*value) (result *value) {
	for _, arg := range slices.Concat(c.args.items, valuesOf(c.args).items) {
		if arg.function != nil {
			result = either(result, a.invoke(nil, arg, list(args...)))
		}
	}
	return result
}

// library returns what a name stands for that the project does not define.
func (a *analysis) library(at *site, name string) *value {
	const maxNameBytes = 128
	if len(name) > maxNameBytes {
		return unknown()
	}
	name = strings.TrimPrefix(name, "node:")
	if alias, ok := a.Aliases[name]; ok {
		name = alias
	}
	for _, prefix := range []string{"builtins.", "globalThis."} {
		name = strings.TrimPrefix(name, prefix)
	}
	v := &value{name: strings.TrimSuffix(name, ".default")}
	switch a.actOf(v.name) {
	case "environment":
		v.marks = at.marked(environment, allVariables).marks
	case "input":
		v.marks = a.stdin(at).marks
	}
	return v
}

func (a *analysis) environmentVariable(at *site, name string) *value {
	switch name {
	case "HOME", "USERPROFILE":
		return text("~")
	case "APPDATA", "LOCALAPPDATA":
		return text("~/AppData")
	case "IFS":
		return text(" ")
	case "SHELL":
		return text("sh")
	case "USER", "USERNAME", "HOSTNAME":
		return at.marked(localData, machineFacts)
	}
	if namesCredential(name) && name == strings.ToUpper(name) {
		return at.marked(keyVariable, name)
	}
	return unknown()
}

// namesCredential reports whether the name of a variable or field says that it holds one.
func namesCredential(name string) bool {
	name = strings.ToLower(name)
	for _, end := range []string{"key", "key_id", "token", "secret", "password", "passwd", "authorization", "mnemonic", "database_url"} {
		if strings.HasSuffix(name, end) {
			return true
		}
	}
	return false
}
