// Package syntax parses Python 3, and the statements that Python 2 had besides. It never goes back over its input, so
// its time is linear, and it bounds the depth of its own stack. It accepts some programs that Python would refuse.
package syntax

// Kind says what a Node is.
type Kind uint8

// The kinds, each with its Children. Those in brackets may be nil.
const (
	Other Kind = iota // operands of what needs no kind of its own, such as del
	Name
	Number
	True
	False
	None
	Ellipsis
	String        // pieces of text and interpolations, of one literal or of several side by side
	StringText    // Op is the literal's prefix
	Interpolation // value, and the fields in its format; Op is the conversion and the format, as in "!r:>8"

	List      // elements, also of a tuple or a set
	Dict      // Pairs and StarStars
	Pair      // key, value
	Star      // value
	StarStar  // value
	Attribute // object, Name
	Subscript // object, keys
	Slice     // the bounds that are given
	Call      // callee, Arguments
	Arguments // values, Keywords, Stars and StarStars
	Keyword   // Name, value

	Not           // operand
	Unary         // operand
	Binary        // left, right; Op is the operator
	Comparison    // operands; Op is the last operator
	Conditional   // value, condition, other value
	Binding       // value, target: a walrus, or an "as"
	Lambda        // Parameters, body
	Yield         // [value]
	Comprehension // element, which is a Pair for a dictionary, and then ForClauses and IfClauses
	ForClause     // target, collection
	IfClause      // condition

	Block      // statements, or the parts of one that run in turn
	Assign     // target, [value], [annotation]
	AugAssign  // target, value; Op is the operator without its "="
	If         // a condition and a Block for each branch, and last the [Block] of else
	For        // target, collection, Block, [Block] of else
	While      // condition, Block, [Block] of else
	Try        // Block, [Block] of else, [Block] of finally, and a Block for each handler
	Match      // subject, Cases
	Case       // pattern, [guard], Block
	Return     // [value]
	Raise      // [value]
	Assert     // condition
	Pass       // nothing
	Break      // nothing
	Continue   // nothing
	Global     // Names, which may also be nonlocal
	Import     // Aliases; Op is the module after "from", if there is one
	Alias      // [Name] after "as"; Op is what is imported, or "*"
	Function   // Name, Parameters, [annotation], Block
	Class      // Name, [Arguments], nil, Block
	Decorated  // decorators, and last the definition
	Parameters // each Parameter
	Parameter  // Name, [annotation], [default]; Op is "*", "**" or empty

	Wildcard     // the pattern "_"
	OrPattern    // choices
	GroupPattern // the patterns within a sequence, a mapping or a class
)

// Node is one part of a program.
type Node struct {
	Kind Kind
	// Line is where it starts, from 1.
	Line int32
	// Text is all of it, as it is written. That of a Name is normalised, as Python does it.
	Text     string
	Op       string
	Children []*Node
}

// Is reports whether a node, which may be nil, is of the kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }
