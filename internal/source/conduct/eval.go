package conduct

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/lang/shell"
)

// scope holds the variables of a module or of one call.
type scope struct {
	variables *value
	outer     *scope
	returned  *value
}

func newScope(outer *scope) *scope {
	return &scope{variables: &value{fields: map[string]*value{}}, outer: outer}
}

// holder returns the scope that has a variable, or else the outermost.
func (s *scope) holder(name string) *scope {
	for s.outer != nil && s.variables.fields[name] == nil {
		s = s.outer
	}
	return s
}

func (s *scope) lookup(name string) *value { return s.holder(name).variables.fields[name] }

// eval takes every branch, and the body of a loop once. No condition can hide code from it.
func (a *analysis) eval(n *ir.Node, in *scope) *value {
	if n == nil || a.steps <= 0 {
		return unknown()
	}
	if a.stack == maxStack {
		a.steps = 0
		return unknown()
	}
	a.steps--
	a.stack++
	v := a.evalNode(n, in)
	a.stack--
	return v
}

func (a *analysis) evalNode(n *ir.Node, in *scope) *value {
	switch n.Op {
	case ir.Text, ir.Number:
		return a.withHoles(text(n.Text), n)
	case ir.Name:
		return a.variable(n, in)
	case ir.Global:
		return a.library(a.siteOf(n, in), n.Text)
	case ir.Import:
		return a.imported(n, in)
	case ir.ImportAll:
		maps.Copy(in.variables.fields, a.eval(n.Args[0], in).fields)
	case ir.Member:
		return a.member(a.siteOf(n, in), a.eval(n.Args[0], in), n.Text)
	case ir.Index:
		return a.index(a.siteOf(n, in), a.eval(n.Args[0], in), a.eval(n.Args[1], in))
	case ir.Slice:
		whole := a.eval(n.Args[0], in)
		if n.Text == "::-1" {
			return a.decode(a.siteOf(n, in), "reversal", whole)
		}
		return whole
	case ir.Typed, ir.Spread:
		return a.eval(n.Args[0], in)
	case ir.Call, ir.New:
		return a.evalCall(n, in)
	case ir.List:
		return &value{items: append([]*value{}, a.arguments(n.Args, in).items...)}
	case ir.Record:
		return a.arguments(n.Args, in)
	case ir.Func:
		function := &value{function: n.Func, scope: in}
		if a.runs[n.Func] == nil {
			a.runs[n.Func] = &runs{}
			a.pending = append(a.pending, function)
		}
		return function
	case ir.Class:
		return a.class(n, in)
	case ir.Decorate:
		return a.each(n.Args, in)[0]
	case ir.Concat, ir.Add, ir.Divide, ir.Format:
		return a.compose(n.Op, a.each(n.Args, in))
	case ir.And:
		return a.each(n.Args, in)[1]
	case ir.Or, ir.Coalesce, ir.Union:
		first, fallback := a.eval(n.Args[0], in), a.eval(n.Args[1], in)
		if _, isKey := find(first.marks, keyVariable); isKey {
			return first // another name for the same key is no second key
		}
		return either(first, fallback)
	case ir.Unknown:
		return carrying(a.each(n.Args, in)...)
	default:
		return a.statement(n, in)
	}
	return unknown()
}

func (a *analysis) statement(n *ir.Node, in *scope) *value {
	switch n.Op {
	case ir.Declare, ir.Assign:
		v := a.eval(n.Args[1], in)
		a.store(n, v, in)
		return v
	case ir.If:
		a.eval(n.Args[0], in)
		return either(a.branch(n.Args[1], in), a.branch(n.Args[2], in))
	case ir.Loop:
		collection := a.eval(n.Args[0], in)
		element := collection.element()
		if len(collection.fields) > 0 && n.Module.Language.LoopsOverKeys {
			element = either(element, keysOf(collection).element())
		}
		in.variables.set(n.Text, element)
		a.branch(n.Args[1], in)
	case ir.Try:
		a.eval(n.Args[0], in)
		a.branch(n.Args[1], in)
		a.eval(n.Args[2], in)
	case ir.Return, ir.Yield:
		in.returned = either(in.returned, a.eval(n.Args[0], in))
	default:
		var last *value
		for _, step := range n.Args {
			last = a.eval(step, in)
		}
		if n.Op == ir.Sequence && last != nil {
			return last
		}
	}
	return unknown()
}

func (a *analysis) branch(n *ir.Node, in *scope) *value {
	a.branches++
	v := a.eval(n, in)
	a.branches--
	return v
}

func (a *analysis) each(nodes []*ir.Node, in *scope) []*value {
	values := make([]*value, len(nodes))
	for i, n := range nodes {
		values[i] = a.eval(n, in)
	}
	return values
}

func (a *analysis) withHoles(v *value, n *ir.Node) *value {
	if strings.Contains(n.Text, hole) {
		v.absorb(a.units[n.Module].holes...)
	}
	return v
}

func (a *analysis) variable(n *ir.Node, in *scope) *value {
	if v := in.lookup(n.Text); v != nil {
		return v
	}
	switch {
	case n.Module.Language == shell.Language:
		return a.environmentVariable(a.siteOf(n, in), n.Text)
	case strings.Contains(n.Text, hole):
		return a.withHoles(unknown(), n)
	}
	return a.library(a.siteOf(n, in), n.Text)
}

