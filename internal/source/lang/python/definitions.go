package python

import (
	"strings"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/lang/python/syntax"
)

func (l *lowerer) definition(n *syntax.Node, decorators []*syntax.Node) *ir.Node {
	l.at(n)
	name, header, returns, body := n.Children[0], n.Children[1], n.Children[2], n.Children[3]
	defined := l.function(name.Text, header, func(f *ir.Function) {
		if n.Kind == syntax.Class {
			l.class = f
		}
		f.Returns = l.optional(returns)
		f.Body = l.block(body)
		f.Doc = docstring(f.Body)
		f.IsAbstract = isAbstract(body)
		if f.IsAbstract {
			f.Body = l.Node(ir.Return, l.Node(ir.Unknown))
		}
	})
	if n.Kind == syntax.Class {
		defined.Op = ir.Class
		defined.Text = name.Text
		if header != nil {
			defined.Args = l.each(header.Children)
		}
	}
	decorated := l.Node(ir.Decorate, defined)
	for _, decorator := range decorators {
		switch written := decorator.Text; {
		case written == "staticmethod":
			defined.Func.Binding = ir.Static
		case written == "classmethod":
			defined.Func.Binding = ir.OfClass
		case written == "property", strings.HasSuffix(written, "cached_property"):
			defined.Func.IsGetter = true
		case strings.HasSuffix(written, ".setter"):
			return defined // it must not take the getter's name
		default:
			decorated.Args = append(decorated.Args, l.lower(decorator))
		}
	}
	return l.bind(name, decorated)
}

func (l *lowerer) function(name string, header *syntax.Node, body func(*ir.Function)) *ir.Node {
	outer, class := l.outer, l.class
	defer func() { l.outer, l.class = outer, class }()
	l.outer = map[string]bool{}
	l.class = nil
	return l.Function(name, func(f *ir.Function) {
		if header.Is(syntax.Parameters) {
			for _, parameter := range header.Children {
				f.Params = append(f.Params, l.parameter(parameter))
			}
		}
		body(f)
	})
}

func (l *lowerer) parameter(n *syntax.Node) ir.Param {
	l.at(n)
	p := ir.Param{Name: n.Children[0].Text, At: l.Node(ir.Nothing), Default: l.optional(n.Children[2]), Type: l.optional(n.Children[1])}
	switch n.Op {
	case "*":
		p.Kind = ir.Rest
	case "**":
		p.Kind = ir.Keywords
	}
	return p
}

func docstring(body *ir.Node) *ir.Node {
	if len(body.Args) == 0 {
		return nil
	}
	if statement := body.Args[0]; statement.Op == ir.Sequence && len(statement.Args) == 1 && statement.Args[0].Op == ir.Text {
		return statement.Args[0]
	}
	return nil
}

// isAbstract reports whether a function's body holds nothing but a docstring and a placeholder.
func isAbstract(body *syntax.Node) bool {
	for _, statement := range body.Children {
		switch parts := statement.Children; {
		case statement.Kind == syntax.Pass:
		case statement.Kind == syntax.Raise && parts[0] != nil && strings.HasPrefix(parts[0].Text, "NotImplemented"):
		case statement.Kind == syntax.Block && (parts[0].Is(syntax.Ellipsis) || parts[0].Is(syntax.String)):
		default:
			return false
		}
	}
	return true
}
