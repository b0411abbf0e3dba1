package likeness

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolfence/toolfence/catalog"
)

// introduced holds the revision from which an item may have each of these fields.
var introduced = map[string]string{
	"annotations": "2025-03-26", "title": "2025-06-18", "outputSchema": "2025-06-18", "_meta": "2025-06-18", "icons": "2025-11-25",
}

// IsFormIn reports whether a definition is a known one as a revision spells it: without the fields that the revision
// lacks, and with or without task support, which only 2025-11-25 has.
func IsFormIn(revision string, known, definition catalog.Value) bool {
	if known.Type() != catalog.Object || definition.Type() != catalog.Object {
		return false
	}
	given := map[string]bool{}
	for key := range definition.Members() {
		given[key] = true
	}
	isLacking := func(key string) bool { return revision != "" && revision < introduced[key] && !given[key] }
	return Between(without(known, isLacking), without(definition, isLacking)) != Different
}

func without(definition catalog.Value, isLacking func(key string) bool) catalog.Value {
	text := []byte{'{'}
	for key, member := range definition.Members() {
		if isLacking(key) || isTaskSupport(key, member) {
			continue
		}
		if len(text) > 1 {
			text = append(text, ',')
		}
		text, _ = jsontext.AppendQuote(text, key) // invalid UTF-8 was replaced when the key was read
		text = append(append(text, ':'), member.Raw()...)
	}
	rest, _ := catalog.Parse(append(text, '}')) // it is made of parsed values
	return rest
}

func isTaskSupport(key string, value catalog.Value) bool {
	if key != "execution" {
		return false
	}
	compact := string(catalog.Encoding{}.Append(nil, value))
	return slices.ContainsFunc([]string{"forbidden", "optional", "required"}, func(support string) bool {
		return compact == `{"taskSupport":"`+support+`"}`
	})
}
