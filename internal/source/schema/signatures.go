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
	if p.Name == "ctx" || p.Name == "hass" || isDependency(p.Default, 0) || isDependency(p.Type, 2) {
		return true
	}
	if p.Type == nil {
		return p.Name == "self"
	}
	if p.Type.Op == ir.Text && strings.Contains(p.Type.Text, "Context") {
		return true
	}
	return slices.ContainsFunc(f.Annotation(handler, p.Type), isFrameworkType)
}

// isDependency reports whether a default asks for a dependency, or an annotation does within some depth.
func isDependency(n *ir.Node, depth int) bool {
	switch {
	case n == nil:
		return false
	case n.Op == ir.Call:
		callee := n.Args[0].Text
		return callee == "Depends" || callee == "Security" || callee == "Inject" || strings.HasPrefix(callee, "Current")
	}
	return depth > 0 && slices.ContainsFunc(n.Args, func(part *ir.Node) bool { return isDependency(part, depth-1) })
}

// No caller can send a library's object whose class ends in one of these. A dot asks for the whole name.
var frameworkClasses = []string{
	"Session", "Connection", "Client", "Pool", "BackgroundTasks", "FastMCP", "FastAPI", "HomeAssistant",
	".Engine", ".AsyncEngine", ".Cursor", ".Response", ".Logger", ".State", ".Server",
}

func isFrameworkType(t value.Option) bool {
	switch {
	case t.Kind == value.Class:
		return strings.HasSuffix(t.Object.Code.Name, "Context")
	case strings.HasSuffix(t.Text, ".Annotated[]") && t.Object != nil:
		return slices.ContainsFunc(slices.Concat(t.Object.Items...), func(part value.Option) bool {
			return strings.HasSuffix(part.Text, ".Depends()") || part.Kind == value.External && strings.HasSuffix(part.Text, ".Context")
		})
	}
	return strings.Contains(t.Text, "Context") ||
		slices.ContainsFunc(frameworkClasses, func(class string) bool { return strings.HasSuffix(t.Text, class) })
}
