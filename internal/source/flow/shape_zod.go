package flow

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/models"
)

func isSchema(o *option) bool {
	return o.kind == external && (strings.HasPrefix(o.text, "zod.") || strings.HasPrefix(o.text, "zod("))
}

// shapeOfSchema reads whatever a program gives as a schema.
func (f *frame) shapeOfSchema(v value, depth int) *shape {
	if f.steps -= shapeSteps; depth > 2*maxShapeDepth || f.steps < 0 {
		return shapeOf("")
	}
	for i := range v {
		switch o := &v[i]; {
		case o.kind == class:
			return f.shapeOfType(value{*o}, depth)
		case isSchema(o) && o.object != nil:
			return f.shapeOfZod(o, depth)
		case o.kind == record && (o.object.fields["type"].has(text) || o.object.fields["properties"].has(record)):
			if n := f.data(value{*o}, depth); n != nil {
				return &shape{keywords: n}
			}
		case o.kind == record:
			return f.shapeOfFields(value{*o}, depth)
		}
	}
	return shapeOf("")
}

// shapeOfZod reads a chain of calls, such as z.string().regex(r).describe(d), from its start.
func (f *frame) shapeOfZod(o *option, depth int) *shape {
	const longestChain = 64
	var chain []*object
	for args := o.object; args != nil && args.receiver != nil && len(chain) < longestChain; args = args.receiver.object {
		chain = append(chain, args)
	}
	s := shapeOf("")
	for i, args := range slices.Backward(chain) {
		if name := models.LastOf(args.receiver.text); i == len(chain)-1 {
			s = f.zodType(name, args, depth+1)
			s.keywords.File, s.keywords.Line = args.site.Module.Path, int(args.site.Line)
		} else {
			s = f.zodModifier(s, name, args, depth+1)
		}
	}
	return s
}

func (f *frame) zodType(name string, args *object, depth int) *shape {
	first := args.argument(0)
	var s *shape
	switch name {
	case "string", "number", "boolean", "null":
		s = shapeOf(name)
	case "int", "bigint":
		s = shapeOf("integer")
	case "url", "email", "uuid", "date":
		return f.zodModifier(shapeOf("string"), name, args, depth)
	case "object", "strictObject", "looseObject":
		s = f.zodModifier(shapeOf("object"), "extend", args, depth)
	case "record":
		s = shapeOf("object")
	case "array":
		return f.zodModifier(f.shapeOfSchema(first, depth), name, args, depth)
	case "enum", "nativeEnum", "literal":
		s = shapeOf("string")
		allowed := f.data(f.newList(args.site, f.asList(join(first.only(list, text, number, boolean), f.valuesOf(first.only(record), args.site)), args.site).items...).value(), depth)
		s.keywords.Set("enum", allowed)
	case "union", "discriminatedUnion":
		s = &shape{keywords: &datum.Node{Kind: datum.Map}}
		for _, choice := range f.asList(args.argument(len(args.items)-1), args.site).items {
			s.choices = append(s.choices, f.shapeOfSchema(choice, depth))
		}
	case "optional", "nullable", "preprocess", "toJSONSchema", "zodToJsonSchema":
		return f.zodModifier(f.shapeOfSchema(join(first.only(external, record), args.argument(1).only(external)), depth), name, args, depth)
	case "any", "unknown":
		s = &shape{keywords: &datum.Node{Kind: datum.Map}}
	default:
		s = shapeOf("")
	}
	if name == "string" || name == "number" || name == "boolean" {
		s.keywords.Set("description", f.prose(f.member(first.only(record), "description", args.site)))
	}
	return s
}

func (f *frame) zodModifier(s *shape, name string, args *object, depth int) *shape {
	switch first := args.argument(0); name {
	case "describe":
		s.keywords.Set("description", f.prose(first))
	case "meta":
		for _, member := range f.data(first, depth).All() {
			s.keywords.Set(member.Key, member)
		}
	case "default", "catch":
		s.keywords.Set("default", f.data(first, depth))
		s.isOptional = true
	case "optional", "nullish":
		s.isOptional = true
	case "int":
		s.keywords.Set("type", stringAt("integer", nil))
	case "regex":
		if o := first.first(pattern); o != nil {
			s.keywords.Set("pattern", stringAt(o.text[1:strings.LastIndexByte(o.text, '/')], args.site))
		}
	case "startsWith":
		s.keywords.Set("pattern", stringAt("^"+strings.ReplaceAll(first.literal(), ".", `\.`), args.site))
	case "url", "email", "uuid", "date", "datetime":
		s.keywords.Set("format", stringAt(strings.NewReplacer("url", "uri", "datetime", "date-time").Replace(name), nil))
	case "strict":
		s.keywords.Set("additionalProperties", &datum.Node{Kind: datum.Literal, Text: "false"})
	case "refine":
		s.predicates = join(s.predicates, first.only(function))
	case "transform":
		s.validators = join(s.validators, first.only(function))
	case "array":
		items := s
		s = shapeOf("array")
		s.items = items
	case "or":
		return &shape{keywords: &datum.Node{Kind: datum.Map}, choices: []*shape{s, f.shapeOfSchema(first, depth)}}
	case "extend", "merge", "and":
		for _, p := range f.shapeOfFields(first, depth).properties {
			s.setProperty(p.name, p.shape)
		}
	case "pick", "omit":
		s.properties = slices.DeleteFunc(s.properties, func(p property) bool {
			return f.member(first, p.name, args.site).has(boolean) == (name == "omit")
		})
	}
	return s
}

// shapeOfFields reads {a: z.string()}, even where a field is called type.
func (f *frame) shapeOfFields(v value, depth int) *shape {
	o := v.first(record)
	if o == nil {
		return f.shapeOfSchema(v, depth)
	}
	s := shapeOf("object")
	for _, name := range o.object.order {
		s.properties = append(s.properties, property{name, f.shapeOfSchema(f.settle(o.object.fields[name]), depth+1)})
	}
	return s
}

// fieldsOfSchema is schema.shape: the fields of every object and extend in the chain.
func (f *frame) fieldsOfSchema(o *option, at *ir.Node) value {
	var records []value
	for args := o.object; args != nil && args.receiver != nil && len(records) < maxShapeDepth; args = args.receiver.object {
		switch first := args.argument(0); models.LastOf(args.receiver.text) {
		case "object", "strictObject", "looseObject", "extend":
			records = append(records, first.only(record))
		case "merge":
			if other := first.first(external); other != nil && other.object != nil && other.object.id < args.id {
				records = append(records, f.fieldsOfSchema(other, at))
			}
		}
	}
	slices.Reverse(records)
	return f.mergeRecords(f.newObject(record, at), records...)
}

// validate is parse and safeParse.
func (f *frame) validate(c *call) value {
	v := c.args.argument(0).orAnything()
	var proved *facts
	if v.carriesTaint() {
		proved = f.factsOf(f.shapeOfSchema(c.receiver, 0), v, c.at)
	}
	if !strings.Contains(c.name, "safeParse") {
		f.facts = both(f.facts, proved)
		return v
	}
	good, bad := f.newObject(record, c.at), f.newObject(record, c.at)
	good.set("success", value{booleanOf(true)})
	good.set("data", v)
	bad.set("success", value{booleanOf(false)})
	bad.set("error", value{{truth: yes}})
	good.version, bad.version = 0, 0
	return join(good.value().under(proved), bad.value())
}
