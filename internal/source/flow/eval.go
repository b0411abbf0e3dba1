package flow

import (
	"strings"

	"github.com/toolfence/toolfence/internal/source/ir"
)

// eval returns all that a node may be. It returns no option only where the way has ended.
func (f *frame) eval(n *ir.Node) value {
	if f.steps--; f.steps < 0 || f.isDead {
		return anything
	}
	switch n.Op {
	case ir.Text:
		return textAt(n.Text, n)
	case ir.Number:
		return value{{kind: number, text: n.Text, at: n, truth: truthOf(strings.Trim(n.Text, "0.") != "")}}
	case ir.True, ir.False:
		return value{booleanOf(n.Op == ir.True)}
	case ir.Nothing:
		return none
	case ir.Pattern:
		return value{{kind: pattern, text: n.Text, truth: yes}}
	case ir.Name:
		return f.lookup(n.Text)
	case ir.Global:
		return f.library(n.Text)
	case ir.Import:
		return f.imported(n)
	case ir.ImportAll:
		f.importAll(n)
	case ir.Member:
		return f.member(f.eval(n.Args[0]), n.Text, n)
	case ir.Index:
		return f.index(f.eval(n.Args[0]), f.eval(n.Args[1]), n)
	case ir.Slice:
		return f.slice(f.eval(n.Args[0]), n)
	case ir.Call, ir.New:
		return f.evalCall(n)
	case ir.List, ir.Record:
		return f.literal(n)
	case ir.Func:
		return f.closure(n)
	case ir.Class:
		return f.defineClass(n)
	case ir.Decorate:
		return f.decorate(n)
	case ir.Typed:
		return f.typed(f.eval(n.Args[0]), n.Args[1])
	case ir.Concat:
		return f.concat(n, f.evalEach(n.Args)...)
	case ir.Add, ir.Divide, ir.Format, ir.Union, ir.Equal, ir.In:
		return f.binary(n, f.eval(n.Args[0]), f.eval(n.Args[1]))
	case ir.Not:
		return f.not(f.eval(n.Args[0]))
	case ir.Declare, ir.Assign:
		v := f.eval(n.Args[1])
		f.assign(n, v.orAnything())
		return v
	case ir.Unknown, ir.Spread, ir.SpreadFields, ir.Field:
		f.evalEach(n.Args)
	default:
		return f.control(n)
	}
	return anything
}

func (f *frame) evalEach(nodes []*ir.Node) []value {
	values := make([]value, len(nodes))
	for i, n := range nodes {
		values[i] = f.eval(n)
	}
	return values
}

func (f *frame) binary(n *ir.Node, left, right value) value {
	switch n.Op {
	case ir.Add:
		if left.has(list) || right.has(list) {
			return f.joinLists(n, left, right)
		} else if left.has(number) && len(left) == 1 || right.has(number) && len(right) == 1 && !left.has(text) {
			return anything
		}
		return f.concat(n, left, right)
	case ir.Divide:
		if right.has(number) {
			return anything
		}
		return f.joinPath(n, []value{left, right}, false)
	case ir.Format:
		return f.percentFormat(n, left, right)
	case ir.Equal:
		return f.equal(left, right)
	case ir.In:
		return f.contains(right, left)
	}
	if left.has(record) || right.has(record) {
		return f.mergeRecords(f.newObject(record, n), left, right)
	} else if left.has(list) {
		return f.joinLists(n, left, right)
	}
	return f.generic("typing.Union", f.newList(n, left, right))
}

func (f *frame) lookup(name string) value {
	for scope := f.scope; scope != nil; scope = scope.outer {
		if v := scope.fields[name]; v != nil {
			return f.settle(v)
		}
		if v := f.inherited(scope, name, 0); v != nil && f.language == ir.Python {
			return v
		}
	}
	if name == ir.This {
		return anything
	}
	return f.library(name)
}

func (f *frame) assign(n *ir.Node, v value) {
	if f.isDead {
		return
	}
	f.acts++
	switch target := n.Args[0]; target.Op {
	case ir.Name:
		owner := f.scope
		for n.Op == ir.Assign && owner.fields[target.Text] == nil && owner.outer != nil {
			owner = owner.outer
		}
		if owner == f.scope {
			f.declare(target.Text, v)
		} else {
			f.store(owner, target.Text, v)
		}
	case ir.Member:
		f.assignField(target.Args[0], textAt(target.Text, target), v)
	case ir.Index:
		f.assignField(target.Args[0], f.eval(target.Args[1]), v)
	}
}

// literal makes a list or a record.
func (f *frame) literal(n *ir.Node) value {
	o := f.collect(n, n.Args)
	if n.Op == ir.Record {
		o.kind = record
		f.consider(o)
	}
	return o.value()
}

// collect evaluates elements, fields and spreads into one object.
func (f *frame) collect(site *ir.Node, parts []*ir.Node) *object {
	o := f.newObject(list, site)
	for _, part := range parts {
		switch part.Op {
		case ir.Field:
			key, v := f.eval(part.Args[0]), f.eval(part.Args[1]).orAnything()
			if key.isOneConstant() {
				o.set(key[0].text, v)
			} else {
				o.addRest(key, v)
			}
		case ir.Spread:
			f.extend(o, f.eval(part.Args[0]))
		case ir.SpreadFields:
			f.mergeRecords(o, f.eval(part.Args[0]))
		default:
			o.push(f.eval(part).orAnything())
		}
	}
	if o.version = 0; f.isSettingUp && (o.fields[callMethod] != nil || o.argument(0).literal() == callMethod) {
		f.registerHandler(textAt(callMethod, site), join(o.fields[callMethod], o.argument(1)).only(function), site)
	}
	return o
}

func (f *frame) closure(n *ir.Node) value {
	o := f.newObject(function, n)
	if o.code, o.outer = n.Func, f.scope; f.scope.kind == class {
		o.owner, o.outer = f.scope, f.scope.outer
	}
	if f.isSettingUp && !f.met[n.Func] {
		f.met[n.Func], f.unvisited = true, append(f.unvisited, o)
	}
	return o.value()
}
