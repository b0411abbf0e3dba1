package interp

import (
	"strings"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/value"
)

// Eval returns all that a node may be. It returns no option only where the path has ended.
func (f *Frame) Eval(n *ir.Node) value.Value {
	f.steps--
	if f.IsExhausted() || f.isDead {
		return value.Anything
	}
	if f.nesting == maxNesting {
		f.abandon(TooDeep)
		return value.Anything
	}
	f.nesting++
	v := f.evalNode(n)
	f.nesting--
	f.steps -= len(v) / optionsPerStep
	if len(v) > maxStrainedObjects && f.steps < f.strainedAt {
		v = f.narrowed(v)
	}
	f.chargeForUpkeep()
	return v
}

func (f *Frame) evalNode(n *ir.Node) value.Value {
	switch n.Op {
	case ir.Text:
		return value.TextAt(n.Text, n)
	case ir.Number:
		isZero := strings.Trim(n.Text, "0.") == ""
		return value.Value{{Kind: value.Number, Text: n.Text, At: n, Truth: value.TruthOf(!isZero)}}
	case ir.True:
		return value.True
	case ir.False:
		return value.False
	case ir.Nothing:
		return value.None
	case ir.Pattern:
		return value.Value{{Kind: value.Pattern, Text: n.Text, Truth: value.Yes}}
	case ir.Name:
		return f.Lookup(n.Text)
	case ir.Global:
		return f.Library(n.Text)
	case ir.Import:
		return f.imported(n)
	case ir.ImportAll:
		f.importAll(n)
	case ir.Member:
		return f.Member(f.Eval(n.Args[0]), n.Text, n)
	case ir.Index:
		return f.index(f.Eval(n.Args[0]), f.Eval(n.Args[1]), n)
	case ir.Slice:
		return f.evalSlice(n)
	case ir.Call, ir.New:
		return f.translated(n, f.evalCall(n))
	case ir.List:
		return f.Collect(n, n.Args).Value()
	case ir.Record:
		return f.record(n)
	case ir.Func:
		return f.closure(n)
	case ir.Class:
		return f.defineClass(n)
	case ir.Decorate:
		return f.decorate(n)
	case ir.Typed:
		return f.typed(f.Eval(n.Args[0]), n.Args[1])
	case ir.Concat:
		return f.concat(n, f.evalEach(n.Args)...)
	case ir.Add, ir.Divide, ir.Format, ir.Union, ir.Equal, ir.In:
		return f.binary(n, f.Eval(n.Args[0]), f.Eval(n.Args[1]))
	case ir.Not:
		return not(f.Eval(n.Args[0]))
	case ir.Declare, ir.Assign:
		v := f.Eval(n.Args[1])
		f.assign(n.Op, n.Args[0], v.OrAnything())
		return v
	case ir.Unknown, ir.Spread, ir.SpreadFields, ir.Field:
		if operands := f.evalEach(n.Args); n.Text == ir.Positions {
			return f.positionsIn(operands[0], n)
		}
	case ir.Yield:
		f.control(n)
		f.noteYielded()
	case ir.If, ir.And, ir.Or, ir.Coalesce:
		f.isSifting = false
		return f.control(n)
	default:
		return f.control(n)
	}
	return value.Anything
}

func (f *Frame) evalEach(nodes []*ir.Node) []value.Value {
	values := make([]value.Value, len(nodes))
	for i, n := range nodes {
		values[i] = f.Eval(n)
	}
	return values
}

func (f *Frame) binary(n *ir.Node, left, right value.Value) value.Value {
	f.chargeForTexts(left)
	f.chargeForTexts(right)
	if answer := f.compared(n, left, right); answer != nil {
		return answer
	}
	switch n.Op {
	case ir.Add:
		return f.add(n, left, right)
	case ir.Divide:
		if right.Has(value.Number) {
			return value.Anything
		}
		return f.joinPath(n, []value.Value{left, right}, false)
	case ir.Format:
		return f.percentFormat(n, left, right)
	case ir.Equal:
		return f.equal(left, right)
	case ir.In:
		return f.contains(right, left)
	default:
		return f.union(n, left, right)
	}
}

func (f *Frame) add(at *ir.Node, left, right value.Value) value.Value {
	switch {
	case left.Has(value.List) || right.Has(value.List):
		return f.joinLists(at, left, right)
	case left.Is(value.Number), right.Is(value.Number) && !left.Has(value.Text):
		return value.Anything
	}
	return f.concat(at, left, right)
}

func (f *Frame) union(at *ir.Node, left, right value.Value) value.Value {
	switch {
	case left.Has(value.Record) || right.Has(value.Record):
		return f.MergeRecords(f.NewRecord(at), left, right)
	case left.Has(value.List):
		return f.joinLists(at, left, right)
	}
	return genericType("typing.Union", f.NewList(at, left, right))
}

func (f *Frame) record(n *ir.Node) value.Value {
	record := f.Collect(n, n.Args)
	record.Kind = value.Record
	f.noteBuilt(record)
	return record.Value()
}

func (f *Frame) noteBuilt(object *value.Object) {
	if f.isSettingUp {
		f.hooks.Observer.Built(f, object)
	}
}

// Collect evaluates elements, fields and spreads into one list.
func (f *Frame) Collect(site *ir.Node, parts []*ir.Node) *value.Object {
	all := f.NewList(site)
	for _, part := range parts {
		switch part.Op {
		case ir.Field:
			if name := part.Args[0]; name.Op == ir.Text {
				all.Set(name.Text, f.Eval(part.Args[1]).OrAnything())
				continue
			}
			key := f.Eval(part.Args[0])
			v := f.Eval(part.Args[1]).OrAnything()
			if key.IsOneConstant() {
				all.Set(key[0].Text, v)
			} else {
				all.AddRest(key, v)
			}
		case ir.Spread:
			f.extend(all, f.Eval(part.Args[0]))
		case ir.SpreadFields:
			f.MergeRecords(all, f.Eval(part.Args[0]))
		default:
			if all.Items == nil {
				all.Items = make([]value.Value, 0, min(len(parts), value.MaxItems))
			}
			all.Push(f.Eval(part).OrAnything())
		}
	}
	all.Version = 0
	if f.isSettingUp {
		f.hooks.Observer.Collected(f, all)
	}
	return all
}

func (f *Frame) closure(n *ir.Node) value.Value {
	closure := f.NewObject(value.Function, n)
	closure.Code = n.Func
	closure.Outer = f.Scope
	if f.Scope.Kind == value.Class {
		closure.Owner = f.Scope
		closure.Outer = f.Scope.Outer
	}
	if f.isSettingUp && f.rounds > 1 {
		f.closures = append(f.closures, closure)
	}
	if f.isSettingUp && !f.defined[n.Func] {
		f.defined[n.Func] = true
		f.unvisited = append(f.unvisited, closure)
	}
	return closure.Value()
}
