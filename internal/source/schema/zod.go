package schema

import (
	"iter"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/source/interp"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/models"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

// IsSchema reports whether a value comes from zod.
func (r *Reader) IsSchema(o *value.Option) bool {
	return o.Kind == value.External && (strings.HasPrefix(o.Text, "zod.") || strings.HasPrefix(o.Text, "zod("))
}

// chainOf returns the arguments of each call in a chain such as z.string().regex(r).describe(d), the last call first.
func chainOf(o *value.Option) iter.Seq[*value.Object] {
	return func(yield func(*value.Object) bool) {
		for args := o.Object; args != nil && args.Receiver != nil; args = args.Receiver.Object {
			if !yield(args) {
				return
			}
		}
	}
}

func (r *Reader) readZod(f *interp.Frame, o *value.Option, depth int) *Shape {
	const maxChainLength = 64
	var chain []*value.Object
	for args := range chainOf(o) {
		if len(chain) == maxChainLength {
			break
		}
		chain = append(chain, args)
	}
	s := unread()
	for i, args := range slices.Backward(chain) {
		name := models.LastOf(args.Receiver.Text)
		if i == len(chain)-1 {
			s = r.zodType(f, name, args, depth+1)
			PlaceAt(s.Keywords, args.Site)
		} else {
			s = r.zodModifier(f, s, name, args, depth+1)
		}
	}
	return s
}

// zodType reads the first call of a chain.
func (r *Reader) zodType(f *interp.Frame, name string, args *value.Object, depth int) *Shape {
	first := args.Argument(0)
	switch name {
	case "string", "number", "boolean":
		s := OfType(name)
		s.Keywords.Set("description", r.Prose(f.Member(first.Only(value.Record), "description", args.Site)))
		return s
	case "null":
		return OfType(name)
	case "int", "bigint":
		return OfType("integer")
	case "url", "email", "uuid", "date":
		return r.zodModifier(f, OfType("string"), name, args, depth)
	case "object", "strictObject", "looseObject":
		return r.zodModifier(f, OfType("object"), "extend", args, depth)
	case "record":
		return OfType("object")
	case "array":
		return r.zodModifier(f, r.read(f, first, depth), name, args, depth)
	case "enum", "nativeEnum", "literal":
		given := first.Only(value.List, value.Text, value.Number, value.Boolean)
		members := f.ListValues(first.Only(value.Record), args.Site)
		allowed := f.AsList(value.Join(given, members), args.Site).Items
		return r.enumeration(f, f.NewList(args.Site, allowed...).Value(), depth)
	case "union", "discriminatedUnion":
		s := unconstrained()
		for _, choice := range f.AsList(args.Argument(len(args.Items)-1), args.Site).Items {
			s.choices = append(s.choices, r.read(f, choice, depth))
		}
		return s
	case "optional", "nullable", "preprocess", "toJSONSchema", "zodToJsonSchema":
		inner := value.Join(first.Only(value.External, value.Record), args.Argument(1).Only(value.External))
		return r.zodModifier(f, r.read(f, inner, depth), name, args, depth)
	case "any", "unknown":
		return unconstrained()
	}
	return unread()
}

// zodModifier applies a later call of a chain.
func (r *Reader) zodModifier(f *interp.Frame, s *Shape, name string, args *value.Object, depth int) *Shape {
	first := args.Argument(0)
	switch name {
	case "describe":
		s.Keywords.Set("description", r.Prose(first))
	case "meta":
		for _, member := range r.data(f, first, depth).All() {
			s.Keywords.Set(member.Key, member)
		}
	case "default", "catch":
		r.setDefault(f, s, first, depth)
	case "optional", "nullish":
		s.isOptional = true
	case "int":
		s.Keywords.Set("type", String("integer", nil))
	case "regex":
		if o := first.First(value.Pattern); o != nil {
			s.Keywords.Set("pattern", String(o.Text[1:strings.LastIndexByte(o.Text, '/')], args.Site))
		}
	case "startsWith":
		s.Keywords.Set("pattern", String("^"+strings.ReplaceAll(first.Literal(), ".", `\.`), args.Site))
	case "email", "uuid", "date":
		s.Keywords.Set("format", String(name, nil))
	case "url":
		s.Keywords.Set("format", String("uri", nil))
	case "datetime":
		s.Keywords.Set("format", String("date-time", nil))
	case "strict":
		s.Keywords.Set("additionalProperties", &datum.Node{Kind: datum.Literal, Text: "false"})
	case "refine":
		s.predicates = value.Join(s.predicates, first.Only(value.Function))
	case "transform":
		s.validators = value.Join(s.validators, first.Only(value.Function))
	case "array":
		array := OfType("array")
		array.items = s
		return array
	case "or":
		union := unconstrained()
		union.choices = []*Shape{s, r.read(f, first, depth)}
		return union
	case "extend", "merge", "and":
		for _, p := range r.readFields(f, first, depth).Properties {
			s.setProperty(p.Name, p.Shape)
		}
	case "pick", "omit":
		s.Properties = slices.DeleteFunc(s.Properties, func(p Property) bool {
			isListed := f.Member(first, p.Name, args.Site).Has(value.Boolean)
			return isListed == (name == "omit")
		})
	}
	return s
}

// Fields is schema.shape: the fields of every object and extend in the chain.
func (r *Reader) Fields(f *interp.Frame, schema *value.Option, at *ir.Node) value.Value {
	const maxRecords = 12
	var records []value.Value
	for args := range chainOf(schema) {
		if len(records) == maxRecords {
			break
		}
		switch first := args.Argument(0); models.LastOf(args.Receiver.Text) {
		case "object", "strictObject", "looseObject", "extend":
			records = append(records, first.Only(value.Record))
		case "merge":
			if other := first.First(value.External); other != nil && other.Object != nil && other.Object.ID < args.ID {
				records = append(records, r.Fields(f, other, at))
			}
		}
	}
	slices.Reverse(records)
	return f.MergeRecords(f.NewRecord(at), records...)
}

// Validate is parse and safeParse.
func (r *Reader) Validate(f *interp.Frame, call *interp.Call) value.Value {
	v := call.Args.Argument(0).OrAnything()
	var proved *taint.Facts
	if v.CarriesTaint() {
		proved = r.Read(f, call.Receiver).Proves(f, v, call.At)
	}
	if !strings.Contains(call.Name, "safeParse") {
		f.Learn(proved)
		return v
	}
	success := f.NewRecord(call.At)
	success.Set("success", value.Value{value.Bool(true)})
	success.Set("data", v)
	success.Version = 0
	failure := f.NewRecord(call.At)
	failure.Set("success", value.Value{value.Bool(false)})
	failure.Set("error", value.Value{{Truth: value.Yes}})
	failure.Version = 0
	return value.Join(success.Value().Under(proved), failure.Value())
}
