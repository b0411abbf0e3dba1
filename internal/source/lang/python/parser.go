package python

import (
	"errors"
	"regexp"
	"sync"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/lang"
	"github.com/toolfence/toolfence/internal/source/lang/python/syntax"
)

type parser struct{ syntax syntax.Parser }

func newParser() lang.Parser { return &parser{} }

var disguisingEncoding = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:.*\n)?[ \t\f]*#.*coding[:=][ \t]*(?:u(?:tf)?[-_]?7|unicode|raw|rot|idna|puny|hz|iso.?2022)`)
})

// Lower returns the module for a file's text.
func (p *parser) Lower(path string, text []byte) (*ir.Module, error) {
	if disguisingEncoding().Match(text) {
		return nil, errors.New("it declares an encoding in which Python would read other code than is shown")
	}
	root, err := p.syntax.Parse(string(text))
	if err != nil {
		return nil, err
	}
	l := &lowerer{Builder: ir.NewBuilder(path, Language)}
	return l.Finish(func() *ir.Node { return l.block(root) })
}

type lowerer struct {
	ir.Builder
	// outer holds the names that the current function declared global or nonlocal.
	outer map[string]bool
	// class is set while the statements of a class's body are lowered.
	class *ir.Function
}

func (l *lowerer) at(n *syntax.Node) { l.Line = int(n.Line) }

func (l *lowerer) each(nodes []*syntax.Node) []*ir.Node {
	lowered := make([]*ir.Node, len(nodes))
	for i, n := range nodes {
		lowered[i] = l.lower(n)
	}
	return lowered
}

// optional returns nil for a part that is not there.
func (l *lowerer) optional(n *syntax.Node) *ir.Node {
	if n == nil {
		return nil
	}
	return l.lower(n)
}

func (l *lowerer) block(n *syntax.Node) *ir.Node { return l.Node(ir.Sequence, l.each(n.Children)...) }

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
