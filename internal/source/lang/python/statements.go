package python

import (
	"slices"
	"strings"

	syntax "github.com/msuozzo/bonsai/bonsai-python"

	"github.com/toolfence/toolfence/internal/source/ir"
)

// statement returns nil for an expression.
func (l *lowerer) statement(n *syntax.Node) *ir.Node {
	switch n.Kind {
	case "block", "else_clause", "finally_clause", "expression_statement", "with_statement", "with_clause", "with_item":
		return l.block(n)
	case "assignment":
		return l.assignment(n)
	case "augmented_assignment":
		target := n.ChildByField("left")
		operator := strings.TrimSuffix(l.text(n.ChildByField("operator")), "=")
		return l.bind(target, l.binary(operator, l.lower(target), l.field(n, "right")))
	case "if_statement":
		return l.branches(n, parts(n)[2:])
	case "for_statement":
		element := l.Temporary()
		collection := l.field(n, "right")
		body := l.Node(ir.Sequence, l.bind(n.ChildByField("left"), element), l.field(n, "body"))
		return l.withElse(l.Named(ir.Loop, element.Text, collection, body), n)
	case "while_statement":
		return l.withElse(l.While(l.field(n, "condition"), l.field(n, "body")), n)
	case "try_statement":
		return l.try(n)
	case "match_statement":
		return l.match(n)
	case "return_statement":
		return l.Node(ir.Return, l.lower(first(n)))
	case "raise_statement":
		return l.Node(ir.Throw, l.lower(first(n)))
	case "assert_statement":
		return l.Node(ir.If, l.lower(first(n)), l.Node(ir.Nothing), l.Node(ir.Throw, l.Node(ir.Nothing)))
	case "break_statement":
		return l.Node(ir.Break)
	case "continue_statement":
		return l.Node(ir.Continue)
	case "global_statement", "nonlocal_statement":
		for _, name := range parts(n) {
			if l.outer != nil {
				l.outer[l.text(name)] = true
			}
		}
		return l.Node(ir.Nothing)
	case "import_statement", "import_from_statement":
		return l.imports(n)
	case "function_definition", "class_definition", "decorated_definition":
		return l.definition(n)
	case "type_alias_statement":
		return l.bind(first(first(n)), l.lower(parts(n)[1]))
	}
	return nil
}

// withElse adds a loop's else clause, which may or may not run.
func (l *lowerer) withElse(loop *ir.Node, n *syntax.Node) *ir.Node {
	clause := l.field(n, "alternative")
	return l.Node(ir.Sequence, loop, l.Node(ir.If, l.Node(ir.Unknown), clause, l.Node(ir.Nothing)))
}

func (l *lowerer) assignment(n *syntax.Node) *ir.Node {
	target := n.ChildByField("left")
	value := l.optional(n, "right")
	annotation := l.optional(n, "type")
	if annotation == nil {
		return l.bind(target, value)
	}
	if l.class != nil {
		l.at(n)
		l.class.Params = append(l.class.Params, ir.Param{Name: l.text(target), At: l.Node(ir.Nothing), Default: value, Type: annotation})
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
	case "as_pattern_target", "list_splat_pattern", "list_splat", "parenthesized_expression":
		return l.bind(first(target), value)
	case "pattern_list", "tuple_pattern", "list_pattern", "tuple", "list":
		whole := l.Temporary()
		steps := []*ir.Node{l.Node(ir.Declare, whole, value)}
		for i, part := range parts(target) {
			element := l.Element(whole, i)
			if strings.HasPrefix(part.Kind, "list_splat") {
				element = l.Node(ir.Slice, whole)
			}
			steps = append(steps, l.bind(part, element))
		}
		return l.Node(ir.Sequence, append(steps, whole)...)
	}
	if target.Kind == "identifier" && l.outer[l.text(target)] {
		return l.Node(ir.Assign, l.lower(target), value)
	}
	return l.Node(ir.Declare, l.lower(target), value)
}

