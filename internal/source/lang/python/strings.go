package python

import (
	"strings"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/lang/python/syntax"
)

// string lowers a literal, an f-string, or several that stand side by side.
func (l *lowerer) string(n *syntax.Node) *ir.Node {
	whole := l.Node(ir.Concat)
	var text strings.Builder
	flush := func() {
		l.at(n)
		whole.Args = append(whole.Args, l.Named(ir.Text, text.String()))
		text.Reset()
	}
	for _, piece := range n.Children {
		if piece.Kind == syntax.Interpolation {
			flush()
			whole.Args = append(whole.Args, l.interpolation(piece))
			continue
		}
		content, prefix := piece.Text, piece.Op
		if strings.ContainsAny(prefix, "fFtT") {
			content = strings.ReplaceAll(strings.ReplaceAll(content, "{{", "{"), "}}", "}")
		}
		if !strings.ContainsAny(prefix, "rR") {
			content = escapes.Unescape(content)
		}
		text.WriteString(content)
	}
	flush()
	if len(whole.Args) == 1 {
		return whole.Args[0]
	}
	return whole
}

func (l *lowerer) interpolation(n *syntax.Node) *ir.Node {
	value := l.lower(n.Children[0])
	if inFormat := n.Children[1:]; len(inFormat) > 0 {
		value = l.Node(ir.Sequence, append(l.each(inFormat), value)...)
	}
	conversion, format, _ := strings.Cut(n.Op, ":")
	if strings.HasSuffix(format, "d") || strings.HasSuffix(format, "f") {
		return l.Node(ir.Unknown, value)
	}
	if strings.TrimSpace(conversion) == "!r" {
		return l.Node(ir.Call, l.Named(ir.Global, "repr"), value)
	}
	return value
}
