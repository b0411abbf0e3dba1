// Package ir is the small intermediate form that every language is lowered to.
package ir

import "strings"

// Op says what a Node does. Every node has a value; a statement's is unused.
type Op uint8

// The operations, each with its Text and Args.
const (
	Unknown Op = iota // operands, which are evaluated for their effects
	Text              // Text is the string
	Number            // Text is its digits
	True
	False
	Nothing // None, null and undefined
	Pattern // Text is /source/flags

	Name      // Text
	Global    // Text is a name that the runtime provides
	Import    // Text is the module; with one Text argument, that name of it
	ImportAll // module, whose names this one takes over
	Member    // Text of: object
	Index     // object, key
	Slice     // object, and both bounds if it has no step; Text is its bounds as written, if they are kept

	Call         // callee, then arguments, Fields and spreads
	New          // as Call
	List         // elements and Spreads
	Record       // Fields and SpreadFields
	Field        // key, value
	Spread       // list
	SpreadFields // record
	Func         // Func
	Class        // Text is its name and Func its body; bases
	Decorate     // function or class, then decorators, the outermost first
	Typed        // value, type

	Concat   // parts of a string
	Add      // left, right
	Divide   // left, right
	Format   // template, values
	Union    // left, right
	Not      // operand
	And      // left, right
	Or       // left, right
	Coalesce // left, right
	Equal    // left, right
	In       // element, collection

	Sequence // steps; its value is the last one's
	Declare  // target, value: a Name is bound in this function
	Assign   // target, value: a Name is bound where it was declared
	If       // condition, then, else; also the conditional expression
	Loop     // Text is the variable; collection, body
	Switch   // body, which Break leaves
	Try      // Text may be CatchesOwn; body, handler, finally
	Return   // value
	Yield    // value
	Throw    // value
	Break
	Continue
)

// Node is one operation.
type Node struct {
	Op     Op
	Line   int32
	Text   string
	Args   []*Node
	Func   *Function
	Module *Module
}

// Module is one source file.
type Module struct {
	// Path has slashes, and starts from the folder that is scanned.
	Path     string
	Language *Language
	Body     *Function
	// Imports are the modules that it names, as it spells them.
	Imports []string
	// Size is its number of nodes.
	Size int
}

// Binding says what a function in a class gets as its receiver.
type Binding uint8

// The bindings.
const (
	Instance Binding = iota
	Static
	OfClass
	// Lexical is an arrow function's: it keeps the receiver of the function around it.
	Lexical
)

// Function is a function, or the body of a class or module.
type Function struct {
	Name string
	// At is where it is written.
	At *Node
	// Doc is a Text node, or nil.
	Doc *Node
	// Params of a class's body are its annotated fields.
	Params []Param
	Body   *Node
	// Returns is the annotation of its result, or nil.
	Returns  *Node
	Binding  Binding
	IsGetter bool
	// IsAbstract is set if it leaves its work to a subclass.
	IsAbstract bool
	Size       int
}

// ParamKind says which arguments a parameter takes.
type ParamKind uint8

// The kinds of parameter.
const (
	Single ParamKind = iota
	Rest
	Keywords
)

// Param is a parameter. Default and Type may be nil.
type Param struct {
	Name          string
	Kind          ParamKind
	At            *Node
	Default, Type *Node
}

// Spelling returns the parameter's name without what a front end may have added to make it unique.
func (p Param) Spelling() string {
	name, _, _ := strings.Cut(p.Name, UniqueSuffix)
	return strings.TrimRight(name, "0123456789")
}

// UniqueSuffix starts what a front end adds to a variable's name to tell it from another that is spelled the same.
const UniqueSuffix = "#"

// internalPrefix starts the names that lowering makes up. No program can use it.
const internalPrefix = "%"

// IsInternal reports whether lowering made a name up.
func IsInternal(name string) bool { return strings.HasPrefix(name, internalPrefix) }

// Positions is the Text of an Unknown node that stands for the positions in its first operand, a list.
const Positions = internalPrefix + "positions"

// Unread stands in a text for a part that is written somewhere, but could not be read.
const Unread = "\uf8fe"

// The names under which a function finds its receiver, and a script its module.
const (
	This       = "this"
	Exports    = "exports"
	ThisModule = "module"
)

// The methods that set the fields of a script's instances, and of its classes.
const (
	FieldSetter  = internalPrefix + "fields"
	StaticSetter = internalPrefix + "statics"
)

// CatchesOwn marks a Try whose handler is known to catch what its body throws.
const CatchesOwn = "own"
