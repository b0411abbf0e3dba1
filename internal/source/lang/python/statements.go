package python

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/lang/python/syntax"
)

// statement returns nil for an expression.
func (l *lowerer) statement(n *syntax.Node) *ir.Node {
	parts := n.Children
	switch n.Kind {
	case syntax.Block:
		block := l.block(n)
		if len(block.Args) == 2 && suppresses(block.Args[0]) {
			return l.Node(ir.Try, block, l.Node(ir.Nothing), l.Node(ir.Nothing))
		}
		return block
	case syntax.Assign:
		return l.assignment(n)
	case syntax.AugAssign:
		return l.bind(parts[0], l.binary(n.Op, l.lower(parts[0]), l.lower(parts[1])))
	case syntax.If:
		return l.branches(parts)
	case syntax.For:
		element := l.Temporary()
		collection := l.lower(parts[1])
		body := l.Node(ir.Sequence, l.bind(parts[0], element), l.lower(parts[2]))
		return l.withElse(l.Named(ir.Loop, element.Text, collection, body), parts[3])
	case syntax.While:
		return l.withElse(l.While(l.lower(parts[0]), l.lower(parts[1])), parts[2])
	case syntax.Try:
		return l.try(parts[0], parts[1], parts[2], parts[3:])
	case syntax.Match:
		return l.match(parts[0], parts[1:])
	case syntax.Return:
		return l.Node(ir.Return, l.lower(parts[0]))
	case syntax.Raise:
		return l.Node(ir.Throw, l.lower(parts[0]))
	case syntax.Assert:
		return l.Node(ir.If, l.lower(parts[0]), l.Node(ir.Nothing), l.Node(ir.Throw, l.Node(ir.Nothing)))
	case syntax.Break:
		return l.Node(ir.Break)
	case syntax.Continue:
		return l.Node(ir.Continue)
	case syntax.Global:
		for _, name := range parts {
			if l.outer != nil {
				l.outer[name.Text] = true
			}
		}
		return l.Node(ir.Nothing)
	case syntax.Import:
		return l.imports(n)
	case syntax.Function, syntax.Class:
		return l.definition(n, nil)
	case syntax.Decorated:
		return l.definition(parts[len(parts)-1], parts[:len(parts)-1])
	}
	return nil
}

// suppresses reports whether the items of a with statement begin with contextlib.suppress.
func suppresses(items *ir.Node) bool {
	if items.Op != ir.Sequence || len(items.Args) == 0 || items.Args[0].Op != ir.Sequence || len(items.Args[0].Args) != 1 {
		return false
	}
	item := items.Args[0].Args[0]
	return item.Op == ir.Call && item.Args[0].Text == "suppress"
}

// withElse adds a loop's else clause, which may or may not run.
func (l *lowerer) withElse(loop *ir.Node, otherwise *syntax.Node) *ir.Node {
	clause := l.lower(otherwise)
	return l.Node(ir.Sequence, loop, l.Node(ir.If, l.Node(ir.Unknown), clause, l.Node(ir.Nothing)))
}

func (l *lowerer) assignment(n *syntax.Node) *ir.Node {
	target := n.Children[0]
	value := l.optional(n.Children[1])
	annotation := l.optional(n.Children[2])
	if annotation == nil {
		return l.bind(target, value)
	}
	if l.class != nil {
		l.at(n)
		l.class.Params = append(l.class.Params, ir.Param{Name: target.Text, At: l.Node(ir.Nothing), Default: value, Type: annotation})
	}
	if value == nil {
		value = l.Node(ir.Unknown)
	}
	return l.bind(target, l.Node(ir.Typed, value, annotation))
}

func (l *lowerer) bind(target *syntax.Node, value *ir.Node) *ir.Node {
	if target == nil || !l.Enter() {
		return value
	}
	defer l.Leave()
	switch target.Kind {
	case syntax.Star:
		return l.bind(target.Children[0], value)
	case syntax.List:
		whole := l.Temporary()
		steps := []*ir.Node{l.Node(ir.Declare, whole, value)}
		for i, part := range target.Children {
			element := l.Element(whole, i)
			if part.Kind == syntax.Star {
				element = l.Node(ir.Slice, whole)
			}
			steps = append(steps, l.bind(part, element))
		}
		return l.Node(ir.Sequence, append(steps, whole)...)
	}
	if target.Kind == syntax.Name && l.outer[target.Text] {
		return l.Node(ir.Assign, l.lower(target), value)
	}
	return l.Node(ir.Declare, l.lower(target), value)
}

