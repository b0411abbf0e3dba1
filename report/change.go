package report

import "slices"

// Change is one field of a definition that differs from its earlier form.
type Change struct {
	// Field is a JSON Pointer within the item.
	Field string `json:"field"`
	Diff  []Span `json:"diff"`
}

// Span is a run of words in a word diff.
type Span struct {
	Op   Op     `json:"op"`
	Text string `json:"text"`
}

// Op says what happened to a Span.
type Op string

// The operations of a word diff.
const (
	Kept    Op = "kept"
	Removed Op = "removed"
	Added   Op = "added"
)

// ChangeKind says what a change amounts to.
type ChangeKind string

// The kinds of change.
const (
	NewInstruction     ChangeKind = "new instruction"
	NewAddress         ChangeKind = "new address"
	NewReach           ChangeKind = "new reach"
	AnnotationWeakened ChangeKind = "annotation weakened"
	SafeguardRemoved   ChangeKind = "safeguard removed"
	DuplicateName      ChangeKind = "duplicate name"
	MaskedText         ChangeKind = "masked text"
	OpaqueContent      ChangeKind = "opaque content"
	NewFinding         ChangeKind = "new finding"
	ConstraintLoosened ChangeKind = "constraint loosened"
	ParameterAdded     ChangeKind = "parameter added"
	ParameterRemoved   ChangeKind = "parameter removed"
	Renamed            ChangeKind = "renamed"
	Reworded           ChangeKind = "reworded"
	OtherChange        ChangeKind = "other"
	NewDate            ChangeKind = "new date"
	Cosmetic           ChangeKind = "cosmetic"
)

// ChangeKinds returns every kind of change, the gravest first.
func ChangeKinds() []ChangeKind {
	return []ChangeKind{
		NewInstruction, NewAddress, NewReach, AnnotationWeakened, SafeguardRemoved, DuplicateName, MaskedText, OpaqueContent, NewFinding,
		ConstraintLoosened, ParameterAdded, ParameterRemoved, Renamed, Reworded, OtherChange, NewDate, Cosmetic,
	}
}

// IsRisky reports whether the change adds reach or an instruction, takes a check on the agent away, or cannot be seen whole.
func (k ChangeKind) IsRisky() bool {
	risky := []ChangeKind{
		NewInstruction, NewAddress, NewReach, AnnotationWeakened, SafeguardRemoved, DuplicateName, MaskedText, OpaqueContent, NewFinding,
	}
	return slices.Contains(risky, k)
}
