package probe

import (
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolfence/toolfence/catalog"
)

const (
	maxSchemaDepth = 8
	// maxSchemaParts bounds the work on a schema whose references multiply.
	maxSchemaParts = 2000
	// plainWord is what every string is unless its schema asks for more. No file, table or host has this name.
	plainWord = "toolfence"
)

// path leads to one value of the arguments. An element of a list is its index.
type path []string

func (p path) String() string { return strings.Join(p, ".") }

// builder makes arguments that a tool's schema accepts.
type builder struct {
	root catalog.Value
	// harmlessURL is for strings that must be URLs.
	harmlessURL string
	// parts counts the schemas that have been visited.
	parts int
	// isCutShort is set once freeStrings has met a limit.
	isCutShort bool
	// branch, if it has a name, is a choice that every call makes.
	branch branch
}

// branch is another value for an enum or a boolean at the top, behind which other code may lie.
type branch struct{ name, value string }

func (b *builder) branches() (all []branch) {
	for name, property := range resolve(b.root, b.root).properties() {
		s := resolve(b.root, property)
		if s.typeName() == "boolean" {
			all = append(all, branch{name: name, value: "true"})
		}
		for choice := range s.get("enum").Elements() {
			if choice != s.listedValue() {
				all = append(all, branch{name: name, value: choice.Raw()})
			}
		}
	}
	return all
}

// freeStrings returns the places that take any text.
func (b *builder) freeStrings(v catalog.Value, at path) (places []path) {
	b.parts++
	if b.parts > maxSchemaParts || len(at) > maxSchemaDepth {
		b.isCutShort = true
		return nil
	}
	switch s := resolve(b.root, v); {
	case s.listedValue().Exists():
	case s.typeName() == "object" || at == nil:
		for name, property := range s.properties() {
			places = append(places, b.freeStrings(property, append(slices.Clip(at), name))...)
		}
	case s.typeName() == "array":
		for i, element := range slices.Compact(s.elements()) {
			places = append(places, b.freeStrings(element, append(slices.Clip(at), strconv.Itoa(i)))...)
		}
	case s.typeName() == "string":
		return []path{at}
	}
	return places
}

func quote(text string) string {
	quoted, _ := json.Marshal(text, jsontext.AllowInvalidUTF8(true)) // a string always encodes
	return string(quoted)
}

// within returns the rest of a path that begins with a step, or nil.
func (p path) within(step string) path {
	if len(p) > 0 && p[0] == step {
		return p[1:]
	}
	return nil
}

// arguments returns what is required, with a piece of JSON at one place. An empty piece leaves that place out.
func (b *builder) arguments(place path, piece string) string {
	b.parts = 0
	return b.object(resolve(b.root, b.root), place, piece, 0)
}

func (b *builder) value(v catalog.Value, name string, place path, piece string, depth int) string {
	if place != nil && len(place) == 0 {
		return piece
	}
	b.parts++
	if b.parts > maxSchemaParts || depth > maxSchemaDepth {
		return "null"
	}
	s := resolve(b.root, v)
	if listed := s.listedValue(); listed.Exists() {
		return listed.Raw()
	}
	switch s.typeName() {
	case "object":
		return b.object(s, place, piece, depth)
	case "array":
		var items []string
		for i, element := range s.elements() {
			items = append(items, b.value(element, name, place.within(strconv.Itoa(i)), piece, depth+1))
		}
		return "[" + strings.Join(items, ",") + "]"
	case "integer", "number":
		return sampleNumber(s)
	case "boolean":
		return "false"
	case "null":
		return "null"
	}
	return quote(sampleText(s, strings.ToLower(name), b.harmlessURL))
}

func (b *builder) object(s schema, place path, piece string, depth int) string {
	var members []string
	required := s.required()
	for name, property := range s.properties() {
		var value string
		inner := place.within(name)
		if depth == 0 && b.branch.value != "" && b.branch.name == name {
			value = b.branch.value
		} else if inner != nil || required[name] {
			value = b.value(property, name, inner, piece, depth+1)
		}
		if value != "" {
			members = append(members, quote(name)+":"+value)
		}
	}
	return "{" + strings.Join(members, ",") + "}"
}
