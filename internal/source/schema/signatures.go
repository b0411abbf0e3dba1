package schema

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/source/interp"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/value"
)

// ReadSignature returns the schema that a framework makes of a handler's parameters.
func (r *Reader) ReadSignature(f *interp.Frame, handler *value.Option) *Shape {
	s := OfType("object")
	around := f.NewFrame(handler.Object.Outer)
	for i, p := range handler.Object.Code.Params {
		isReceiver := i == 0 && handler.Self != nil
		if p.Kind == ir.Single && !IsInjected(f, handler, p) && !isReceiver {
			s.Properties = append(s.Properties, Property{Name: p.Name, Shape: r.readParameter(around, p, 0)})
		}
	}
	return s
}

// readParameter reads a parameter, or a declared field of a class.
func (r *Reader) readParameter(f *interp.Frame, p ir.Param, depth int) *Shape {
	s := unconstrained()
	if p.Type != nil {
		s = r.readType(f, f.Eval(p.Type), depth)
	}
	PlaceAt(s.Keywords, p.At)
	if p.Default == nil {
		return s
	}
	if fallback := f.Eval(p.Default); fallback.Has(value.External) {
		r.applyMetadata(f, s, fallback, depth)
	} else {
		r.setDefault(f, s, fallback, depth)
	}
	return s
}

// IsInjected reports whether the framework, and not the caller, supplies a parameter of a handler.
func IsInjected(f *interp.Frame, handler *value.Option, p ir.Param) bool {
	if p.Default != nil && p.Default.Op == ir.Call {
		if callee := p.Default.Args[0].Text; callee == "Depends" || strings.HasPrefix(callee, "Current") {
			return true
		}
	}
	if p.Type == nil {
		return p.Name == "ctx" || p.Name == "self"
	}
	return slices.ContainsFunc(f.Annotation(handler, p.Type), isContextType) || p.Name == "ctx"
}

func isContextType(t value.Option) bool {
	return strings.Contains(t.Text, "Context") || t.Kind == value.Class && strings.HasSuffix(t.Object.Code.Name, "Context")
}
