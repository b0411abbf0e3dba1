package script

import (
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"github.com/toolfence/toolfence/internal/source/ir"
)

func unquoted(token []byte) string { return strings.Trim(string(token), `"'`) }

func (l *lowerer) imports(s *js.ImportStmt) *ir.Node {
	l.reach(s.Module)
	module := unquoted(s.Module)
	steps := l.Node(ir.Sequence, l.Import(module))
	aliases := s.List
	if s.Default != nil {
		aliases = append(aliases, js.Alias{Name: []byte("default"), Binding: s.Default})
	}
	for _, alias := range aliases {
		if alias.Binding != nil {
			l.taken[string(alias.Binding)] = true
			steps.Args = append(steps.Args, l.Node(ir.Declare, l.Named(ir.Name, string(alias.Binding)), l.imported(module, alias)))
		}
	}
	return steps
}

func original(alias js.Alias) string {
	if alias.Name == nil {
		return unquoted(alias.Binding)
	}
	return unquoted(alias.Name)
}

func (l *lowerer) imported(module string, alias js.Alias) *ir.Node {
	if original(alias) == "*" {
		return l.Import(module)
	}
	return l.Import(module, l.Named(ir.Text, original(alias)))
}

// exports become the assignments that CommonJS would have.
func (l *lowerer) exports(s *js.ExportStmt) *ir.Node {
	exports := l.Named(ir.Name, ir.Exports)
	steps := l.Node(ir.Sequence)
	export := func(name string, value *ir.Node) {
		steps.Args = append(steps.Args, l.Node(ir.Assign, l.Named(ir.Member, name, exports), value))
	}
	if s.Default {
		export("default", l.expression(s.Decl))
	} else if s.Decl != nil {
		declaration := l.expression(s.Decl)
		steps.Args = append(steps.Args, declaration)
		for _, name := range declaredBy(declaration) {
			export(name.Text, name)
		}
	}
	for _, alias := range s.List {
		switch name := unquoted(alias.Binding); {
		case alias.Binding == nil:
		case name == "*":
			steps.Args = append(steps.Args, l.Node(ir.ImportAll, l.Import(unquoted(s.Module))))
		case s.Module != nil:
			export(name, l.imported(unquoted(s.Module), alias))
		default:
			export(name, l.Named(ir.Name, original(alias)))
		}
	}
	return steps
}

func declaredBy(n *ir.Node) (names []*ir.Node) {
	switch {
	case n.Op == ir.Declare && !ir.IsInternal(n.Args[0].Text):
		return n.Args[:1]
	case n.Op == ir.Sequence:
		for _, step := range n.Args {
			names = append(names, declaredBy(step)...)
		}
	}
	return names
}
