package schema

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/source/interp"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/models"
	"github.com/toolfence/toolfence/internal/source/value"
)

// typeNamed returns the shape of a built-in type, or of one of pydantic's.
func typeNamed(name string) *Shape {
	switch strings.ToLower(strings.TrimPrefix(name, "Strict")) {
	case "str", "bytes", "path", "httpurl", "anyurl", "anyhttpurl", "emailstr", "constr", "secretstr":
		return OfType("string")
	case "int", "conint", "positiveint", "nonnegativeint":
		return OfType("integer")
	case "float", "confloat", "decimal", "positivefloat":
		return OfType("number")
	case "bool":
		return OfType("boolean")
	case "list", "set", "tuple", "sequence", "frozenset", "iterable", "conlist":
		return OfType("array")
	case "dict", "mapping":
		return OfType("object")
	}
	return unread()
}

var formatsOfTypes = map[string]string{"UUID": "uuid", "date": "date", "datetime": "date-time"}

// ReadType reads the value of an annotation.
func (r *Reader) ReadType(f *interp.Frame, v value.Value) *Shape { return r.readType(f, v, 0) }

func (r *Reader) readType(f *interp.Frame, v value.Value, depth int) *Shape {
	f.Spend(stepsPerShape)
	if len(v) == 0 || depth > maxTypeDepth || f.IsExhausted() {
		return unread()
	}
	switch o := &v[0]; o.Kind {
	case value.Nothing:
		return OfType("null")
	case value.Text:
		return r.readType(f, f.Lookup(o.Text), depth+1) // a forward reference
	case value.Class:
		return r.readClass(f, o.Object, depth+1)
	case value.External:
		return r.readLibraryType(f, o, depth+1)
	}
	return unread()
}

func (r *Reader) readLibraryType(f *interp.Frame, o *value.Option, depth int) *Shape {
	name := strings.TrimRight(models.LastOf(o.Text), "[]()")
	var args []value.Value
	if o.Object != nil {
		args = o.Object.Items
	}
	s := typeNamed(name)
	switch {
	case formatsOfTypes[name] != "":
		s = OfType("string")
		s.Keywords.Set("format", String(formatsOfTypes[name], nil))
	case name == "Any":
		s = unconstrained()
	case name == "constr":
		r.applyMetadata(f, s, o.Value(), depth)
	case args == nil:
	case name == "Literal":
		s = r.enumeration(f, f.NewList(o.Object.Site, args...).Value(), depth)
	case name == "Annotated", name == "NotRequired", name == "Required":
		s = r.readType(f, args[0], depth)
		for _, metadata := range args[1:] {
			r.applyMetadata(f, s, metadata, depth)
		}
	case name == "Optional", name == "Union":
		s = r.readUnion(f, args, depth)
	case s.Keywords.Get("type").Value() == "array":
		s.items = r.readType(f, args[0], depth)
	}
	return s
}

func (r *Reader) enumeration(f *interp.Frame, allowed value.Value, depth int) *Shape {
	s := OfType("string")
	s.Keywords.Set("enum", r.data(f, allowed, depth))
	return s
}

func (r *Reader) readUnion(f *interp.Frame, types []value.Value, depth int) *Shape {
	types = slices.DeleteFunc(slices.Clone(types), func(t value.Value) bool { return t.Has(value.Nothing) })
	if len(types) == 1 {
		return r.readType(f, types[0], depth)
	}
	s := unconstrained()
	for _, choice := range types {
		s.choices = append(s.choices, r.readType(f, choice, depth))
	}
	return s
}

// applyMetadata takes in Field(...), a validator, or the plain string that Annotated may carry.
func (r *Reader) applyMetadata(f *interp.Frame, s *Shape, metadata value.Value, depth int) {
	if metadata.Has(value.Text) {
		s.Keywords.Set("description", r.Prose(metadata))
	}
	args := metadata.LibraryArguments()
	if args == nil {
		return
	}
	s.Keywords.Set("description", r.Prose(args.Keyword("description")))
	s.Keywords.Set("title", r.Prose(args.Keyword("title")))
	s.Keywords.Set("pattern", r.Prose(args.Keyword("pattern", "regex")))
	s.Keywords.Set("examples", r.data(f, args.Keyword("examples"), depth))
	if strings.HasSuffix(metadata.First(value.External).Text, "Validator()") {
		s.validators = value.Join(s.validators, args.Argument(0).Only(value.Function))
	} else if fallback := args.Argument(0, "default", "default_factory"); fallback != nil && !fallback.Has(value.Unknown) {
		r.setDefault(f, s, fallback, depth)
	}
}

func (r *Reader) setDefault(f *interp.Frame, s *Shape, fallback value.Value, depth int) {
	s.Keywords.Set("default", r.data(f, fallback, depth))
	s.isOptional = true
}

func (r *Reader) readClass(f *interp.Frame, class *value.Object, depth int) *Shape {
	if f.IsEnumeration(class) {
		return r.enumeration(f, f.ListValues(class.Value(), class.Site), depth)
	}
	s := OfType("object")
	if r.open[class] {
		return s
	}
	r.open[class] = true
	defer delete(r.open, class)

	if doc := class.Code.Doc; doc != nil {
		s.Keywords.Set("description", String(strings.TrimSpace(doc.Text), doc))
	}
	for _, ancestor := range slices.Backward(f.Lineage(class)) {
		around := f.NewFrame(ancestor.Outer)
		for _, field := range ancestor.Code.Params {
			s.setProperty(field.Name, r.readParameter(around, field, depth))
		}
		for _, p := range s.Properties {
			p.validators = value.Join(p.validators, value.Join(ancestor.Validators[p.Name], ancestor.Validators["*"]))
		}
	}
	return s
}

// Constructed holds the fields of one of pydantic's models to its class.
func (r *Reader) Constructed(f *interp.Frame, instance *value.Object, at *ir.Node) {
	if strings.HasPrefix(f.LibraryBase(instance), "pydantic") {
		r.ReadType(f, instance.Bases).Enforce(f, instance.Value(), at)
	}
}
