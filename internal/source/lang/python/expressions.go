package python

import (
	"strings"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/lang/python/syntax"
)

var plainOps = map[syntax.Kind]ir.Op{
	syntax.True: ir.True, syntax.False: ir.False, syntax.None: ir.Nothing, syntax.Not: ir.Not,
	syntax.List: ir.List, syntax.Dict: ir.Record, syntax.Pair: ir.Field, syntax.Star: ir.Spread, syntax.StarStar: ir.SpreadFields,
}

func (l *lowerer) expression(n *syntax.Node) *ir.Node {
	parts := n.Children
	switch n.Kind {
	case syntax.Name:
		return l.Named(ir.Name, n.Text)
	case syntax.Number:
		return l.Named(ir.Number, n.Text)
	case syntax.String:
		return l.string(n)
	case syntax.Interpolation:
		return l.interpolation(n)
	case syntax.Attribute:
		object := l.lower(parts[0])
		l.at(parts[1])
		return l.Named(ir.Member, parts[1].Text, object)
	case syntax.Subscript:
		return l.subscript(parts[0], parts[1:])
	case syntax.Call:
		return l.call(parts[0], parts[1])
	case syntax.Keyword:
		return l.Node(ir.Field, l.Named(ir.Text, parts[0].Text), l.lower(parts[1]))
	case syntax.Binary:
		return l.binary(n.Op, l.lower(parts[0]), l.lower(parts[1]))
	case syntax.Unary:
		if isInteger := parts[0].Kind == syntax.Number && !strings.Contains(n.Text, "."); isInteger {
			return l.Named(ir.Number, n.Text)
		}
	case syntax.Comparison:
		return l.comparison(n)
	case syntax.Conditional:
		operands := l.each(parts)
		return l.Node(ir.If, operands[1], operands[0], operands[2])
	case syntax.Binding:
		return l.bind(parts[1], l.lower(parts[0]))
	case syntax.Lambda:
		return l.function("", parts[0], func(f *ir.Function) {
			f.Binding = ir.Static
			f.Body = l.Node(ir.Return, l.lower(parts[1]))
		})
	case syntax.Yield:
		return l.Node(ir.Yield, l.lower(parts[0]))
	case syntax.Comprehension:
		if parts[0].Kind == syntax.Pair {
			return l.Node(ir.Call, l.Named(ir.Global, "dict"), l.comprehension(parts[0], parts[1:]))
		}
		return l.comprehension(parts[0], parts[1:])
	}
	node := l.Node(plainOps[n.Kind])
	node.Args = l.each(parts)
	return node
}

func (l *lowerer) subscript(object *syntax.Node, keys []*syntax.Node) *ir.Node {
	switch {
	case len(keys) != 1:
		return l.Node(ir.Index, l.lower(object), l.Node(ir.List, l.each(keys)...))
	case keys[0].Kind == syntax.Slice:
		return l.Named(ir.Slice, keys[0].Text, append([]*ir.Node{l.lower(object)}, l.bounds(keys[0])...)...)
	}
	return l.Node(ir.Index, l.lower(object), l.lower(keys[0]))
}

// bounds returns both bounds of a slice, and nil if it may have a step.
func (l *lowerer) bounds(slice *syntax.Node) []*ir.Node {
	if strings.Count(slice.Text, ":") != 1 || len(slice.Children) == 0 {
		return nil
	}
	given := l.each(slice.Children)
	if strings.HasPrefix(slice.Text, ":") {
		return []*ir.Node{l.Node(ir.Nothing), given[0]}
	}
	return append(given, l.Node(ir.Nothing))[:2]
}

func (l *lowerer) call(function, arguments *syntax.Node) *ir.Node {
	callee := l.lower(function)
	l.at(arguments)
	call := l.Node(ir.Call)
	call.Args = append(make([]*ir.Node, 0, 1+len(arguments.Children)), callee)
	for _, argument := range arguments.Children {
		call.Args = append(call.Args, l.lower(argument))
	}
	return call
}

var binaryOps = map[string]ir.Op{"+": ir.Add, "/": ir.Divide, "%": ir.Format, "|": ir.Union, "and": ir.And, "or": ir.Or}

var setOps = map[string]string{"-": "difference", "&": "intersection", "<=": "issubset"}

func (l *lowerer) binary(operator string, left, right *ir.Node) *ir.Node {
	isSet := left.Op == ir.Call && (left.Args[0].Text == "set" || left.Args[0].Text == "keys")
	if method := setOps[operator]; method != "" && isSet {
		return l.Method(left, method, right)
	}
	node := l.Node(binaryOps[operator], left, right)
	node.Line = left.Line
	return node
}

func (l *lowerer) comparison(n *syntax.Node) *ir.Node {
	operands := l.each(n.Children)
	if len(operands) != 2 {
		return l.Node(ir.Unknown, operands...)
	}
	switch operator := n.Op; operator {
	case "in":
		return l.Node(ir.In, operands...)
	case "not in":
		return l.Node(ir.Not, l.Node(ir.In, operands...))
	case "<=":
		return l.binary(operator, operands[0], operands[1])
	case "is":
		return l.Compare("==", operands[0], operands[1])
	case "is not":
		return l.Compare("!=", operands[0], operands[1])
	default:
		return l.Compare(operator, operands[0], operands[1])
	}
}

// comprehension becomes the filter and map that a script would have.
func (l *lowerer) comprehension(body *syntax.Node, clauses []*syntax.Node) *ir.Node {
	if !l.Enter() {
		return l.Node(ir.Unknown)
	}
	defer l.Leave()
	loop, rest := clauses[0], clauses[1:]
	onElement := func(result func() *ir.Node) *ir.Node {
		return l.Function("", func(f *ir.Function) {
			element := l.Temporary()
			f.Binding = ir.Static
			f.Params = []ir.Param{{Name: element.Text, At: element}}
			f.Body = l.Node(ir.Sequence, l.bind(loop.Children[0], element), l.Node(ir.Return, result()))
		})
	}
	list := l.Node(ir.Call, l.Named(ir.Global, "list"), l.lower(loop.Children[1]))
	for ; len(rest) > 0 && rest[0].Kind == syntax.IfClause; rest = rest[1:] {
		list = l.Method(list, "filter", onElement(func() *ir.Node { return l.lower(rest[0].Children[0]) }))
	}
	if len(rest) > 0 {
		return l.Method(list, "flatMap", onElement(func() *ir.Node { return l.comprehension(body, rest) }))
	}
	return l.Method(list, "map", onElement(func() *ir.Node {
		if body.Kind == syntax.Pair {
			return l.Node(ir.List, l.each(body.Children)...)
		}
		return l.lower(body)
	}))
}
