package python

import (
	"errors"
	"fmt"
	"regexp"
	"sync"

	syntax "github.com/msuozzo/bonsai/bonsai-python"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/lang"
)

// parser keeps its syntax parser, which is costly to make.
type parser struct{ syntax *syntax.Parser }

func newParser() lang.Parser { return &parser{syntax: syntax.NewParser()} }

var disguisingEncoding = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:.*\n)?[ \t\f]*#.*coding[:=][ \t]*(?:u(?:tf)?[-_]?7|unicode|raw|rot|idna|puny|hz|iso.?2022)`)
})

// Lower returns the module for a file's text.
func (p *parser) Lower(path string, text []byte) (*ir.Module, error) {
	if lang.HasDeepBrackets(text) {
		return nil, ir.ErrTooDeep
	}
	if disguisingEncoding().Match(text) {
		return nil, errors.New("it declares an encoding in which Python would read other code than is shown")
	}
	root, err := p.syntax.Parse(text)
	if err != nil {
		return nil, err
	}
	if root.HasError() {
		return nil, fmt.Errorf("it is not valid Python at line %d", firstError(root).StartPoint.Row+1)
	}
	l := &lowerer{Builder: ir.NewBuilder(path, Language), source: text}
	return l.Finish(func() *ir.Node { return l.block(root) })
}

func firstError(n *syntax.Node) *syntax.Node {
	for _, child := range n.Children {
		if child.HasError() {
			return firstError(child)
		}
	}
	return n
}

type lowerer struct {
	ir.Builder
	source []byte
	// outer holds the names that the current function declared global or nonlocal.
	outer map[string]bool
	// class is set while the statements of a class's body are lowered.
	class *ir.Function
}

func (l *lowerer) text(n *syntax.Node) string {
	if n == nil {
		return ""
	}
	return string(n.Text(l.source))
}

func (l *lowerer) at(n *syntax.Node) { l.Line = int(n.StartPoint.Row) + 1 }

// parts returns the children that are neither punctuation nor comments.
func parts(n *syntax.Node) (named []*syntax.Node) {
	if n == nil {
		return nil
	}
	for _, child := range n.Children {
		if child.Named && child.Kind != "comment" && child.Kind != "line_continuation" {
			named = append(named, child)
		}
	}
	return named
}

func first(n *syntax.Node) *syntax.Node {
	if named := parts(n); len(named) > 0 {
		return named[0]
	}
	return nil
}

func (l *lowerer) each(nodes []*syntax.Node) []*ir.Node {
	lowered := make([]*ir.Node, len(nodes))
	for i, n := range nodes {
		lowered[i] = l.lower(n)
	}
	return lowered
}

func (l *lowerer) field(n *syntax.Node, name string) *ir.Node { return l.lower(n.ChildByField(name)) }

// optional returns nil for a field that is not there.
func (l *lowerer) optional(n *syntax.Node, name string) *ir.Node {
	if n.ChildByField(name) == nil {
		return nil
	}
	return l.field(n, name)
}

func (l *lowerer) block(n *syntax.Node) *ir.Node { return l.Node(ir.Sequence, l.each(parts(n))...) }

func (l *lowerer) lower(n *syntax.Node) *ir.Node {
	if n == nil || !l.Enter() {
		return l.Node(ir.Nothing)
	}
	defer l.Leave()
	l.at(n)
	if statement := l.statement(n); statement != nil {
		return statement
	}
	return l.expression(n)
}
