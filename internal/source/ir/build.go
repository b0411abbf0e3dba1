package ir

import (
	"errors"
	"strconv"
)

// MaxDepth is the deepest nesting that is lowered. A long chain of else-if, or of +, counts as nesting.
const MaxDepth = 1000

// ErrTooDeep reports code that is nested past MaxDepth.
var ErrTooDeep = errors.New("it is nested more than 1,000 levels deep")

// Builder makes the nodes of one module.
type Builder struct {
	Module *Module
	// Line is given to each new node.
	Line int
	// err is set once the code has proved too deep.
	err                error
	temporaries, depth int
}

// NewBuilder returns a builder of an empty module.
func NewBuilder(path string, language *Language) Builder {
	return Builder{Module: &Module{Path: path, Language: language}, Line: 1}
}

// Finish makes the module's body, and returns the module.
func (b *Builder) Finish(body func() *Node) (*Module, error) {
	b.Module.Body = b.Function("", func(f *Function) { f.Body = body() }).Func
	return b.Module, b.err
}

// EmptyModule returns a module without statements.
func EmptyModule(path string, language *Language) *Module {
	b := NewBuilder(path, language)
	module, _ := b.Finish(func() *Node { return b.Node(Sequence) }) // it is not deep
	return module
}

// Enter counts one level of nesting, and reports whether it is allowed. If so, Leave must follow.
func (b *Builder) Enter() bool {
	if b.depth == MaxDepth {
		b.err = ErrTooDeep
		return false
	}
	b.depth++
	return true
}

// Leave ends a level of nesting.
func (b *Builder) Leave() { b.depth-- }

// Node returns a node without text.
func (b *Builder) Node(op Op, args ...*Node) *Node { return b.Named(op, "", args...) }

// Named returns a node with text.
func (b *Builder) Named(op Op, text string, args ...*Node) *Node {
	b.Module.Size++
	return &Node{Op: op, Line: int32(b.Line), Text: text, Args: args, Module: b.Module}
}

// Temporary returns a name that no program can use.
func (b *Builder) Temporary() *Node {
	b.temporaries++
	return b.Named(Name, internalPrefix+strconv.Itoa(b.temporaries))
}

// Import returns a module, or one name in it.
func (b *Builder) Import(module string, name ...*Node) *Node {
	b.Module.Imports = append(b.Module.Imports, module)
	return b.Named(Import, module, name...)
}

// Element returns the element of a list at a fixed place.
func (b *Builder) Element(list *Node, at int) *Node {
	return b.Node(Index, list, b.Named(Number, strconv.Itoa(at)))
}

// Method returns a call of a method.
func (b *Builder) Method(receiver *Node, name string, args ...*Node) *Node {
	return b.Node(Call, append([]*Node{b.Named(Member, name, receiver)}, args...)...)
}

// Function returns a function that fill completes.
func (b *Builder) Function(name string, fill func(*Function)) *Node {
	node, before := b.Node(Func), b.Module.Size
	node.Func = &Function{Name: name, At: node}
	fill(node.Func)
	node.Func.Size = b.Module.Size - before + 1
	return node
}

// While returns a loop that runs while a condition holds.
func (b *Builder) While(condition, body *Node) *Node {
	return b.Named(Loop, b.Temporary().Text, b.Node(Unknown), b.Node(If, condition, body, b.Node(Break)))
}
