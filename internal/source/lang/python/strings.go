package python

import (
	"strings"

	syntax "github.com/msuozzo/bonsai/bonsai-python"

	"github.com/toolfence/toolfence/internal/source/ir"
)

// string lowers a literal, an f-string, or several that stand side by side.
func (l *lowerer) string(n *syntax.Node) *ir.Node {
	whole := l.Node(ir.Concat)
	literals := []*syntax.Node{n}
	if n.Kind == "concatenated_string" {
		literals = parts(n)
	}
	var text strings.Builder
	flush := func() {
		l.at(n)
		whole.Args = append(whole.Args, l.Named(ir.Text, text.String()))
		text.Reset()
	}
	for _, literal := range literals {
		prefix := strings.ToLower(l.text(first(literal)))
		for _, piece := range parts(literal) {
			switch piece.Kind {
			case "string_content":
				content := l.text(piece)
				if strings.ContainsAny(prefix, "ft") {
					content = strings.ReplaceAll(strings.ReplaceAll(content, "{{", "{"), "}}", "}")
				}
				if !strings.Contains(prefix, "r") {
					content = escapes.Unescape(content)
				}
				text.WriteString(content)
			case "interpolation":
				flush()
				whole.Args = append(whole.Args, l.interpolation(piece))
			}
		}
	}
	flush()
	if len(whole.Args) == 1 {
		return whole.Args[0]
	}
	return whole
}

func (l *lowerer) interpolation(n *syntax.Node) *ir.Node {
	value := l.field(n, "expression")
	if format := l.text(n.ChildByField("format_specifier")); strings.HasSuffix(format, "d") || strings.HasSuffix(format, "f") {
		return l.Node(ir.Unknown, value)
	}
	if l.text(n.ChildByField("type_conversion")) == "!r" {
		return l.Node(ir.Call, l.Named(ir.Global, "repr"), value)
	}
	return value
}
