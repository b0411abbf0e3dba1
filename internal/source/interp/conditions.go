package interp

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

func not(v value.Value) (result value.Value) {
	for _, o := range v {
		for _, answer := range []value.Truth{value.Yes, value.No} {
			if o.Truth != value.Maybe && o.Truth != answer {
				continue
			}
			opposite := value.Bool(answer == value.No)
			opposite.IsDefault = o.IsDefault
			opposite.Facts = o.Facts
			if o.Kind == value.Tainted && answer == value.No {
				opposite.Facts = factsIfEmpty(&o)
			}
			result = value.Join(result, opposite.Value())
		}
	}
	return result
}

func asBoolean(v value.Value) value.Value { return not(not(v)) }

// decided returns an answer that is known. isDefault is set if a setting could change it.
func decided(answer, isDefault bool) value.Value {
	o := value.Bool(answer)
	o.IsDefault = isDefault
	return o.Value()
}

// listed returns what holds once a value has proved to be one that the program chose. The constant is that one, if known.
func (f *Frame) listed(v value.Value, constant string) *taint.Facts {
	proved := proves(v, func(t *taint.Taint) hazard.Set {
		switch {
		case t.Is(taint.AddressRange):
			return hazard.Literals
		case t.Is(taint.Hostname), t.Input.IsPiece && t.Input.Name == "host" && t.Input.Parent == t.Input.Whole():
			// The host may have been built into a text, such as an origin.
			return hazard.ListedHost
		case t.Is(taint.Ancestor):
			return contained(t)
		}
		return hazard.All
	})
	proved = taint.Both(proved, ofWhole(v.Where(isFirstPiece), hazard.OtherCommand))
	proved = taint.Both(proved, ofEachStatement(v))
	if o := v.First(value.Tainted); o != nil && constant != "" {
		return taint.Both(proved, f.hooks.Analysis.Matched(f, o.Taint.Input, constant))
	}
	return proved
}

// unlisted returns what holds for a value that is none of some constants.
func unlisted(v value.Value, constants []string) *taint.Facts {
	ofValue := proves(v, func(t *taint.Taint) (ruledOut hazard.Set) {
		for _, constant := range constants {
			ruledOut |= hazard.Unequal(constant)
			if t.Is(taint.InPieces | taint.InWords) {
				ruledOut |= hazard.OfPiece(constant)
			}
			if t.Is(taint.AddressRange) {
				ruledOut |= hazard.OfRange(constant)
			}
		}
		return withoutClimbing(t, ruledOut)
	})
	return taint.Both(ofValue, startsOtherwise(v, constants))
}

func isFirstPiece(o *value.Option) bool {
	return o.Taint != nil && o.Taint.Input.IsPiece && o.Taint.Input.Name == "0"
}

// startsOtherwise returns what holds for a string whose first character or segment is none of some constants.
func startsOtherwise(first value.Value, constants []string) (facts *taint.Facts) {
	for _, o := range first.Where(isFirstPiece) {
		t := o.Taint
		if slices.Contains(constants, "-") {
			facts = taint.Both(facts, taint.Guarding(t.Input.Parent, hazard.LeadingDash))
		}
		if slices.Contains(constants, "/") && !t.Is(taint.Resolved) {
			facts = taint.Both(facts, taint.Guarding(t.Input.Parent, hazard.Absolute))
		}
		if slices.Contains(constants, "..") && t.Is(taint.Resolved) {
			facts = taint.Both(facts, taint.Guarding(t.Input.Parent, hazard.Contained))
		}
	}
	return facts
}

