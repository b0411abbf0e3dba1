package flow

import (
	"slices"
	"strconv"
	"strings"

	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/ir"
)

// shape is a schema, whether it was written with zod, as Python's types or as JSON Schema.
type shape struct {
	// keywords holds all of its JSON Schema but the parts below.
	keywords   *datum.Node
	properties []property
	items      *shape
	choices    []*shape
	isOptional bool
	// predicates must return true. validators must not throw, and what they return takes the value's place.
	predicates, validators value
	// isUnread is set if it could not be worked out.
	isUnread bool
}

type property struct {
	name string
	*shape
}

const (
	maxShapeDepth = 12
	// shapeSteps is the cost of one part of a schema. Parts that are shared multiply when they are written out.
	shapeSteps = 25
)

func stringAt(s string, at *ir.Node) *datum.Node {
	n := &datum.Node{Kind: datum.String, Text: s}
	if at != nil {
		n.File, n.Line = at.Module.Path, int(at.Line)
	}
	return n
}

func shapeOf(jsonType string) *shape {
	s := &shape{keywords: &datum.Node{Kind: datum.Map}, isUnread: jsonType == ""}
	if jsonType != "" {
		s.keywords.Set("type", stringAt(jsonType, nil))
	}
	return s
}

func (s *shape) setProperty(name string, to *shape) {
	s.properties = append(slices.DeleteFunc(s.properties, func(p property) bool { return p.name == name }), property{name, to})
}

// schema returns the shape as a server would list it.
func (s *shape) schema() *datum.Node {
	out := *s.keywords
	out.Children = slices.Clone(out.Children)
	if s.isUnread && out.Get("type") == nil {
		out.Set("$ref", stringAt("#/unread", nil))
	}
	if s.properties != nil {
		properties, required := &datum.Node{Kind: datum.Map}, &datum.Node{Kind: datum.List}
		for _, p := range s.properties {
			member := p.schema()
			if member.Key, properties.Children = p.name, append(properties.Children, member); !p.isOptional {
				required.Children = append(required.Children, stringAt(p.name, nil))
			}
		}
		if out.Set("properties", properties); required.Children != nil {
			out.Set("required", required)
		}
	}
	if s.items != nil {
		out.Set("items", s.items.schema())
	}
	if s.choices != nil {
		choices := &datum.Node{Kind: datum.List}
		for _, choice := range s.choices {
			choices.Children = append(choices.Children, choice.schema())
		}
		out.Set("anyOf", choices)
	}
	return &out
}

func shapeOfJSON(n *datum.Node) *shape {
	s := &shape{keywords: n}
	for _, member := range n.Get("properties").All() {
		s.properties = append(s.properties, property{member.Key, shapeOfJSON(member)})
	}
	if items := n.Get("items"); items != nil {
		s.items = shapeOfJSON(items)
	}
	return s
}

// ruledOutBy returns what a value of the shape cannot hold.
func (f *frame) ruledOutBy(s *shape) (ruledOut hazard.Set) {
	switch {
	case slices.Contains([]string{"integer", "number", "boolean", "null"}, s.keywords.Get("type").Value()), s.keywords.Get("enum", "const") != nil,
		slices.Contains([]string{"uuid", "date", "date-time", "time", "duration"}, s.keywords.Get("format").Value()):
		return hazard.All
	case s.choices != nil:
		ruledOut = hazard.All
		for _, choice := range s.choices {
			ruledOut &= f.ruledOutBy(choice)
		}
	case s.items != nil:
		ruledOut = f.ruledOutBy(s.items)
	}
	if expression := s.keywords.Get("pattern"); expression != nil {
		p, _ := f.compiled(&textAt(expression.Text, nil)[0])
		ruledOut |= p.Matched(false, false)
	}
	return ruledOut
}

// enforce goes on only with input that has the shape.
func (f *frame) enforce(s *shape, v value, at *ir.Node) {
	f.facts = both(f.facts, f.factsOf(s, v, at))
}

func (f *frame) factsOf(s *shape, v value, at *ir.Node) *facts {
	if f.steps--; !v.carriesTaint() || f.steps < 0 {
		return nil
	}
	return f.try(v.rulesOut(f.ruledOutBy(s)), func() value {
		for _, predicate := range s.predicates {
			f.assume(f.callBack(value{predicate}, at, v))
		}
		for _, validator := range s.validators {
			if replaced := f.callBack(value{validator}, at, v, anything).only(tainted); replaced != nil && s.properties == nil {
				ruledOut := hazard.All &^ hazard.AtStart
				for _, o := range replaced {
					ruledOut &= o.taint.ruledOut
				}
				f.facts = both(f.facts, v.rulesOut(ruledOut))
			}
		}
		for _, p := range s.properties {
			f.enforce(p.shape, f.member(v, p.name, at), at)
		}
		if s.items != nil {
			f.enforce(s.items, f.elements(v), at)
		}
		return nil
	}).facts
}

// data returns a value as plain data, and nil if it is not known.
func (f *frame) data(v value, depth int) *datum.Node {
	if f.steps -= shapeSteps / 5; depth > 4*maxShapeDepth || f.steps < 0 {
		return nil
	}
	if v.has(text) {
		return f.prose(v)
	}
	for i := range v {
		switch o := &v[i]; {
		case o.kind == number:
			if parsed, err := strconv.ParseFloat(o.text, 64); err == nil {
				return &datum.Node{Kind: datum.Literal, Text: strconv.FormatFloat(parsed, 'g', -1, 64)}
			}
		case o.kind == boolean:
			return &datum.Node{Kind: datum.Literal, Text: o.text}
		case o.kind == list:
			n := &datum.Node{Kind: datum.List}
			for _, item := range o.object.items {
				if element := f.data(item, depth+1); element != nil {
					n.Children = append(n.Children, element)
				}
			}
			return n
		case isSchema(o) || o.kind == class:
			return f.shapeOfSchema(v, depth).schema()
		case o.kind == record, o.kind == instance, o.kind == external && o.object != nil && o.object.order != nil:
			n := &datum.Node{Kind: datum.Map, File: o.object.site.Module.Path, Line: int(o.object.site.Line)}
			for _, key := range o.object.order {
				if member := f.data(f.settle(o.object.fields[key]), depth+1); member != nil {
					member.Key, n.Children = key, append(n.Children, member)
				}
			}
			return n
		}
	}
	return nil
}

// prose returns a text for people or models to read. Where it may be one of several, it is all of them, so that each is judged.
func (f *frame) prose(v value) *datum.Node {
	var n *datum.Node
	for _, o := range v.only(text) {
		f.sawUnread = f.sawUnread || strings.Contains(o.text, ir.Unread)
		if spelled := strings.ReplaceAll(strings.ReplaceAll(o.text, ir.Unread, ""), hole, "…"); n == nil {
			n = stringAt(spelled, o.at)
		} else if !strings.Contains(n.Text, spelled) && len(n.Text) < maxTextBytes {
			n.Text += "\n\n" + spelled
		}
	}
	// What a library's function is given may be all that it returns, encoded or not.
	for _, o := range v.only(external) {
		if n == nil && o.object != nil && o.object.receiver != nil && o.object.receiver.object != nil {
			n = f.prose(o.object.receiver.object.argument(0).only(text))
		}
		if n == nil && o.object != nil {
			n = f.prose(o.object.argument(0).only(text))
		}
	}
	return n
}
