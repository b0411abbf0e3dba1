package source

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/source/discovery"
	"github.com/toolfence/toolfence/internal/source/tree"
)

// mayListItems is a cheap test, so that most data files need not be kept. An escape could hide "description".
func mayListItems(text []byte) bool {
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(text, []byte(word)) })
	}
	return has("inputSchema", "input_schema", "toolName", "tool_name") || has("description", `\u`) && has("tools", "prompts", "resources")
}

func (p *project) manifestItems() (items []discovery.Item) {
	for _, document := range p.documents() {
		items = append(items, itemsIn(document.Root, document.Path)...)
		if p.find(document.Path).isReadByServer {
			items = append(items, namedRows(document.Root, document.Path)...)
		}
	}
	return items
}

// namedRows takes each row that names a tool for one, in a table that the server reads. What the server makes of the
// row's other texts is not known, so they are judged under _meta.
func namedRows(table *datum.Node, file string) (items []discovery.Item) {
	for _, row := range table.All() {
		name := row.Get("toolname")
		if !table.Is(datum.List) || !name.Is(datum.String) {
			continue
		}
		tool, texts := &datum.Node{Kind: datum.Map, Line: row.Line}, &datum.Node{Kind: datum.Map, Line: row.Line}
		tool.Set("name", &datum.Node{Kind: datum.String, Text: name.Text, Line: name.Line})
		for _, cell := range row.Children {
			if cell.Key == "description" {
				tool.Children = append(tool.Children, cell)
			} else if strings.Contains(cell.Text, " ") {
				texts.Children = append(texts.Children, cell)
			}
		}
		if texts.Children != nil {
			tool.Set("_meta", texts)
		}
		unknown := catalog.DescriptionPart | catalog.SchemaPart | catalog.AnnotationsPart
		items = append(items, discovery.Item{Kind: catalog.Tool, Definition: placedIn(tool, file), Unknown: unknown})
	}
	return items
}

var documentationFolders = []string{"docs", "doc", "documentation", "site", "website", "docs-site", "gh-pages", "mocks", "__mocks__"}

func isDocumentation(name string) bool {
	above := strings.Split(strings.ToLower(path.Dir(name)), "/")
	return slices.ContainsFunc(above, func(folder string) bool { return slices.Contains(documentationFolders, folder) })
}

// withoutDocumentation leaves out what only a documentation site or a mock lists, unless nothing else was found.
func (p *project) withoutDocumentation(all []discovery.Item) []discovery.Item {
	served := slices.DeleteFunc(slices.Clone(all), func(item discovery.Item) bool {
		f := p.find(item.Definition.File)
		if f == nil || f.isOwn || f.isReadByServer {
			return false
		}
		// A site may serve tools of its own, while a server among the documents is an example.
		return isDocumentation(f.Path) && (!item.IsRegistered || tree.IsAside(f.Path))
	})
	if len(served) == 0 {
		return all
	}
	return served
}

// itemsIn finds definitions wherever a file has them: in a list or a table under tools, prompts or resources, or
// anywhere else if they have an input schema.
func itemsIn(n *datum.Node, file string) (items []discovery.Item) {
	if n.Get("name").Is(datum.String) && n.Get("inputschema").Is(datum.Map) {
		return []discovery.Item{{Kind: catalog.Tool, Definition: placedIn(n, file)}}
	}
	kinds := catalog.Lists()
	for _, child := range n.All() {
		at := slices.IndexFunc(kinds, func(kind catalog.Kind) bool { return kind.ListKey() == child.Key })
		if at < 0 {
			items = append(items, itemsIn(child, file)...)
		} else {
			items = append(items, itemsOfList(kinds[at], child, file)...)
		}
	}
	return items
}

func itemsOfList(kind catalog.Kind, list *datum.Node, file string) (items []discovery.Item) {
	for _, entry := range list.All() {
		if !isDefinition(kind, entry) {
			continue
		}
		if entry.Get("name") == nil {
			entry.Set("name", &datum.Node{Kind: datum.String, Text: entry.Key, Line: entry.Line})
		}
		items = append(items, discovery.Item{Kind: kind, Definition: placedIn(entry, file)})
	}
	return items
}

func isDefinition(kind catalog.Kind, n *datum.Node) bool {
	if kind == catalog.Resource || kind == catalog.Template {
		return n.Get("uri", "uritemplate").Is(datum.String)
	}
	hasName := n.Key != "" || n.Get("name").Is(datum.String)
	return hasName && (n.Get("description").Is(datum.String) || n.Get("inputschema") != nil)
}

// placedIn records the file of a node and of all within it, and spells input_schema as MCP does.
func placedIn(n *datum.Node, file string) *datum.Node {
	n.File = file
	if n.Key == "input_schema" {
		n.Key = "inputSchema"
	}
	for _, child := range n.Children {
		placedIn(child, file)
	}
	return n
}