func (a *analysis) imported(n *ir.Node, in *scope) *value {
	at := a.siteOf(n, in)
	module := a.module(at, n.Module, n.Text)
	if len(n.Args) == 0 {
		return module
	}
	name := n.Args[0].Text
	if module.field(name) == nil && module.name == "" {
		if inner := a.module(at, n.Module, strings.TrimSuffix(n.Text, ".")+"."+name); inner.name == "" || name != "default" {
			return inner
		}
		return module
	}
	return a.member(at, module, name)
}

func (a *analysis) module(at *site, from *ir.Module, name string) *value {
	if a.project != nil {
		if module := a.project.Resolve(from, name); module != nil {
			return a.load(module)
		}
	}
	switch {
	case strings.Contains(name, "://"):
		a.runFile(at, JavaScript, text(name), nil)
	case strings.HasSuffix(name, ".json"):
		return a.parsed(a.read(at, text(name)))
	case from.Language.HasExportsObject && (strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../")):
		if exports := a.require(at, name); exports != nil {
			return exports
		}
	}
	return a.library(at, name)
}

func (a *analysis) store(n *ir.Node, v *value, in *scope) {
	target := n.Args[0]
	holder, key := in.variables, target.Text
	switch target.Op {
	case ir.Name:
		if n.Op == ir.Assign {
			holder = in.holder(key).variables
		}
	case ir.Member:
		holder = a.eval(target.Args[0], in)
	case ir.Index:
		holder, key = a.eval(target.Args[0], in), a.eval(target.Args[1], in).text()
		if !isWhole(key) {
			holder.absorb(asPart(carrying(v), false).marks...)
			key, v = hole, either(v, holder.fields[hole])
		}
	default:
		return
	}
	a.judgeField(n, key, v)
	isFresh := n.Op == ir.Declare && (ir.IsInternal(key) || n.Module.Language.HasExportsObject)
	if a.branches > 0 && !isFresh {
		v = either(v, holder.fields[key])
	}
	holder.set(key, v)
}

// arguments returns the parts of a list, record or call as the items and fields of one value.
func (a *analysis) arguments(nodes []*ir.Node, in *scope) *value {
	all := unknown()
	for _, n := range nodes {
		switch n.Op {
		case ir.Field:
			key, v := a.eval(n.Args[0], in).text(), a.eval(n.Args[1], in)
			if len(v.marks) > 0 && namesCredential(key) {
				v = asPart(v, true)
			}
			a.judgeField(n, key, v)
			all.set(key, v)
		case ir.SpreadFields:
			spread := a.eval(n.Args[0], in)
			all.absorb(spread.marks...)
			for _, key := range spread.keys() {
				all.set(key, spread.fields[key])
			}
		case ir.Spread:
			all.items = append(all.items, flat([]*value{a.eval(n, in)})...)
		default:
			all.items = append(all.items, a.eval(n, in))
		}
	}
	return all
}

func (a *analysis) compose(op ir.Op, parts []*value) *value {
	var whole *value
	switch {
	case op == ir.Divide:
		whole = joined(parts, "/")
	case op == ir.Format:
		whole = filled(parts[0], list(flat(parts[1:])...))
	case op == ir.Add && len(parts[0].items)+len(parts[1].items) > 0:
		return list(flat(slices.DeleteFunc(parts, (*value).isBlank))...)
	default:
		whole = concat(parts...)
	}
	a.charge(whole, len(parts))
	return whole
}

// charge counts the work of making a value's texts from so many parts.
func (a *analysis) charge(made *value, parts int) {
	const bytesPerStep = 1024
	a.steps -= parts * len(made.texts) * len(made.text()) / bytesPerStep
}

// wholeMembers hold all of their object's data.
var wholeMembers = []string{"stdout", "stdin", "text", "content", "data", "body", "output", "buffer", "raw", "parsed"}

func (a *analysis) member(at *site, holder *value, name string) *value {
	const maxBases = 8
	for owner, bases := holder, 0; owner != nil && bases < maxBases; owner, bases = owner.class, bases+1 {
		field := owner.fields[name]
		if field == nil {
			continue
		}
		if field.function == nil || field.function.Binding == ir.Lexical || holder.class == nil {
			return field
		}
		bound := *field
		bound.self = holder
		return &bound
	}
	switch {
	case a.actOf(holder.name) == "environment":
		return a.environmentVariable(at, name)
	case name == "length" || name == "size" || name == "status" || name == "status_code" || name == "returncode":
		return unknown()
	case name == "name" && holder.file != nil:
		return holder.file
	}
	member := unknown()
	if holder.name != "" {
		member = a.library(at, holder.name+"."+name)
	}
	member.address = holder.address
	if slices.Contains(wholeMembers, name) {
		member.texts = holder.texts
		return member.absorb(holder.marks...)
	}
	return member.absorb(picked(holder, name).marks...)
}

func (a *analysis) index(at *site, holder, key *value) *value {
	position, err := strconv.Atoi(key.text())
	switch {
	case err == nil && position >= 0 && position < len(holder.items) && len(key.texts) == 1:
		return holder.items[position]
	case err == nil:
		return holder.element()
	case !isWhole(key.text()) && a.actOf(holder.name) == "environment":
		return carrying(key)
	case !isWhole(key.text()):
		return asPart(either(holder.element(), valuesOf(holder).element()), true)
	}
	var found *value
	for _, name := range key.texts {
		found = either(found, a.member(at, holder, name))
	}
	return found
}

func keysOf(record *value) *value {
	keys := &value{marks: record.marks}
	for _, key := range record.keys() {
		keys.items = append(keys.items, text(key))
	}
	return keys
}

func valuesOf(record *value) *value {
	values := &value{marks: record.marks}
	for _, key := range record.keys() {
		values.items = append(values.items, record.fields[key])
	}
	return values
}
