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
	// Err is set once the code has proved too deep.
	Err                error
	temporaries, depth int
}

// Enter counts one level of nesting, and reports whether it is allowed. If so, Leave must follow.
func (b *Builder) Enter() bool {
	if b.depth == MaxDepth {
		b.Err = ErrTooDeep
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
	return b.Named(Name, "%"+strconv.Itoa(b.temporaries))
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

// Compare lowers ==, !=, <, <=, > and >=. The many ways to ask "is it there" or "is it empty" become one each.
func (b *Builder) Compare(operator string, left, right *Node) *Node {
	if left.Op == Number && right.Op != Number {
		left, right = right, left
		operator = map[string]string{"==": "==", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}[operator]
	}
	holdsIf := func(test *Node, yes bool) *Node {
		if yes {
			return b.Node(Not, b.Node(Not, test))
		}
		return b.Node(Not, test)
	}
	asked := operator + right.Text
	if right.Op == Number && isSearch(left) {
		switch holder, sought := left.Args[0].Args[0], left.Args[1]; asked {
		case "!=-1", ">-1", ">=0", "==-1", "<0":
			return holdsIf(b.Node(In, sought, holder), asked != "==-1" && asked != "<0")
		case "==0", "!=0":
			return holdsIf(b.Method(holder, "startsWith", sought), asked == "==0")
		}
	}
	if right.Op == Number && isLength(left) {
		switch asked {
		case ">0", "!=0", ">=1", "==0", "<1":
			return holdsIf(left.Args[len(left.Args)-1], asked != "==0" && asked != "<1")
		}
	}
	if operator != "==" && operator != "!=" {
		return b.Node(Unknown, left, right)
	}
	equal := b.Node(Equal, left, right)
	if operator == "!=" {
		return b.Node(Not, equal)
	}
	return equal
}

func isSearch(n *Node) bool {
	return n.Op == Call && len(n.Args) == 2 && n.Args[0].Op == Member && (n.Args[0].Text == "indexOf" || n.Args[0].Text == "find")
}

func isLength(n *Node) bool {
	return n.Op == Member && n.Text == "length" || n.Op == Call && len(n.Args) == 2 && n.Args[0].Op == Name && n.Args[0].Text == "len"
}
