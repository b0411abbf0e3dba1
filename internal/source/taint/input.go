// Package taint describes tracked data: where it entered a program, what has been done with it since, and what the
// program's guards have proved about it. It does not say which data is tracked, or where that data must not go.
package taint

import "github.com/toolfence/toolfence/internal/source/ir"

// EntryID identifies one of the entry points that an analysis runs. Zero stands for none.
type EntryID int

// Origin is where a tree of inputs enters the program.
type Origin struct {
	Entry EntryID
	// What describes the root of the tree. It is empty for a tool's arguments.
	What string
	// At is nil if no place in the code stands for the origin.
	At *ir.Node
}

// Input is one piece of tracked data: an argument, a field of one, or a piece cut from one. Guards are recorded
// against the input, so they hold for every value that is made of it.
type Input struct {
	Origin *Origin
	Parent *Input
	Name   string
	// IsPiece is set for what was computed from its parent. What is true of a piece need not be true of the whole.
	IsPiece bool
	// IsDecoded is set for what may hold characters that its parent's guards never saw.
	IsDecoded bool

	all      *Inputs
	id       int
	depth    int
	children map[childKey]*Input
}

type childKey struct {
	name    string
	isPiece bool
}

const (
	maxInputDepth = 8
	// workPerInput is for the memory, which is held to the end.
	workPerInput = 128
)

// Inputs makes the inputs of one analysis.
type Inputs struct {
	count int
	// work counts the guards that have been gone through, and the inputs made.
	work  int
	cache *guardCache
	// identifiers holds the answers of IsIdentifier, by name.
	identifiers map[string]bool
}

// Work returns a count that grows with the work done on facts about these inputs.
func (all *Inputs) Work() int { return all.work }

func (all *Inputs) guardCache() *guardCache {
	if all.cache == nil {
		all.cache = &guardCache{}
	}
	return all.cache
}

// ID is unique among the inputs of one analysis.
func (in *Input) ID() int { return in.id }

// New returns the root of a tree of inputs.
func (all *Inputs) New(origin *Origin) *Input {
	all.count++
	all.work += workPerInput
	return &Input{all: all, id: all.count, Origin: origin}
}

// Field returns the input that another holds under a name.
func (all *Inputs) Field(parent *Input, name string) *Input { return all.child(parent, name, false) }

// Piece returns the input that an operation computes from another.
func (all *Inputs) Piece(parent *Input, operation string) *Input {
	return all.child(parent, operation, true)
}

func (all *Inputs) child(parent *Input, name string, isPiece bool) *Input {
	if parent.depth == maxInputDepth {
		return parent
	}
	key := childKey{name: name, isPiece: isPiece}
	if known := parent.children[key]; known != nil {
		return known
	}
	child := all.New(parent.Origin)
	child.Parent = parent
	child.Name = name
	child.IsPiece = isPiece || parent.IsPiece
	child.depth = parent.depth + 1
	if parent.children == nil {
		parent.children = map[childKey]*Input{}
	}
	parent.children[key] = child
	return child
}

// Whole returns the argument or field that a piece was cut from.
func (in *Input) Whole() *Input {
	for in.IsPiece {
		in = in.Parent
	}
	return in
}

// IsWithin reports whether the input is outer itself, or a part of it.
func (in *Input) IsWithin(outer *Input) bool {
	if in == nil || outer == nil || in.Origin != outer.Origin {
		return false
	}
	for in.depth > outer.depth {
		in = in.Parent
	}
	return in == outer
}

// FieldName returns the name that the caller knows the input by.
func (in *Input) FieldName() string {
	for ; in.Parent != nil; in = in.Parent {
		if !in.IsPiece {
			return in.Name
		}
	}
	return ""
}
