// Package value holds the abstract values that the interpreter computes with. A Value is a set of options, each of
// which is one thing that an expression may be.
package value

import (
	"strconv"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/taint"
)

// Kind says what an option or an object is.
type Kind uint8

// The kinds. The tests below depend on their order.
const (
	Unknown Kind = iota
	Tainted

	Text
	Number
	Boolean
	Nothing

	Pattern
	Record
	List
	Instance
	Class
	Function
	Module
	// External is anything from a library, known by its qualified name, such as "axios.create().get".
	External
	// Pending is a name of a module that is still being loaded.
	Pending
)

// IsScalar reports whether the kind is, or may be, a string, a number or a boolean.
func (k Kind) IsScalar() bool { return k < Nothing }

// IsObject reports whether the kind has members of its own.
func (k Kind) IsObject() bool { return k >= Pattern }

// IsContainer reports whether the kind is a record, a list or an instance.
func (k Kind) IsContainer() bool { return k >= Record && k <= Instance }

// Truth says whether an option counts as true in a condition.
type Truth uint8

// The truths.
const (
	Maybe Truth = iota
	Yes
	No
)

// TruthOf returns Yes or No.
func TruthOf(is bool) Truth {
	if is {
		return Yes
	}
	return No
}

// Option is one thing that a value may be. A string that was built from input is a partial text beside its taints.
type Option struct {
	Kind  Kind
	Truth Truth
	// IsDefault marks a constant that a setting can change, such as an environment variable that is not set.
	IsDefault bool
	// IsPartial marks a text with holes.
	IsPartial bool
	// Text spells a constant or a pattern, or names what is external or pending.
	Text string
	// At is where a text was written.
	At *ir.Node
	// Object is the heap object. For the result of a library call, it holds that call's arguments.
	Object *Object
	// Self is the receiver that a method is bound to.
	Self  *Object
	Taint *taint.Taint
	// Facts hold whenever the value is this option.
	Facts *taint.Facts
}

// Bool returns true or false.
func Bool(is bool) Option {
	return Option{Kind: Boolean, Truth: TruthOf(is), Text: strconv.FormatBool(is)}
}

// Value returns the value that is this option and no other.
func (o *Option) Value() Value { return Value{*o} }

// IsConstant reports whether the option is a whole string, a number, a boolean or nothing.
func (o *Option) IsConstant() bool { return o.Kind >= Text && o.Kind <= Nothing && !o.IsPartial }

// IsLiteral reports whether the option is a whole string or a number.
func (o *Option) IsLiteral() bool { return (o.Kind == Text || o.Kind == Number) && !o.IsPartial }

// IsMarked reports whether the option is a taint with any of the marks.
func (o *Option) IsMarked(marks taint.Marks) bool { return o.Kind == Tainted && o.Taint.Is(marks) }

// same compares two options, leaving aside their facts and where they were written.
func (o *Option) same(other *Option) bool {
	return o.Object == other.Object && o.Kind == other.Kind && o.Self == other.Self &&
		o.Truth == other.Truth && o.IsDefault == other.IsDefault && o.IsPartial == other.IsPartial &&
		o.Text == other.Text &&
		(o.Taint == other.Taint || o.Taint.State == other.Taint.State)
}

// Repeats reports whether an object is one more of many that are alike. One with a name may be a tool, and never is.
func (o *Option) Repeats(others Value) bool {
	allowed := 2
	switch {
	case o.Object == nil, o.Object.isNamed():
		return false
	case o.Kind == Function:
		allowed = MaxOfKind
	case o.Kind == Instance && !o.Object.IsTainted:
		allowed = 1
	}
	alike := 0
	for i := range others {
		if others[i].Object != nil && others[i].Object.Site == o.Object.Site && !others[i].Object.isOfOtherClass(o.Object) {
			alike++
		}
	}
	return alike >= allowed
}

// isNamed reports whether an object has a name of its own.
func (o *Object) isNamed() bool {
	if name := o.Fields.Get("name"); name.IsOneConstant() || o.IsTainted {
		return name.IsOneConstant()
	}
	return len(o.Keyword("name", "toolName", "tool_name", "operationId").Literals()) > 0
}

func (o *Object) isOfOtherClass(other *Object) bool {
	return o.Kind == Instance && other.Kind == Instance && o.Bases[0].Object.Code != other.Bases[0].Object.Code
}
