package value

import (
	"slices"
	"strconv"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/taint"
)

// Value is all that an expression may be. It is never changed in place.
type Value []Option

const (
	maxOptions = 512
	// MaxOfKind is how many texts a value keeps, and likewise how many taints, numbers and external names.
	MaxOfKind = 48
	// MaxTextBytes is the length of the longest text that is built.
	MaxTextBytes = 2 << 20
)

var (
	// Anything is a value of which nothing is known.
	Anything = Value{{}}
	// None is None, null or undefined.
	None = Value{{Kind: Nothing, Truth: No}}
	// Unset is a setting that has not been given.
	Unset = Value{{Kind: Nothing, Truth: No, IsDefault: true}}

	// True is the boolean.
	True = Value{Bool(true)}
	// False is the other.
	False = Value{Bool(false)}

	eitherAnswer = Value{Bool(true), Bool(false)}
)

// TextAt returns a string that is written at a node.
func TextAt(text string, at *ir.Node) Value {
	return Value{{Kind: Text, Text: text, At: at, Truth: TruthOf(text != "")}}
}

// Position returns an index into a list.
func Position(index int) Value { return Value{{Kind: Number, Text: strconv.Itoa(index)}} }

// Verdict returns the result of a test, with what each answer proves.
func Verdict(ifTrue, ifFalse *taint.Facts) Value {
	if ifTrue == nil && ifFalse == nil {
		return eitherAnswer
	}
	v := slices.Clone(eitherAnswer)
	v[0].Facts = ifTrue
	v[1].Facts = ifFalse
	return v
}

// Widen joins, but takes in only a few objects from one site, so that running code again soon changes nothing.
func Widen(old, v Value) Value {
	return Join(old, v.Where(func(next *Option) bool { return !next.Repeats(old) }))
}

// OrAnything returns Anything in place of a value without options.
func (v Value) OrAnything() Value {
	if len(v) == 0 {
		return Anything
	}
	return v
}

// Where returns the options that pass a test, or nil.
func (v Value) Where(keep func(*Option) bool) Value {
	// While the options that pass stand side by side, they need no copy.
	start := 0
	for start < len(v) && !keep(&v[start]) {
		start++
	}
	if start == len(v) {
		return nil
	}
	end := start + 1
	for end < len(v) && keep(&v[end]) {
		end++
	}
	kept := v[start:end:end]
	for i := end + 1; i < len(v); i++ {
		if keep(&v[i]) {
			kept = append(kept, v[i])
		}
	}
	return kept
}

// Only returns the options of some kinds, or nil.
func (v Value) Only(kinds ...Kind) Value {
	return v.Where(func(o *Option) bool { return slices.Contains(kinds, o.Kind) })
}

// Without returns the options of all kinds but one, or nil.
func (v Value) Without(kind Kind) Value {
	return v.Where(func(o *Option) bool { return o.Kind != kind })
}

// First returns the first option of a kind, or nil.
func (v Value) First(kind Kind) *Option {
	for i := range v {
		if v[i].Kind == kind {
			return &v[i]
		}
	}
	return nil
}

// Has reports whether any option is of the kind.
func (v Value) Has(kind Kind) bool { return v.First(kind) != nil }

// Is reports whether the value has just one option, and that is of the kind.
func (v Value) Is(kind Kind) bool { return len(v) == 1 && v[0].Kind == kind }

// IsOneConstant reports whether the value has just one option, and that is a constant.
func (v Value) IsOneConstant() bool { return len(v) == 1 && v[0].IsConstant() }

// Literals returns the whole strings and numbers that the value may be.
func (v Value) Literals() (texts []string) {
	for i := range v {
		if v[i].IsLiteral() {
			texts = append(texts, v[i].Text)
		}
	}
	return texts
}

// Literal returns the first of the literals, or "".
func (v Value) Literal() string {
	for i := range v {
		if v[i].IsLiteral() {
			return v[i].Text
		}
	}
	return ""
}

// LibraryArguments returns the arguments of the library call that the first external option came from, or nil.
func (v Value) LibraryArguments() *Object {
	if o := v.First(External); o != nil {
		return o.Object
	}
	return nil
}

// Changed returns a copy in which each option has been changed.
func (v Value) Changed(change func(*Option)) Value {
	v = slices.Clone(v)
	for i := range v {
		change(&v[i])
	}
	return v
}

// AsDefaults marks the constants as ones that may have been set otherwise.
func (v Value) AsDefaults() Value {
	if !slices.ContainsFunc(v, func(o Option) bool { return o.IsConstant() && !o.IsDefault }) {
		return v
	}
	return v.Changed(func(o *Option) { o.IsDefault = o.IsConstant() })
}

// Each joins what a function makes of each option, under that option's facts.
func (v Value) Each(do func(*Option) Value) Value {
	if len(v) == 1 {
		return do(&v[0]).Under(v[0].Facts)
	}
	var result Union
	for i := range v {
		result.Add(do(&v[i]).Under(v[i].Facts))
	}
	return result.Value()
}
