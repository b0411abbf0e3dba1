package flow

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/models"
)

func jsonTypeOf(name string) string {
	switch strings.ToLower(strings.TrimPrefix(name, "Strict")) {
	case "str", "bytes", "path", "httpurl", "anyurl", "anyhttpurl", "emailstr", "constr", "secretstr":
		return "string"
	case "int", "conint", "positiveint", "nonnegativeint":
		return "integer"
	case "float", "confloat", "decimal", "positivefloat":
		return "number"
	case "bool":
		return "boolean"
	case "list", "set", "tuple", "sequence", "frozenset", "iterable", "conlist":
		return "array"
	case "dict", "mapping":
		return "object"
	}
	return ""
}

// shapeOfType reads an annotation.
func (f *frame) shapeOfType(v value, depth int) *shape {
	if f.steps -= shapeSteps; len(v) == 0 || depth > maxShapeDepth || f.steps < 0 {
		return shapeOf("")
	}
	switch o := &v[0]; o.kind {
	case nothing:
		return shapeOf("null")
	case text:
		return f.shapeOfType(f.lookup(o.text), depth+1)
	case class:
		return f.shapeOfClass(o.object, depth+1)
	case external:
		return f.shapeOfLibraryType(o, depth+1)
	}
	return shapeOf("")
}

func (f *frame) shapeOfLibraryType(o *option, depth int) *shape {
	name := strings.TrimRight(models.LastOf(o.text), "[]()")
	var args []value
	if o.object != nil {
		args = o.object.items
	}
	s := shapeOf(jsonTypeOf(name))
	switch {
	case name == "UUID", name == "date", name == "datetime":
		s = shapeOf("string")
		s.keywords.Set("format", stringAt(strings.Replace(strings.ToLower(name), "datetime", "date-time", 1), nil))
	case name == "Any":
		s.isUnread = false
	case name == "constr":
		f.applyField(s, value{*o}, depth)
	case args == nil:
	case name == "Literal":
		s = shapeOf("string")
		s.keywords.Set("enum", f.data(f.newList(o.object.site, args...).value(), depth))
	case name == "Annotated", name == "NotRequired", name == "Required":
		s = f.shapeOfType(args[0], depth)
		for _, note := range args[1:] {
			f.applyField(s, note, depth)
		}
	case name == "Optional", name == "Union":
		if args = slices.DeleteFunc(slices.Clone(args), func(arg value) bool { return arg.has(nothing) }); len(args) == 1 {
			return f.shapeOfType(args[0], depth)
		}
		s.isUnread = false
		for _, choice := range args {
			s.choices = append(s.choices, f.shapeOfType(choice, depth))
		}
	case jsonTypeOf(name) == "array":
		s.items = f.shapeOfType(args[0], depth)
	}
	return s
}

// applyField takes in Field(...), a validator, or the plain string that Annotated may carry.
func (f *frame) applyField(s *shape, note value, depth int) {
	if note.has(text) {
		s.keywords.Set("description", f.prose(note))
	}
	o := note.first(external)
	if o == nil || o.object == nil {
		return
	}
	for _, key := range []string{"description", "title"} {
		s.keywords.Set(key, f.prose(o.object.fields[key]))
	}
	s.keywords.Set("pattern", f.prose(o.object.argument(-1, "pattern", "regex")))
	s.keywords.Set("examples", f.data(o.object.fields["examples"], depth))
	if strings.HasSuffix(o.text, "Validator()") {
		s.validators = join(s.validators, o.object.argument(0).only(function))
	} else if fallback := o.object.argument(0, "default", "default_factory"); fallback != nil && !fallback.has(unknown) {
		s.keywords.Set("default", f.data(fallback, depth))
		s.isOptional = true
	}
}

func (f *frame) shapeOfClass(c *object, depth int) *shape {
	if f.isEnumeration(c) {
		s := shapeOf("string")
		s.keywords.Set("enum", f.data(f.valuesOf(c.value(), c.site), depth))
		return s
	}
	s := shapeOf("object")
	if f.active[c] > 0 {
		return s
	}
	f.active[c]++
	defer func() { f.active[c]-- }()
	if doc := c.code.Doc; doc != nil {
		s.keywords.Set("description", stringAt(strings.TrimSpace(doc.Text), doc))
	}
	for _, ancestor := range slices.Backward(f.lineage(c)) {
		within := f.newFrame(ancestor.outer, nil)
		for _, field := range ancestor.code.Params {
			s.setProperty(field.Name, within.shapeOfParameter(field, depth))
		}
		for _, p := range s.properties {
			p.validators = join(p.validators, join(ancestor.validators[p.name], ancestor.validators["*"]))
		}
	}
	return s
}

func (f *frame) shapeOfParameter(p ir.Param, depth int) *shape {
	s := &shape{keywords: &datum.Node{Kind: datum.Map}}
	if p.Type != nil {
		s = f.shapeOfType(f.eval(p.Type), depth)
	}
	s.keywords.File, s.keywords.Line = p.At.Module.Path, int(p.At.Line)
	if p.Default == nil {
		return s
	}
	if fallback := f.eval(p.Default); fallback.has(external) {
		f.applyField(s, fallback, depth)
	} else {
		s.keywords.Set("default", f.data(fallback, depth))
		s.isOptional = true
	}
	return s
}

// shapeOfSignature is the schema that a Python framework makes of a function.
func (f *frame) shapeOfSignature(handler *option) *shape {
	s, within := shapeOf("object"), f.newFrame(handler.object.outer, nil)
	for i, p := range handler.object.code.Params {
		if p.Kind == ir.Single && !f.isContext(p, handler) && (i > 0 || handler.self == nil) {
			s.properties = append(s.properties, property{p.Name, within.shapeOfParameter(p, 0)})
		}
	}
	return s
}

// modelMethod returns nil for a method that pydantic's models do not have.
func (f *frame) modelMethod(o *option, name string, c *call) value {
	switch name {
	case "model_json_schema", "schema":
		return value{*o}.only(class)
	case "model_dump", "dict", "model_copy", "_asdict":
		return f.copyOf(value{*o}, c.at)
	case "model_validate", "parse_obj":
		if o.kind == class {
			args := f.newList(c.at)
			f.mergeRecords(args, c.args.argument(0))
			return f.instantiate(o.object, c.with(args))
		}
	}
	return nil
}
