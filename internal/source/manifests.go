package source

import (
	"bytes"
	"slices"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/source/flow"
)

func mayListItems(text []byte) bool {
	has := func(word string) bool { return bytes.Contains(text, []byte(word)) }
	return has("inputSchema") || has("input_schema") || (has("description") || has(`\u`)) && (has("tools") || has("prompts") || has("resources"))
}

// manifestItems finds definitions wherever a file has them: in a list or a table under tools, prompts or
// resources, or anywhere else if they have an input schema.
func manifestItems(n *datum.Node, file string) (items []flow.Item) {
	if n.Get("name").Is(datum.String) && n.Get("inputschema").Is(datum.Map) {
		return []flow.Item{{Kind: catalog.Tool, Definition: placedIn(n, file)}}
	}
	for _, child := range n.All() {
		at := slices.IndexFunc(catalog.Lists(), func(kind catalog.Kind) bool { return kind.ListKey() == child.Key })
		for _, entry := range child.All() {
			if at < 0 || !isDefinition(catalog.Lists()[at], entry) {
				continue
			}
			if entry.Get("name") == nil {
				entry.Set("name", &datum.Node{Kind: datum.String, Text: entry.Key, Line: entry.Line})
			}
			items = append(items, flow.Item{Kind: catalog.Lists()[at], Definition: placedIn(entry, file)})
		}
		if at < 0 {
			items = append(items, manifestItems(child, file)...)
		}
	}
	return items
}

func isDefinition(kind catalog.Kind, n *datum.Node) bool {
	if kind == catalog.Resource || kind == catalog.Template {
		return n.Get("uri", "uritemplate").Is(datum.String)
	}
	return (n.Key != "" || n.Get("name").Is(datum.String)) && (n.Get("description").Is(datum.String) || n.Get("inputschema") != nil)
}

func placedIn(n *datum.Node, file string) *datum.Node {
	if n.File = file; n.Key == "input_schema" {
		n.Key = "inputSchema"
	}
	for _, child := range n.Children {
		placedIn(child, file)
	}
	return n
}
