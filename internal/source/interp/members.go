package interp

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

// Member returns a member of each thing that a value may be.
func (f *Frame) Member(v value.Value, name string, at *ir.Node) value.Value {
	if member, isSupplied := f.hooks.Analysis.Member(v, name); isSupplied {
		return member
	}
	if v.Is(value.Nothing) && !v[0].IsDefault {
		return value.Anything // it is set somewhere that was not seen
	}
	return f.each(v, func(o *value.Option) value.Value { return f.MemberOf(o, name, at) }).OrAnything()
}

// MemberOf returns a member of one option.
func (f *Frame) MemberOf(o *value.Option, name string, at *ir.Node) value.Value {
	if o.Kind >= value.Instance && o.Kind <= value.Module {
		if v := f.builtInMember(o, name, at); v != nil {
			return v
		}
	}
	switch o.Kind {
	case value.Nothing:
		return o.Value()
	case value.Tainted:
		return f.memberOfTaint(o, name, at)
	case value.External:
		return f.memberOfLibrary(o, name, at)
	case value.Module:
		return f.exported(o.Object, name)
	case value.Record:
		if v := f.field(o.Object, name, at); v != nil {
			return v
		}
		if o.Object.Version > 0 {
			return value.Unset
		}
		return value.None
	case value.Instance, value.Class:
		return f.Attribute(o, name, at).OrAnything()
	case value.Function:
		return memberOfFunction(o, name)
	case value.Pattern:
		return memberOfPattern(o, name, at)
	case value.List:
		if v := o.Object.Fields.Get(name); v != nil {
			return v
		}
		if name == "length" && f.isRestOfArguments(o.Object) {
			f.isSifting = true
			return value.Position(len(o.Object.Items))
		}
		return value.Value{{Truth: o.Truth}} // its length
	case value.Text, value.Number:
		// A part of what could not be read is unread too, and a constant with a value is a member of an enumeration.
		if strings.Contains(o.Text, ir.Unread) || name == "value" {
			return o.Value()
		}
		if f.isSettingUp && name == "length" && o.IsConstant() && !o.IsDefault {
			return value.Position(len(o.Text))
		}
		if f.isSettingUp && name == "0" && o.IsConstant() {
			return substring(o.Value(), nil, value.Position(1))
		}
		if f.isSettingUp {
			return partOfPath(o, name).OrAnything()
		}
	}
	return value.Anything
}

// OwnField returns what an object holds under exactly this name, or nil.
func (f *Frame) OwnField(holder *value.Object, name string) value.Value {
	return f.bind(f.Settle(holder.Fields.Get(name)), holder)
}

// field also looks at what is held under unknown keys. It returns nil if an object is known not to have the name.
func (f *Frame) field(holder *value.Object, name string, at *ir.Node) value.Value {
	if v := holder.Fields.Get(name); v != nil {
		return f.bind(f.Settle(v), holder)
	}
	return f.each(holder.Rest, func(held *value.Option) value.Value {
		if held.Kind == value.Tainted {
			return f.memberOfTaint(held, name, at)
		}
		return value.Join(held.Value(), value.Unset)
	})
}

// bind gives the functions in a field their object, where the language does.
func (f *Frame) bind(v value.Value, self *value.Object) value.Value {
	if !f.language.FieldsBindReceiver || !v.Has(value.Function) {
		return v
	}
	return v.Changed(func(o *value.Option) {
		if o.Kind == value.Function && o.Self == nil && o.Object.Code.Binding != ir.Lexical {
			o.Self = self
		}
	})
}

func memberOfFunction(o *value.Option, name string) value.Value {
	code := o.Object.Code
	switch {
	case o.Object.Fields.Get(name) != nil:
		return o.Object.Fields.Get(name)
	case o.Object.Wrapped.Is(value.Function) && (name == "__name__" || name == "__doc__") && o.Unwrapped().Object.Wrapped == nil:
		return memberOfFunction(o.Unwrapped(), name)
	case name == "__name__":
		return value.TextAt(code.Name, code.At)
	case name == "__doc__" && code.Doc != nil:
		return value.TextAt(code.Doc.Text, code.Doc)
	case name == "__doc__":
		return value.Unset
	case name == "fn", name == "__wrapped__", name == "func":
		return o.Value()
	case name == "prototype":
		return o.Object.Value()
	}
	return value.Anything
}

var (
	hostMembers = []string{"hostname", "host", "netloc", "origin"}
	urlMembers  = []string{"href", "url"}
)

func (f *Frame) memberOfTaint(o *value.Option, name string, at *ir.Node) value.Value {
	v := o.Value()
	v[0].Truth = value.Maybe
	switch t := o.Taint; {
	case name == "length":
		return value.Anything
	case t.Is(taint.ParsedURL) && slices.Contains(hostMembers, name):
		return f.pieces(v, "host").Marked(taint.Hostname)
	case t.Is(taint.ParsedURL) && slices.Contains(urlMembers, name):
		return v
	case name == "parts":
		return v.Marked(taint.InPieces)
	case (name == "parents" || name == "parent") && t.Is(taint.Resolved):
		return v.Marked(taint.Ancestor)
	case t.Is(taint.IsPath|taint.InPath|taint.Resolved|taint.ParsedURL) || t.Input.IsPiece:
		// Properties such as path.name and address.is_private are modelled as calls.
		for _, model := range f.Models.Lookup("." + name) {
			if model.Guard != "" {
				return f.applyGuard(model, &Call{At: at, Name: name, Receiver: v, Args: f.NewList(at)})
			}
		}
		return f.pieces(v, name)
	}
	return v.Retaint(func(t *taint.Taint) {
		t.Input = f.Inputs.Field(t.Input, name)
		t.Marks &^= listMarks
	})
}

// namesOf returns the names that an object is known to have.
func (f *Frame) namesOf(o *value.Option) (names []string) {
	holders := []*value.Object{o.Object}
	switch o.Kind {
	case value.Record:
		f.steps -= len(o.Object.Order) / optionsPerStep
		return o.Object.Order
	case value.Module:
		holders = exportsOf(o.Object)
		for _, base := range o.Object.Bases.Only(value.Module) {
			holders = append(holders, exportsOf(base.Object)...)
		}
	case value.Instance, value.Class:
		holders = f.Lineage(o.Object)
	}
	for _, holder := range holders {
		for name := range holder.Fields.All() {
			names = append(names, name)
		}
	}
	f.steps -= len(names)
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), isHiddenName)
}

func isHiddenName(name string) bool {
	return name == "" || name == "constructor" || ir.IsInternal(name) || len(name) > 2 && strings.HasPrefix(name, "__")
}
