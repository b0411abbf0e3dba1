package syntax

import (
	"errors"
	"fmt"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/toolfence/toolfence/internal/source/ir"
)

// maxClauses bounds the branches, handlers and cases that lead to one statement, each of which is lowered to one more level.
const maxClauses = 5000

// ErrTooManyClauses reports a chain past that limit.
var ErrTooManyClauses = errors.New("it has a chain of more than 5,000 branches")

// Error reports a text that is not Python.
type Error struct{ Line int }

func (e *Error) Error() string { return fmt.Sprintf("it is not valid Python at line %d", e.Line) }

// Parser uses its memory again for each text, so a tree is valid only until the next is parsed. Its zero value is ready.
type Parser struct {
	tokens   []token
	nodes    arena[Node]
	children arena[*Node]
}

// arena hands out slices from blocks that it keeps.
type arena[T any] struct {
	blocks [][]T
	next   int
	free   []T
}

func (a *arena[T]) take(count int) []T {
	const blockSize = 1024
	if count > blockSize/8 {
		return make([]T, count)
	}
	if count > len(a.free) {
		if a.next == len(a.blocks) {
			a.blocks = append(a.blocks, make([]T, blockSize))
		}
		a.free = a.blocks[a.next]
		a.next++
	}
	taken := a.free[:count:count]
	a.free = a.free[count:]
	return taken
}

func (a *arena[T]) reset() { a.next, a.free = 0, nil }

// Parse returns the Block of a text whose lines end in "\n". The error is an *Error, ErrTooManyClauses or ir.ErrTooDeep.
func (memory *Parser) Parse(text string) (root *Node, err error) {
	defer func() {
		switch cause := recover(); cause {
		case nil:
		case ir.ErrTooDeep, ErrTooManyClauses:
			err, _ = cause.(error)
		default:
			invalid, isInvalid := cause.(*Error)
			if !isInvalid {
				panic(cause)
			}
			err = invalid
		}
	}()
	memory.nodes.reset()
	memory.children.reset()
	l := lexer{text: strings.TrimPrefix(text, "\ufeff"), line: 1, tokens: memory.tokens[:0], indents: []int{0}}
	l.run()
	memory.tokens = l.tokens
	p := parser{Parser: memory, source: l.text}
	p.moveTo(0)
	return p.statements(endOfFile), nil
}

// parser is the state of one parse. It panics with the error that ends it.
type parser struct {
	*Parser
	source string
	// at is the position of the next token. Its kind is kept at hand, and its spelling if it is a word or an operator.
	at       int
	kind     tokenKind
	spelling string
	// pending holds the children of the nodes that are being parsed.
	pending        []*Node
	depth, clauses int
}

func (p *parser) moveTo(at int) {
	p.at = min(at, len(p.tokens)-1)
	p.kind, p.spelling = p.tokens[p.at].kind, p.spellingAt(p.at)
}

func (p *parser) spellingAt(at int) string {
	if t := p.tokens[at]; t.kind <= operator {
		return p.source[t.start:t.end]
	}
	return ""
}

// following returns the token after the next, which must not be the last.
func (p *parser) following() (kind tokenKind, spelling string) {
	return p.tokens[p.at+1].kind, p.spellingAt(p.at + 1)
}

func (p *parser) fail() { panic(&Error{Line: int(p.tokens[p.at].line)}) }

// take moves past a token, and returns its text.
func (p *parser) take() string {
	t := p.tokens[p.at]
	p.moveTo(p.at + 1)
	return p.source[t.start:t.end]
}

func (p *parser) accept(spelling string) bool {
	if p.spelling != spelling {
		return false
	}
	p.take()
	return true
}

func (p *parser) expect(spelling string) {
	if !p.accept(spelling) {
		p.fail()
	}
}

func (p *parser) expectKind(kind tokenKind) {
	if p.kind != kind {
		p.fail()
	}
	p.take()
}

// optional parses what follows a token, and returns nil if that token is not next.
func (p *parser) optional(spelling string, parse func(*parser) *Node) *Node {
	if !p.accept(spelling) {
		return nil
	}
	return parse(p)
}

// nested counts one level of nesting around a part.
func (p *parser) nested(parse func(*parser) *Node) *Node {
	if p.depth++; p.depth > ir.MaxDepth {
		panic(ir.ErrTooDeep)
	}
	n := parse(p)
	p.depth--
	return n
}

func (p *parser) countClause() {
	if p.clauses++; p.clauses > maxClauses {
		panic(ErrTooManyClauses)
	}
}

// node returns a node for the tokens from start up to the next.
func (p *parser) node(kind Kind, start int, children ...*Node) *Node {
	first, last := p.tokens[start], p.tokens[max(p.at-1, start)]
	n := &p.nodes.take(1)[0]
	*n = Node{Kind: kind, Line: first.line, Text: p.source[first.start:last.end], Children: p.children.take(len(children))}
	copy(n.Children, children)
	return n
}

func (n *Node) with(op string) *Node {
	n.Op = op
	return n
}

func (p *parser) leaf(kind Kind) *Node {
	start := p.at
	p.take()
	return p.node(kind, start)
}

func (p *parser) name() *Node {
	if p.kind != word {
		p.fail()
	}
	n := p.leaf(Name)
	n.Text = norm.NFKC.String(n.Text)
	return n
}

func (p *parser) mark() int { return len(p.pending) }

func (p *parser) push(n *Node) { p.pending = append(p.pending, n) }

// collect returns a node whose children are those that were pushed since a mark.
func (p *parser) collect(kind Kind, start, mark int) *Node {
	n := p.node(kind, start, p.pending[mark:]...)
	p.pending = p.pending[:mark]
	return n
}

// pushUntil parses parts with commas between them, and then the token that closes them.
func (p *parser) pushUntil(closer string, parse func(*parser) *Node) {
	for p.spelling != closer {
		if n := parse(p); n != nil {
			p.push(n)
		}
		if !p.accept(",") {
			break
		}
	}
	p.expect(closer)
}