// branches lowers an if or elif, and the clauses after it.
func (l *lowerer) branches(n *syntax.Node, rest []*syntax.Node) *ir.Node {
	node := l.Node(ir.If, l.field(n, "condition"), l.field(n, "consequence"), l.Node(ir.Nothing))
	for last := node; len(rest) > 0; rest = rest[1:] {
		if clause := rest[0]; clause.Kind == "elif_clause" {
			last.Args[2] = l.Node(ir.If, l.field(clause, "condition"), l.field(clause, "consequence"), l.Node(ir.Nothing))
			last = last.Args[2]
		} else {
			last.Args[2] = l.lower(clause)
		}
	}
	return node
}

func (l *lowerer) try(n *syntax.Node) *ir.Node {
	body := l.field(n, "body")
	handler := l.Node(ir.Throw, l.Node(ir.Nothing))
	final := l.Node(ir.Nothing)
	for _, clause := range parts(n)[1:] {
		switch clause.Kind {
		case "else_clause":
			body = l.Node(ir.Sequence, body, l.lower(clause))
		case "finally_clause":
			final = l.lower(clause)
		default:
			handler = l.Node(ir.If, l.Node(ir.Unknown), l.block(clause), handler)
		}
	}
	return l.Node(ir.Try, body, handler, final)
}

func (l *lowerer) match(n *syntax.Node) *ir.Node {
	subject := l.Temporary()
	chain := l.Node(ir.Nothing)
	for _, clause := range slices.Backward(parts(n.ChildByField("body"))) {
		test := l.matches(subject, first(clause))
		if guard := clause.ChildByField("guard"); guard != nil {
			test = l.Node(ir.And, test, l.lower(first(guard)))
		}
		chain = l.Node(ir.If, test, l.field(clause, "consequence"), chain)
	}
	return l.Node(ir.Sequence, l.Node(ir.Declare, subject, l.field(n, "subject")), chain)
}

// matches returns the test for a case's pattern. What a nested pattern captures stands for the whole subject.
func (l *lowerer) matches(subject *ir.Node, pattern *syntax.Node) *ir.Node {
	if pattern == nil || !l.Enter() {
		return l.Node(ir.True)
	}
	defer l.Leave()
	inner := parts(pattern)
	switch pattern.Kind {
	case "case_pattern":
		return l.matches(subject, first(pattern))
	case "string", "concatenated_string", "integer", "none", "true", "false":
		return l.Node(ir.Equal, subject, l.lower(pattern))
	case "dotted_name":
		if len(inner) > 1 {
			return l.Node(ir.Equal, subject, l.lower(pattern))
		}
		return l.Node(ir.Sequence, l.bind(inner[0], subject), l.Node(ir.True))
	case "union_pattern":
		test := l.Node(ir.False)
		for _, choice := range inner {
			test = l.Node(ir.Or, test, l.matches(subject, choice))
		}
		return test
	case "class_pattern":
		inner = inner[1:]
	}
	test := l.Node(ir.Unknown)
	for _, part := range inner {
		test.Args = append(test.Args, l.matches(subject, part))
	}
	return test
}

func (l *lowerer) imports(n *syntax.Node) *ir.Node {
	from := l.text(n.ChildByField("module_name"))
	steps := l.Node(ir.Sequence)
	for _, item := range parts(n) {
		name, alias := l.text(item), ""
		if item.Kind == "aliased_import" {
			name, alias = l.text(item.ChildByField("name")), l.text(item.ChildByField("alias"))
		}
		declare := func(plain string, value *ir.Node) {
			if alias != "" {
				plain = alias
			}
			steps.Args = append(steps.Args, l.Node(ir.Declare, l.Named(ir.Name, plain), value))
		}
		switch top, _, _ := strings.Cut(name, "."); {
		case item.Field == "module_name":
		case item.Kind == "wildcard_import":
			steps.Args = append(steps.Args, l.Node(ir.ImportAll, l.Import(from)))
		case from != "":
			l.Import(strings.TrimSuffix(from, ".") + "." + name) // the name may be a module of its own
			declare(name, l.Import(from, l.Named(ir.Text, name)))
		case alias != "":
			declare(name, l.Import(name))
		default:
			steps.Args = append(steps.Args, l.Import(name))
			declare(top, l.Import(top))
		}
	}
	return steps
}
