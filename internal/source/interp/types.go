package interp

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/models"
	"github.com/toolfence/toolfence/internal/source/value"
)

const maxTypeDepth = 12

// genericType returns a type with arguments, such as Literal["a", "b"].
func genericType(name string, args *value.Object) value.Value {
	return value.Value{{Kind: value.External, Text: name + "[]", Object: args}}
}

// typed lets an annotation say what an unknown value is.
func (f *Frame) typed(v value.Value, annotation *ir.Node) value.Value {
	if annotation == nil || !v.Has(value.Unknown) || v.Has(value.Instance) {
		return v
	}
	var known value.Value
	for _, t := range f.typesIn(f.Eval(annotation), 0) {
		switch {
		case t.Kind == value.Class && !f.IsEnumeration(t.Object):
			known = value.Join(known, f.specimen(t.Object))
		case t.Kind == value.External && f.isModelledClass(t.Text):
			known = value.Join(known, f.Library(t.Text+"()"))
		}
	}
	if known == nil {
		return v
	}
	return value.Join(v.Without(value.Unknown), known)
}

func (f *Frame) isModelledClass(name string) bool {
	return strings.Contains(name, ".") && f.Models.Knows(name) && !strings.HasPrefix(name, "typing") && !strings.Contains(name, "Context")
}

// Annotation returns the types that an annotation in a function's signature allows, or nil if there is none.
func (f *Frame) Annotation(function *value.Option, annotation *ir.Node) value.Value {
	if annotation == nil {
		return nil
	}
	around := f.NewFrame(function.Object.Outer)
	return around.typesIn(around.Eval(annotation), 0)
}

// typesIn takes unions and Optional apart.
func (f *Frame) typesIn(annotation value.Value, depth int) value.Value {
	return f.each(annotation, func(o *value.Option) (types value.Value) {
		if o.Kind == value.Text {
			return f.Lookup(o.Text).Only(value.Class) // a forward reference
		}
		name := models.LastOf(o.Text)
		isUnion := o.Kind == value.External && o.Object != nil && (name == "Union[]" || name == "Optional[]")
		if !isUnion || depth == maxTypeDepth {
			return o.Value()
		}
		for _, item := range o.Object.Items {
			f.steps--
			types = value.Join(types, f.typesIn(item, depth+1))
		}
		return types
	})
}

// harmlessTypes are those whose values are written with digits and little else.
var harmlessTypes = []string{
	"int", "float", "bool", "complex", "number", "boolean", "bigint", "Date", "decimal.Decimal", "uuid.UUID", "numbers.Number",
	"datetime.date", "datetime.datetime", "datetime.time", "datetime.timedelta",
}

// hasType knows that what is no string, or is a number or a date, carries no attack.
func (f *Frame) hasType(v, types value.Value) value.Value {
	if types.Is(value.List) {
		types = f.Elements(types)
	}
	types = f.typesIn(types, 0)
	mayHarm := func(o value.Option) bool { return o.Kind != value.External || !slices.Contains(harmlessTypes, o.Text) }
	if types != nil && !slices.ContainsFunc(types, mayHarm) {
		return value.Verdict(v.RulesOut(hazard.All), nil)
	}
	if types.Is(value.External) && (types[0].Text == "str" || types[0].Text == "string") {
		if o := v.First(value.Tainted); o != nil && o.Taint.Input.Parent != nil {
			return value.Verdict(nil, v.RulesOut(hazard.All))
		}
	}
	return value.Verdict(nil, nil)
}
