package flow

import (
	"strings"

	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/ir"
)

// input is something that the caller controls: an argument, a field of one, or a piece cut from one. Guards
// are recorded against it, so they hold for every value that is made of it.
type input struct {
	id     int
	parent *input
	name   string
	// isPiece is set for what was computed from its parent. What is true of a piece need not be true of the whole.
	isPiece bool
	// isDecoded is set for what may hold characters that its parent's guards never saw.
	isDecoded bool
	depth     int
	origin    *origin
	children  map[string]*input
}

// origin is where a tree of inputs enters the server.
type origin struct {
	entry *entry
	// what describes the root, where that is no tool's arguments.
	what string
	at   *ir.Node
}

// isHeader tells input that no interface offers as a parameter.
func (o *origin) isHeader() bool {
	return strings.Contains(o.what, "header") || strings.Contains(o.what, "token")
}

const maxInputDepth = 8

func (e *engine) newInput(from *origin) *input {
	e.inputs++
	return &input{id: e.inputs, origin: from}
}

func (e *engine) child(parent *input, name string, isPiece bool) *input {
	if parent.depth == maxInputDepth {
		return parent
	}
	key := name
	if isPiece {
		key += "()"
	}
	if parent.children[key] == nil {
		child := e.newInput(parent.origin)
		child.parent, child.name, child.isPiece, child.depth = parent, name, isPiece || parent.isPiece, parent.depth+1
		if parent.children == nil {
			parent.children = map[string]*input{}
		}
		parent.children[key] = child
	}
	return parent.children[key]
}

// whole returns the argument or field that a piece was cut from.
func (in *input) whole() *input {
	for in.isPiece {
		in = in.parent
	}
	return in
}

func (in *input) isWithin(outer *input) bool {
	for in != nil && in != outer {
		in = in.parent
	}
	return in != nil
}

// fieldName returns the name that the caller knows the input by.
func (in *input) fieldName() string {
	for ; in.parent != nil; in = in.parent {
		if !in.isPiece {
			return in.name
		}
	}
	return ""
}

// marks say what has been done with a taint.
type marks uint16

const (
	embedded marks = 1 << iota
	inSQL
	isPath
	// inPath is set once it has been joined to a folder.
	inPath
	resolved
	// relative marks a path from some folder, which leaves it only by starting with "..".
	relative
	// ancestor marks a folder that holds the resolved path.
	ancestor
	parsedURL
	hostname
	// addressRange marks the name of an address's range, such as "unicast".
	addressRange
	// asHost is set once it has been put where a URL has its host.
	asHost
	// inPieces marks a list of its characters or segments, and inWords one that was split at spaces or commas.
	inPieces
	inWords
	// spread marks many elements of a list.
	spread
	guessed
)

// flavour is all that tells one taint from another.
type flavour struct {
	input    *input
	ruledOut hazard.Set
	// quote is the quotation mark that it stands within.
	quote byte
	marks marks
	// tool is the one that a dispatcher was serving when the taint left its branch.
	tool string
}

type taint struct {
	flavour
	last *step
}

type step struct {
	before *step
	at     *ir.Node
	text   string
}

func taintOf(in *input) value {
	return value{{kind: tainted, taint: &taint{flavour: flavour{input: in}}}}
}

func (t *taint) is(m marks) bool { return t.marks&m != 0 }

func (t *taint) under(f *facts) *taint {
	more := f.about(t.input) &^ t.ruledOut
	if more == 0 && (t.tool != "" || f.toolName() == "") {
		return t
	}
	next := *t
	if next.ruledOut |= more; next.tool == "" {
		next.tool = f.toolName()
	}
	return &next
}

func (t *taint) addStep(at *ir.Node, text string) {
	if t.last == nil || t.last.at.Line != at.Line || t.last.at.Module != at.Module {
		t.last = &step{t.last, at, text}
	}
}

// retaint changes a copy of each taint, and leaves the other options as they are.
func (v value) retaint(change func(*taint)) value {
	if !v.has(tainted) {
		return v
	}
	return v.changed(func(o *option) {
		if o.kind == tainted {
			o.taint = new(*o.taint)
			change(o.taint)
		}
	})
}

func (v value) marked(m marks) value { return v.retaint(func(t *taint) { t.marks |= m }) }

// pieces returns what is computed from a value's taints by an operation that keeps only part of them.
func (e *engine) pieces(v value, operation string) value {
	return v.only(tainted).retaint(func(t *taint) {
		t.input, t.marks = e.child(t.input, operation, true), t.marks&^(inPieces|inWords|spread|parsedURL|ancestor|relative)
	}).changed(func(o *option) { o.truth = maybe })
}
