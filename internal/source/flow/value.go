package flow

import (
	"slices"

	"github.com/toolfence/toolfence/internal/source/ir"
)

type kind uint8

const (
	unknown kind = iota
	tainted
	// The constants.
	text
	number
	boolean
	nothing

	pattern
	record
	list
	instance
	class
	function
	module
	// external is anything from a library, known by its qualified name, such as "axios.create().get".
	external
	// pending is a name of a module that is still being loaded.
	pending
)

type truth uint8

const (
	maybe truth = iota
	yes
	no
)

// option is one thing that a value may be. A string that was built from input is a partial text beside its taints.
type option struct {
	kind  kind
	truth truth
	// isDefault marks a constant that a setting can change, such as an environment variable that is not set.
	isDefault bool
	// isPartial marks a text with holes.
	isPartial bool
	text      string
	// at is where a text was written.
	at *ir.Node
	// object is the heap object. For the result of a library call, it holds that call's arguments.
	object *object
	// self is the receiver that a method is bound to.
	self  *object
	taint *taint
	// facts hold whenever the value is this option.
	facts *facts
}

// value is all that an expression may be. It is never changed in place.
type value []option

const (
	maxOptions = 512
	// A value keeps this many texts, and this many taints.
	maxOfKind = 48
)

var (
	anything = value{{}}
	none     = value{{kind: nothing, truth: no}}
	unset    = value{{kind: nothing, truth: no, isDefault: true}}
)

func truthOf(is bool) truth {
	if is {
		return yes
	}
	return no
}

func textAt(s string, at *ir.Node) value {
	return value{{kind: text, text: s, at: at, truth: truthOf(s != "")}}
}

func booleanOf(is bool) option {
	return option{kind: boolean, truth: truthOf(is), text: map[bool]string{true: "true", false: "false"}[is]}
}

// verdict is the result of a test, with what each answer proves.
func verdict(ifTrue, ifFalse *facts) value {
	v := value{booleanOf(true), booleanOf(false)}
	v[0].facts, v[1].facts = ifTrue, ifFalse
	return v
}

func (o *option) isConstant() bool { return o.kind >= text && o.kind <= nothing && !o.isPartial }

func (o *option) same(other *option) bool {
	return o.kind == other.kind && o.object == other.object && o.self == other.self && o.truth == other.truth && o.isDefault == other.isDefault &&
		o.isPartial == other.isPartial && o.text == other.text && (o.taint == other.taint || o.taint.flavour == other.taint.flavour)
}

// join returns a itself if b adds nothing to it.
func join(a, b value) value {
	if len(a) == 0 {
		return b
	}
	joined, isCopy := a, false
	for i := range b {
		next, at, alike := &b[i], -1, 0
		for j := range joined {
			if joined[j].kind == next.kind {
				if alike++; joined[j].same(next) {
					at = j
					break
				}
			}
		}
		isFull := len(joined) == maxOptions || alike >= maxOfKind && (next.kind <= number || next.kind == external)
		if at >= 0 && (joined[at].facts == next.facts || joined[at].facts == nil) || at < 0 && isFull {
			continue
		}
		if !isCopy {
			joined, isCopy = append(make(value, 0, len(a)+len(b)-i), a...), true
		}
		if at >= 0 {
			joined[at].facts = either(joined[at].facts, next.facts, true)
		} else {
			joined = append(joined, *next)
		}
	}
	return joined
}

func (v value) orAnything() value {
	if len(v) == 0 {
		return anything
	}
	return v
}

func (v value) where(keep func(*option) bool) (kept value) {
	for i := range v {
		if keep(&v[i]) {
			kept = append(kept, v[i])
		}
	}
	return kept
}

func (v value) only(kinds ...kind) value {
	return v.where(func(o *option) bool { return slices.Contains(kinds, o.kind) })
}

// first returns the first option of a kind, or nil.
func (v value) first(k kind) *option {
	for i := range v {
		if v[i].kind == k {
			return &v[i]
		}
	}
	return nil
}

func (v value) has(k kind) bool { return v.first(k) != nil }

// literals returns the whole strings and numbers that the value may be.
func (v value) literals() (texts []string) {
	for i := range v {
		if o := &v[i]; o.isConstant() && o.kind <= number {
			texts = append(texts, o.text)
		}
	}
	return texts
}

// literal returns the first of them, or "".
func (v value) literal() string { return append(v.literals(), "")[0] }

func (v value) isOneConstant() bool { return len(v) == 1 && v[0].isConstant() }

func (v value) changed(change func(*option)) value {
	v = slices.Clone(v)
	for i := range v {
		change(&v[i])
	}
	return v
}

// asDefaults marks the constants as ones that may have been set otherwise.
func (v value) asDefaults() value {
	if !slices.ContainsFunc(v, func(o option) bool { return o.isConstant() && !o.isDefault }) {
		return v
	}
	return v.changed(func(o *option) { o.isDefault = o.isConstant() })
}

// under returns the value as it is where the facts hold, so that it keeps them when ways meet.
func (v value) under(f *facts) value {
	if f == nil {
		return v
	}
	return v.changed(func(o *option) {
		if o.facts = both(o.facts, f); o.kind == tainted {
			o.taint = o.taint.under(f)
		}
	})
}

// each joins what a function makes of each option, under that option's facts.
func (v value) each(do func(*option) value) (result value) {
	for i := range v {
		result = join(result, do(&v[i]).under(v[i].facts))
	}
	return result
}

// carriesTaint looks into objects and closures too.
func (v value) carriesTaint() bool {
	for i := range v {
		if o := &v[i]; o.kind == tainted || o.kind != module && o.object.carriesTaint() || o.self.carriesTaint() {
			return true
		}
	}
	return false
}