// branches lowers an if, and the clauses after it.
func (l *lowerer) branches(parts []*syntax.Node) (first *ir.Node) {
	next := &first
	for ; len(parts) > 1; parts = parts[2:] {
		*next = l.Node(ir.If, l.lower(parts[0]), l.lower(parts[1]), nil)
		next = &(*next).Args[2]
	}
	*next = l.lower(parts[0])
	return first
}

func (l *lowerer) try(tried, otherwise, finally *syntax.Node, handlers []*syntax.Node) *ir.Node {
	body := l.lower(tried)
	handler := l.Node(ir.Throw, l.Node(ir.Nothing))
	for _, clause := range handlers {
		caught := l.block(clause)
		if len(handlers) == 1 && otherwise == nil && catchesOwn(body, caught) {
			return l.Named(ir.Try, ir.CatchesOwn, body, caught, l.lower(finally))
		}
		handler = l.Node(ir.If, l.Node(ir.Unknown), caught, handler)
	}
	if otherwise != nil {
		body = l.Node(ir.Sequence, body, l.lower(otherwise))
	}
	return l.Node(ir.Try, body, handler, l.lower(finally))
}

// catchesOwn reports whether an except clause takes everything, or the class that the body raises.
func catchesOwn(body, clause *ir.Node) bool {
	if len(clause.Args) < 2 {
		return true
	}
	class := clause.Args[0]
	if class.Op == ir.Declare {
		class = class.Args[1]
	}
	return class.Op == ir.Name && (class.Text == "Exception" || raises(body, class.Text, maxRaiseDepth))
}

const maxRaiseDepth = 6

func raises(n *ir.Node, class string, depth int) bool {
	if n == nil || depth == 0 {
		return false
	}
	if n.Op == ir.Throw {
		return n.Args[0].Op == ir.Call && n.Args[0].Args[0].Text == class
	}
	return slices.ContainsFunc(n.Args, func(part *ir.Node) bool { return raises(part, class, depth-1) })
}

func (l *lowerer) match(matched *syntax.Node, cases []*syntax.Node) *ir.Node {
	subject := l.Temporary()
	chain := l.Node(ir.Nothing)
	for _, clause := range slices.Backward(cases) {
		test := l.matches(subject, clause.Children[0])
		if guard := clause.Children[1]; guard != nil {
			test = l.Node(ir.And, test, l.lower(guard))
		}
		chain = l.Node(ir.If, test, l.lower(clause.Children[2]), chain)
	}
	return l.Node(ir.Sequence, l.Node(ir.Declare, subject, l.lower(matched)), chain)
}

// matches returns the test for a case's pattern. What a nested pattern captures stands for the whole subject.
func (l *lowerer) matches(subject *ir.Node, pattern *syntax.Node) *ir.Node {
	if pattern.Kind == syntax.Wildcard || !l.Enter() {
		return l.Node(ir.True)
	}
	defer l.Leave()
	switch pattern.Kind {
	case syntax.Name:
		return l.Node(ir.Sequence, l.bind(pattern, subject), l.Node(ir.True))
	case syntax.Binding:
		return l.Node(ir.Sequence, l.bind(pattern.Children[1], subject), l.matches(subject, pattern.Children[0]))
	case syntax.OrPattern:
		test := l.Node(ir.False)
		for _, choice := range pattern.Children {
			test = l.Node(ir.Or, test, l.matches(subject, choice))
		}
		return test
	case syntax.GroupPattern:
		test := l.Node(ir.Unknown)
		for _, part := range pattern.Children {
			test.Args = append(test.Args, l.matches(subject, part))
		}
		return test
	}
	return l.Node(ir.Equal, subject, l.lower(pattern))
}

func (l *lowerer) imports(n *syntax.Node) *ir.Node {
	from := n.Op
	steps := l.Node(ir.Sequence)
	for _, item := range n.Children {
		name, alias := item.Op, item.Children[0]
		declare := func(plain string, value *ir.Node) {
			if alias != nil {
				plain = alias.Text
			}
			steps.Args = append(steps.Args, l.Node(ir.Declare, l.Named(ir.Name, plain), value))
		}
		switch top, _, _ := strings.Cut(name, "."); {
		case from == "__future__":
		case name == "*":
			steps.Args = append(steps.Args, l.Node(ir.ImportAll, l.Import(from)))
		case from != "":
			l.Import(strings.TrimSuffix(from, ".") + "." + name) // the name may be a module of its own
			declare(name, l.Import(from, l.Named(ir.Text, name)))
		case alias != nil:
			declare(name, l.Import(name))
		default:
			steps.Args = append(steps.Args, l.Import(name))
			declare(top, l.Import(top))
		}
	}
	return steps
}
