package checks

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
)

// breach is a field that the specification does not allow.
type breach struct {
	field catalog.Value
	what  string
}

var fieldTypes = map[string]catalog.Type{
	"name":         catalog.String,
	"title":        catalog.String,
	"description":  catalog.String,
	"uri":          catalog.String,
	"uriTemplate":  catalog.String,
	"mimeType":     catalog.String,
	"annotations":  catalog.Object,
	"outputSchema": catalog.Object,
	"_meta":        catalog.Object,
	"icons":        catalog.Array,
	"arguments":    catalog.Array,
}

var typeNames = map[catalog.Type]string{catalog.String: "a string", catalog.Object: "an object", catalog.Array: "an array"}

func breachesIn(item *catalog.Item) (breaches []breach) {
	if item.Value.Type() != catalog.Object {
		return []breach{{item.Value, "It is not an object"}}
	}
	if item.Kind != catalog.Tool && item.Name == "" {
		breaches = append(breaches, breach{item.Value, "It has no name or URI"})
	}
	for key, value := range item.Value.Members() {
		if want, known := fieldTypes[key]; known && value.Type() != want && value.Type() != catalog.Null {
			breaches = append(breaches, breach{value, "Its " + key + " is not " + typeNames[want]})
		}
	}
	for icon := range item.Value.Get("icons").Elements() {
		source := strings.ToLower(icon.Get("src").Text())
		if !strings.HasPrefix(source, "https://") && !strings.HasPrefix(source, "data:") {
			breaches = append(breaches, breach{icon, "An icon is neither an https nor a data URI"})
		}
	}
	schema := item.Value.Get("inputSchema")
	if root := schema.Get("type"); root.Exists() && root.Text() != "object" {
		breaches = append(breaches, breach{root, "Its inputSchema is not of type object"})
	}
	if strings.Contains(schema.Raw(), "x-mcp-header") {
		breaches = append(breaches, headerBreaches(schema, map[string]bool{})...)
	}
	return breaches
}

// headerBreaches checks the parameters that ask to be sent as HTTP headers.
func headerBreaches(schema catalog.Value, taken map[string]bool) (breaches []breach) {
	for _, parameter := range schema.Get("properties").Members() {
		breaches = append(breaches, headerBreaches(parameter, taken)...)
		header := parameter.Get("x-mcp-header")
		name := strings.ToLower(header.Text())
		switch {
		case !header.Exists():
			continue
		case name == "" || strings.ContainsFunc(name, isForeignToHeaders):
			breaches = append(breaches, breach{header, "An x-mcp-header is not a header name"})
		case taken[name]:
			breaches = append(breaches, breach{header, "Two parameters have the same x-mcp-header"})
		case !slices.Contains([]string{"string", "integer", "boolean"}, parameter.Get("type").Text()):
			breaches = append(breaches, breach{header, "An x-mcp-header is on a parameter that is no string, integer or boolean"})
		}
		taken[name] = true
	}
	return breaches
}

func isForeignToHeaders(r rune) bool {
	return isForeignToNames(r) && !strings.ContainsRune("!#$%&'*+^`|~", r)
}
