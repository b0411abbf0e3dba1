package python

import (
	"strings"

	syntax "github.com/msuozzo/bonsai/bonsai-python"

	"github.com/toolfence/toolfence/internal/source/ir"
)

func (l *lowerer) definition(n *syntax.Node) *ir.Node {
	var decorators []*syntax.Node
	if n.Kind == "decorated_definition" {
		all := parts(n)
		decorators, n = all[:len(all)-1], all[len(all)-1]
	}
	l.at(n)
	name := n.ChildByField("name")
	defined := l.function(l.text(name), n, func(f *ir.Function) {
		body := n.ChildByField("body")
		if n.Kind == "class_definition" {
			l.class = f
		}
		f.Returns = l.optional(n, "return_type")
		f.Body = l.block(body)
		f.Doc = docstring(f.Body)
		f.IsAbstract = l.isAbstract(body)
		if f.IsAbstract {
			f.Body = l.Node(ir.Return, l.Node(ir.Unknown))
		}
	})
	if n.Kind == "class_definition" {
		defined.Op = ir.Class
		defined.Text = l.text(name)
		defined.Args = l.each(parts(n.ChildByField("superclasses")))
	}
	decorated := l.Node(ir.Decorate, defined)
	for _, decorator := range decorators {
		switch written := l.text(first(decorator)); {
		case written == "staticmethod":
			defined.Func.Binding = ir.Static
		case written == "classmethod":
			defined.Func.Binding = ir.OfClass
		case written == "property", strings.HasSuffix(written, "cached_property"):
			defined.Func.IsGetter = true
		case strings.HasSuffix(written, ".setter"):
			return defined // it must not take the getter's name
		default:
			decorated.Args = append(decorated.Args, l.lower(first(decorator)))
		}
	}
	return l.bind(name, decorated)
}

func (l *lowerer) function(name string, n *syntax.Node, body func(*ir.Function)) *ir.Node {
	outer, class := l.outer, l.class
	defer func() { l.outer, l.class = outer, class }()
	l.outer = map[string]bool{}
	l.class = nil
	return l.Function(name, func(f *ir.Function) {
		for _, parameter := range parts(n.ChildByField("parameters")) {
			if !strings.HasSuffix(parameter.Kind, "_separator") {
				f.Params = append(f.Params, l.parameter(parameter))
			}
		}
		body(f)
	})
}

func (l *lowerer) parameter(n *syntax.Node) ir.Param {
	l.at(n)
	p := ir.Param{At: l.Node(ir.Nothing), Default: l.optional(n, "value"), Type: l.optional(n, "type")}
	name := n
	if strings.HasSuffix(n.Kind, "_parameter") {
		name = first(n)
	}
	p.Name = strings.TrimLeft(l.text(name), "* ")
	switch name.Kind {
	case "list_splat_pattern":
		p.Kind = ir.Rest
	case "dictionary_splat_pattern":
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
func (l *lowerer) isAbstract(body *syntax.Node) bool {
	for _, statement := range parts(body) {
		inner := first(statement)
		switch {
		case statement.Kind == "pass_statement":
		case statement.Kind == "raise_statement" && strings.HasPrefix(l.text(inner), "NotImplemented"):
		case statement.Kind == "expression_statement" && (inner.Kind == "ellipsis" || inner.Kind == "string"):
		default:
			return false
		}
	}
	return true
}
