// Package likeness tells whether two definitions of an item say the same. Baselines, locks and diff all ask here.
package likeness

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/toolfence/toolfence/catalog"
)

// Degree is how alike two definitions are.
type Degree uint8

// The degrees of likeness.
const (
	Different Degree = iota
	// Redated definitions differ only in dates and times that their descriptions mention in passing.
	Redated
	// Same definitions differ at most in spelling, and in the order of keys, of required and of enum.
	Same
)

// Between compares two definitions. Neither may be masked, since a mask can hide a difference.
func Between(before, after catalog.Value) Degree {
	switch {
	case Definition.Canonical(before, nil) == Definition.Canonical(after, nil):
		return Same
	case writer{dropsDates: true}.text(before, Definition) == writer{dropsDates: true}.text(after, Definition):
		return Redated
	}
	return Different
}

// Role is what a value is to its definition. The same key means one thing in a schema, and another in a default.
type Role uint8

const (
	// Definition is the role of a whole item, or of a server's instructions.
	Definition Role = iota
	// schema is also the role of a list of schemas.
	schema
	schemasByName
	// argument is that of a prompt's arguments.
	argument
	unordered
	prose
	data
)

var (
	schemaKeywords = strings.Fields(`items prefixItems additionalItems unevaluatedItems contains additionalProperties
		unevaluatedProperties propertyNames not if then else allOf anyOf oneOf contentSchema`)
	namedSchemaKeywords = strings.Fields("properties patternProperties $defs definitions dependentSchemas dependencies")
)

// OfMembers returns a function that gives the role of each member of an object that has this role.
func (r Role) OfMembers(object catalog.Value) func(key string) Role {
	isEnumLabelled := r == schema && labelsItsEnum(object)
	return func(key string) Role {
		switch {
		case r == schemasByName, r == Definition && (key == "inputSchema" || key == "outputSchema"):
			return schema
		case (r == Definition || r == schema || r == argument) && (key == "description" || key == "title"):
			return prose
		case r == Definition && key == "arguments":
			return argument
		case r != schema:
			return data
		case key == "required", key == "enum" && !isEnumLabelled:
			return unordered
		case slices.Contains(schemaKeywords, key):
			return schema
		case slices.Contains(namedSchemaKeywords, key):
			return schemasByName
		}
		return data
	}
}

// labelsItsEnum reports whether a schema has a list such as enumNames, which goes with the enum by position.
func labelsItsEnum(object catalog.Value) bool {
	for key, value := range object.Members() {
		if key != "enum" && value.Type() == catalog.Array && strings.Contains(strings.ToLower(key), "enum") {
			return true
		}
	}
	return false
}

// Canonical returns a text that two values in this role share only if they are the same. The mask may be nil.
func (r Role) Canonical(v catalog.Value, mask func(string) string) string {
	return writer{mask: mask}.text(v, r)
}

type writer struct {
	mask       func(string) string
	dropsDates bool
}

func (w writer) text(v catalog.Value, role Role) string {
	return string(w.append(make([]byte, 0, len(v.Raw())+len(v.Raw())/8), v, role))
}

func (w writer) append(dst []byte, v catalog.Value, role Role) []byte {
	switch kind := v.Type(); {
	case kind == catalog.String && w.dropsDates && (role == prose || role == Definition):
		for _, piece := range AroundDates(v.Text()) {
			dst = strconv.AppendQuote(dst, piece)
		}
		return dst
	case kind == catalog.Array && role == unordered:
		return w.appendUnordered(dst, v)
	case kind == catalog.Array && (role == schema || role == argument):
		dst = append(dst, '[')
		for element := range v.Elements() {
			dst = append(w.append(dst, element, role), ',')
		}
		return append(dst, ']')
	case kind == catalog.Object && role != data:
		return w.appendObject(dst, v, role)
	}
	return catalog.Encoding{Canonical: true, Rewrite: w.mask}.Append(dst, v)
}

// appendUnordered sorts the elements where they were written, as a list may have millions.
func (w writer) appendUnordered(dst []byte, list catalog.Value) []byte {
	count := 0
	for range list.Elements() {
		count++
	}
	lines, starts := make([]byte, 0, len(list.Raw())), make([]int32, 0, count)
	for element := range list.Elements() {
		starts = append(starts, int32(len(lines)))
		lines = append(w.append(lines, element, data), '\n')
	}
	lineAt := func(start int32) []byte {
		line, _, _ := bytes.Cut(lines[start:], []byte("\n"))
		return line
	}
	slices.SortFunc(starts, func(a, b int32) int { return bytes.Compare(lineAt(a), lineAt(b)) })
	dst = append(dst, '[')
	for _, start := range starts {
		dst = append(append(dst, lineAt(start)...), ',')
	}
	return append(dst, ']')
}

func (w writer) appendObject(dst []byte, object catalog.Value, role Role) []byte {
	roleOf := role.OfMembers(object)
	dst = append(dst, '{')
	for key, value := range object.SortedMembers(w.mask) {
		dst = append(strconv.AppendQuote(dst, key), ':')
		dst = append(w.append(dst, value, roleOf(key)), ',')
	}
	return append(dst, '}')
}
