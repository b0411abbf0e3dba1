// Package schema works out what shape a program's schemas give to data, whether they are written with zod, as type
// annotations or as JSON Schema. A shape can be listed as JSON Schema, or enforced on input to learn what it rules out.
package schema

import (
	"slices"

	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/value"
)

// Shape is a schema in the one form that all notations are read into.
type Shape struct {
	// Keywords holds all of its JSON Schema but the parts below.
	Keywords   *datum.Node
	Properties []Property
	// IsUnread is set if it could not be worked out.
	IsUnread bool

	items      *Shape
	choices    []*Shape
	isOptional bool
	// predicates must return true. validators must not throw, and what they return takes the value's place.
	predicates, validators value.Value
}

// Property is a named part of an object's shape.
type Property struct {
	Name string
	*Shape
}

// String returns a string that is placed at a node, which may be nil.
func String(text string, at *ir.Node) *datum.Node {
	n := &datum.Node{Kind: datum.String, Text: text}
	if at != nil {
		PlaceAt(n, at)
	}
	return n
}

// PlaceAt records where a piece of data is written, and returns it.
func PlaceAt(n *datum.Node, at *ir.Node) *datum.Node {
	n.File = at.Module.Path
	n.Line = int(at.Line)
	return n
}

func unconstrained() *Shape { return &Shape{Keywords: &datum.Node{Kind: datum.Map}} }

func unread() *Shape {
	s := unconstrained()
	s.IsUnread = true
	return s
}

// OfType returns the shape that asks for one of JSON's types, and nothing more.
func OfType(jsonType string) *Shape {
	s := unconstrained()
	s.Keywords.Set("type", String(jsonType, nil))
	return s
}

// FromJSON reads a JSON Schema.
func FromJSON(n *datum.Node) *Shape {
	s := &Shape{Keywords: n}
	for _, member := range n.Get("properties").All() {
		s.Properties = append(s.Properties, Property{Name: member.Key, Shape: FromJSON(member)})
	}
	if items := n.Get("items"); items != nil {
		s.items = FromJSON(items)
	}
	return s
}

func (s *Shape) setProperty(name string, to *Shape) {
	s.Properties = slices.DeleteFunc(s.Properties, func(p Property) bool { return p.Name == name })
	s.Properties = append(s.Properties, Property{Name: name, Shape: to})
}

// JSON returns the shape as a server would list it.
func (s *Shape) JSON() *datum.Node {
	out := *s.Keywords
	out.Children = slices.Clone(out.Children)
	if s.IsUnread && out.Get("type") == nil {
		out.Set("$ref", String("#/unread", nil))
	}
	if s.Properties != nil {
		s.listProperties(&out)
	}
	if s.items != nil {
		out.Set("items", s.items.JSON())
	}
	if s.choices != nil {
		choices := &datum.Node{Kind: datum.List}
		for _, choice := range s.choices {
			choices.Children = append(choices.Children, choice.JSON())
		}
		out.Set("anyOf", choices)
	}
	return &out
}

func (s *Shape) listProperties(out *datum.Node) {
	properties := &datum.Node{Kind: datum.Map}
	required := &datum.Node{Kind: datum.List}
	for _, p := range s.Properties {
		member := p.JSON()
		member.Key = p.Name
		properties.Children = append(properties.Children, member)
		if !p.isOptional {
			required.Children = append(required.Children, String(p.Name, nil))
		}
	}
	out.Set("properties", properties)
	if required.Children != nil {
		out.Set("required", required)
	}
}
