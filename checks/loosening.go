package checks

import (
	"slices"
	"strconv"
	"strings"

	"github.com/toolfence/toolfence/catalog"
)

// isLoosened reports whether a change to a schema's keyword lets more values through.
func isLoosened(keyword string, before, after catalog.Value) bool {
	old, _ := strconv.ParseFloat(before.Raw(), 64)
	now, err := strconv.ParseFloat(after.Raw(), 64)
	switch keyword {
	case "maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties":
		return before.Exists() && (err != nil || now > old)
	case "minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties":
		return before.Exists() && (err != nil || now < old)
	case "pattern", "format", "const":
		return before.Exists() && (!after.Exists() || keyword == "pattern" && strings.Trim(after.Text(), "^$.*+") == "")
	case "enum", "type":
		return before.Exists() && (!after.Exists() || after.Type() == catalog.Array && hasMore(after, before))
	case "required":
		return hasMore(before, after)
	case "additionalProperties":
		return before.Raw() == "false"
	}
	return false
}

// hasMore reports whether an array has an element that another lacks.
func hasMore(array, other catalog.Value) bool {
	known := map[string]bool{other.Raw(): true}
	for element := range other.Elements() {
		known[element.Raw()] = true
	}
	return slices.ContainsFunc(slices.Collect(array.Elements()), func(element catalog.Value) bool { return !known[element.Raw()] })
}

// isWeakened reports whether a tool withdraws a promise of safety, or withdraws a warning so that clients stop asking.
func isWeakened(before catalog.Value, t *tool) bool {
	after := t.Value.Get("annotations")
	wasReadOnly, isReadOnly := before.Get("readOnlyHint").IsTrue(), after.Get("readOnlyHint").IsTrue()
	if isReadOnly && !wasReadOnly && (before.Get("destructiveHint").IsTrue() || effectOf(t) != "") {
		return true
	}
	for hint, safe := range map[string]string{"readOnlyHint": "true", "destructiveHint": "false", "openWorldHint": "false"} {
		old, now := before.Get(hint).Raw(), after.Get(hint).Raw()
		isMoot := hint == "destructiveHint" && isReadOnly && wasReadOnly
		if !isMoot && old != now && (old == safe || old != "" && now == safe && hint != "openWorldHint") {
			return true
		}
	}
	return false
}