// A guard's special cases for Windows, for the root folder and for "allow everything" do not count against it.
var unusualSettings = []string{"/", `\`, "*", "win32", "nt", "Windows"}

func (f *Frame) equal(left, right value.Value) value.Value {
	// Input goes on the left, and a constant on the right.
	if right.IsTainted() && !left.IsTainted() || left.IsOneConstant() && !right.IsOneConstant() {
		left, right = right, left
	}
	if f.isSettingUp {
		f.hooks.Observer.Compared(f, right)
	}
	// A setting that has not been given is one of the program's values all the same.
	asksIfMissing := right.Has(value.Nothing) && (len(right) > 1 || !right[0].IsDefault)
	if left.IsTainted() && !asksIfMissing && !right.Has(value.Boolean) {
		return f.equalInput(left, right)
	}
	if proved := f.listedTuple(left, right); proved != nil {
		return value.Verdict(proved, nil)
	}
	return left.Each(func(o *value.Option) value.Value {
		if !right.IsOneConstant() {
			return value.Verdict(nil, nil)
		}
		return equalConstant(o, &right[0])
	})
}

func equalConstant(o, constant *value.Option) value.Value {
	switch {
	case o.IsConstant():
		return decided(o.Kind == constant.Kind && o.Text == constant.Text, o.IsDefault || constant.IsDefault)
	case constant.Kind == value.Text && slices.Contains(unusualSettings, constant.Text):
		return decided(false, true)
	case constant.Kind == value.Nothing && o.Kind == value.Tainted:
		return value.Verdict(taint.Guarding(o.Taint.Input, hazard.All), nil)
	case constant.Kind == value.Nothing && o.Kind != value.Unknown && o.Kind != value.External:
		return decided(false, constant.IsDefault)
	}
	return value.Verdict(nil, nil)
}

func (f *Frame) equalInput(left, right value.Value) value.Value {
	if !right.IsTainted() {
		var only string
		if len(right.Literals()) == 1 {
			only = right.Literal()
		}
		return value.Verdict(taint.Both(f.listed(left, only), f.sliceEquals(left, right)), unlisted(left, right.Literals()))
	}
	// As in basename(x) == x: each is as safe as the other.
	ofRight := right.RulesOut(left.First(value.Tainted).Taint.RuledOut)
	ofLeft := left.RulesOut(right.First(value.Tainted).Taint.RuledOut)
	return value.Verdict(taint.Both(ofRight, ofLeft), nil)
}

// contains tests for an element of a collection, or for a part of a string.
func (f *Frame) contains(holder, sought value.Value) value.Value {
	if holder.IsTainted() {
		return inputContains(holder, sought)
	}
	members := holder
	if !holder.Has(value.External) {
		members = f.Elements(holder.Only(value.List, value.Record))
	}
	if members.Has(value.External) {
		if verdict := f.hasNodeType(sought, members); verdict != nil {
			return verdict
		}
	}
	if sought.IsTainted() {
		return f.containsInput(holder, members, sought)
	}
	if proved := f.listedTuple(sought, holder); proved != nil {
		return value.Verdict(proved, nil)
	}
	if sought.IsOneConstant() && holder.Is(value.List) && holder[0].Object.Version == 0 {
		literals := members.Literals()
		if isComplete := len(literals) == len(members) && len(members) < value.MaxOfKind; isComplete {
			return decided(slices.Contains(literals, sought[0].Text), sought[0].IsDefault)
		}
	}
	return value.Verdict(nil, nil)
}

// listedTuple returns what holds once a tuple of inputs, such as a scheme and a host, has proved to be one that the program wrote.
func (f *Frame) listedTuple(tuple, allowed value.Value) (proved *taint.Facts) {
	if !tuple.Is(value.List) || !tuple[0].Object.IsTainted || !allowed.Is(value.List) || allowed.CarriesTaint() {
		return nil
	}
	for _, item := range tuple[0].Object.Items {
		proved = taint.Both(proved, f.listed(item, ""))
	}
	return proved
}

func inputContains(input, sought value.Value) value.Value {
	if sought.IsTainted() {
		return value.Verdict(nil, nil)
	}
	var absent, present hazard.Set
	for _, part := range sought.Literals() {
		present |= hazard.Containing(part)
		absent |= hazard.Refused(func(sample string) bool { return strings.Contains(sample, part) })
	}
	ifTrue := proves(input, func(t *taint.Taint) hazard.Set {
		if t.Is(taint.Ancestor) {
			return contained(t)
		}
		return present
	})
	return value.Verdict(ifTrue, proves(input, func(t *taint.Taint) hazard.Set { return withoutClimbing(t, absent) }))
}

func (f *Frame) containsInput(holder, members, input value.Value) value.Value {
	const maxCharacters = 128
	constants := constantsIn(members)
	for _, characters := range holder.Literals() {
		constants = append(constants, strings.Split(characters[:min(len(characters), maxCharacters)], "")...)
	}
	var only string
	if members.IsOneConstant() {
		only = members.Literal()
	}
	return value.Verdict(f.listed(input, only), unlisted(input, constants))
}

// constantsIn returns constants, also those that a library has wrapped, as in ip_network("10.0.0.0/8").
func constantsIn(v value.Value) []string {
	texts := v.Literals()
	for _, o := range v {
		if o.Kind == value.External && o.Object != nil {
			texts = append(texts, o.Object.Argument(0).Literals()...)
		}
	}
	return texts
}
