package probe

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/toolfence/toolfence/catalog"
)

// schema is the parts that a value must satisfy together: a JSON Schema, what it refers to, and its allOf.
type schema []catalog.Value

// resolve gathers them. Of alternatives it takes a string, which can carry a payload, or else the first that is not null.
func resolve(root, v catalog.Value) schema {
	const mostParts = 16
	parts := schema{v}
	for i := 0; i < len(parts) && len(parts) < mostParts; i++ {
		part := parts[i]
		if pointer, ok := strings.CutPrefix(part.Get("$ref").Text(), "#/"); ok {
			target := root
			for key := range strings.SplitSeq(pointer, "/") {
				target = target.Get(key)
			}
			parts = append(parts, target)
		}
		parts = slices.AppendSeq(parts, part.Get("allOf").Elements())
		choices := slices.AppendSeq(slices.Collect(part.Get("anyOf").Elements()), part.Get("oneOf").Elements())
		if at := preferred(choices, func(choice catalog.Value) string { return choice.Get("type").Text() }); at >= 0 {
			parts = append(parts, choices[at])
		}
	}
	return parts[:min(len(parts), mostParts)]
}

func preferred(choices []catalog.Value, typeOf func(catalog.Value) string) int {
	if at := slices.IndexFunc(choices, func(choice catalog.Value) bool { return typeOf(choice) == "string" }); at >= 0 {
		return at
	}
	return slices.IndexFunc(choices, func(choice catalog.Value) bool { return typeOf(choice) != "null" })
}

func (s schema) get(key string) catalog.Value {
	for _, part := range s {
		if value := part.Get(key); value.Exists() {
			return value
		}
	}
	return catalog.Value{}
}

func (s schema) number(key string, fallback float64) float64 {
	if number, err := strconv.ParseFloat(s.get(key).Raw(), 64); err == nil {
		return number
	}
	return fallback
}

func (s schema) typeName() string {
	names := slices.Collect(s.get("type").Elements())
	at := preferred(names, catalog.Value.Text)
	name := s.get("type").Text()
	switch {
	case at >= 0:
		return names[at].Text()
	case name != "":
		return name
	case s.get("properties").Exists():
		return "object"
	}
	return "string"
}

func (s schema) listedValue() catalog.Value {
	for choice := range s.get("enum").Elements() {
		return choice
	}
	return s.get("const")
}

// properties yields each name once. An object that takes any key has one more, named by the plain word.
func (s schema) properties() iter.Seq2[string, catalog.Value] {
	return func(yield func(string, catalog.Value) bool) {
		seen := map[string]bool{}
		for _, part := range s {
			for name, property := range part.Get("properties").Members() {
				if !seen[name] && !yield(name, property) {
					return
				}
				seen[name] = true
			}
		}
		if others := s.get("additionalProperties"); others.Get("type").Exists() && !seen[plainWord] {
			yield(plainWord, others)
		}
	}
}

func (s schema) required() map[string]bool {
	names := map[string]bool{}
	for _, part := range s {
		for name := range part.Get("required").Elements() {
			names[name.Text()] = true
		}
	}
	return names
}

// elements returns the schema of each element of the shortest list worth sending.
func (s schema) elements() (each []catalog.Value) {
	const most = 16
	each = slices.AppendSeq(slices.Collect(s.get("prefixItems").Elements()), s.get("items").Elements())
	wanted := int(min(s.number("minItems", 1), most))
	for len(each) == 0 || len(each) < wanted {
		each = append(each, s.get("items"))
	}
	return each[:min(len(each), most)]
}
