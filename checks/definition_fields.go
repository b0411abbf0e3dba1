package checks

import (
	"iter"

	"github.com/toolfence/toolfence/catalog"
)

// definitionField is a value in a definition, and what it belongs to. An array's elements stand under the array's key.
type definitionField struct {
	catalog.Value
	key, outerKey string
	// parameter names the innermost parameter of a tool or prompt that holds the value.
	parameter string
}

// fieldsIn yields a definition, or a schema, and every value in it. It leaves out _meta, which no model is shown.
func fieldsIn(root catalog.Value) iter.Seq[definitionField] {
	return func(yield func(definitionField) bool) { definitionField{Value: root}.walk(yield) }
}

func (f definitionField) walk(yield func(definitionField) bool) bool {
	// Names are read again for each value below them, so a hostile one is cut.
	const longestName = 100
	cut := func(name string) string { return name[:min(len(name), longestName)] }
	if !yield(f) {
		return false
	}
	for element := range f.Elements() {
		inner := f
		inner.Value = element
		if f.key == "arguments" && f.outerKey == "" {
			inner.parameter = cut(element.Get("name").Text())
		}
		if !inner.walk(yield) {
			return false
		}
	}
	for key, member := range f.Members() {
		inner := definitionField{Value: member, key: cut(key), outerKey: f.key, parameter: f.parameter}
		if f.key == "properties" || f.key == "$defs" || f.key == "definitions" {
			inner.parameter = inner.key
		}
		if (key != "_meta" || f.key != "") && !inner.walk(yield) {
			return false
		}
	}
	return true
}

// isDescription is also true for a server's instructions, which are a definition by themselves.
func (f definitionField) isDescription() bool {
	return f.Type() == catalog.String && (f.key == "description" || f.key == "")
}

func parameterNames(definition catalog.Value) map[string]bool {
	names := map[string]bool{}
	for field := range fieldsIn(definition) {
		names[field.parameter] = true
	}
	return names
}
