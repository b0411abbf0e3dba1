package python

import (
	"slices"
	"strings"

	syntax "github.com/msuozzo/bonsai/bonsai-python"

	"github.com/toolfence/toolfence/internal/source/ir"
)

var plainOps = map[string]ir.Op{
	"true": ir.True, "false": ir.False, "none": ir.Nothing, "not_operator": ir.Not, "union_type": ir.Union,
	"list": ir.List, "tuple": ir.List, "set": ir.List, "expression_list": ir.List, "pattern_list": ir.List, "dictionary": ir.Record,
	"pair": ir.Field, "list_splat": ir.Spread, "dictionary_splat": ir.SpreadFields,
}

func (l *lowerer) expression(n *syntax.Node) *ir.Node {
	switch n.Kind {
	case "identifier":
		return l.Named(ir.Name, l.text(n))
	case "integer", "float":
		return l.Named(ir.Number, l.text(n))
	case "string", "concatenated_string":
		return l.string(n)
	case "parenthesized_expression", "await", "type", "parenthesized_list_splat":
		return l.lower(first(n))
	case "attribute", "dotted_name", "member_type":
		steps := parts(n)
		node := l.lower(steps[0])
		for _, step := range steps[1:] {
			l.at(step)
			node = l.Named(ir.Member, l.text(step), node)
		}
		return node
	case "subscript":
		return l.subscript(first(n), parts(n)[1:])
	case "generic_type":
		return l.subscript(first(n), parts(parts(n)[1]))
	case "call":
		return l.call(n)
	case "keyword_argument":
		return l.Node(ir.Field, l.Named(ir.Text, l.text(n.ChildByField("name"))), l.field(n, "value"))
	case "binary_operator", "boolean_operator":
		return l.binary(l.text(n.ChildByField("operator")), l.field(n, "left"), l.field(n, "right"))
	case "unary_operator":
		if first(n).Kind == "integer" {
			return l.Named(ir.Number, l.text(n))
		}
	case "comparison_operator":
		return l.comparison(n)
	case "conditional_expression":
		operands := l.each(parts(n))
		return l.Node(ir.If, operands[1], operands[0], operands[2])
	case "named_expression":
		return l.bind(n.ChildByField("name"), l.field(n, "value"))
	case "as_pattern":
		return l.bind(n.ChildByField("alias"), l.lower(first(n)))
	case "lambda":
		return l.function("", n, func(f *ir.Function) {
			f.Binding = ir.Static
			f.Body = l.Node(ir.Return, l.field(n, "body"))
		})
	case "yield":
		return l.Node(ir.Yield, l.lower(first(n)))
	case "list_comprehension", "set_comprehension", "generator_expression":
		return l.comprehension(first(n), parts(n)[1:])
	case "dictionary_comprehension":
		return l.Node(ir.Call, l.Named(ir.Global, "dict"), l.comprehension(first(n), parts(n)[1:]))
	}
	node := l.Node(plainOps[n.Kind])
	node.Args = l.each(parts(n))
	return node
}

func (l *lowerer) subscript(object *syntax.Node, keys []*syntax.Node) *ir.Node {
	switch {
	case len(keys) != 1:
		return l.Node(ir.Index, l.lower(object), l.Node(ir.List, l.each(keys)...))
	case keys[0].Kind == "slice":
		return l.Named(ir.Slice, l.text(keys[0]), l.lower(object))
	}
	return l.Node(ir.Index, l.lower(object), l.lower(keys[0]))
}

func (l *lowerer) call(n *syntax.Node) *ir.Node {
	callee, arguments := l.field(n, "function"), n.ChildByField("arguments")
	l.at(arguments)
	call := l.Node(ir.Call, callee)
	if arguments.Kind == "generator_expression" {
		call.Args = append(call.Args, l.lower(arguments))
	} else {
		call.Args = append(call.Args, l.each(parts(arguments))...)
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
	operands := l.each(parts(n))
	if len(operands) != 2 {
		return l.Node(ir.Unknown, operands...)
	}
	switch operator := strings.Join(strings.Fields(l.text(n.ChildByField("operators"))), " "); operator {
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
			f.Body = l.Node(ir.Sequence, l.bind(loop.ChildByField("left"), element), l.Node(ir.Return, result()))
		})
	}
	list := l.Node(ir.Call, l.Named(ir.Global, "list"), l.field(loop, "right"))
	for ; len(rest) > 0 && rest[0].Kind == "if_clause"; rest = rest[1:] {
		list = l.Method(list, "filter", onElement(func() *ir.Node { return l.lower(first(rest[0])) }))
	}
	if slices.ContainsFunc(rest, func(clause *syntax.Node) bool { return clause.Kind == "for_in_clause" }) {
		return l.Method(list, "flatMap", onElement(func() *ir.Node { return l.comprehension(body, rest) }))
	}
	return l.Method(list, "map", onElement(func() *ir.Node {
		if body.Kind == "pair" {
			return l.Node(ir.List, l.each(parts(body))...)
		}
		return l.lower(body)
	}))
}
