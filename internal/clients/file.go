// Package clients reads the files in which MCP clients keep their servers. It runs nothing, and follows no
// reference to another file.
package clients

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/textfile"
)

// ErrNotConfiguration reports a file that has no section for servers.
var ErrNotConfiguration = errors.New("it is no client configuration")

// ErrUnreadable reports a file that may be one, but could not be read.
var ErrUnreadable = errors.New("it cannot be read")

// File is one client's configuration.
type File struct {
	Path    string
	Entries []Entry
	// IsCatalogToo is set if the file also lists tools, which must not go unread.
	IsCatalogToo bool
}

var sectionNames = []string{"mcpservers", "mcp_servers", "context_servers", `"servers"`, `"mcp"`, `"mcp.servers"`, "extensions:"}

// Read returns the servers in a file. One entry's fault is kept with that entry.
func Read(path string) (*File, error) {
	text, err := textfile.Read(path, catalog.MaxServerBytes)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnreadable, err)
	}
	isPluginFile, lower := filepath.Base(path) == ".mcp.json", bytes.ToLower(text)
	if !isPluginFile && !slices.ContainsFunc(sectionNames, func(name string) bool { return bytes.Contains(lower, []byte(name)) }) {
		return nil, ErrNotConfiguration
	}
	_, notCatalog := catalog.Read(text)
	root, err := parse(text)
	if err != nil && notCatalog == nil {
		return nil, ErrNotConfiguration
	} else if err != nil {
		return nil, err
	}
	sections := sectionsOf(root)
	if sections == nil && isPluginFile && notCatalog != nil {
		sections = []*node{root}
	}
	file := &File{Path: path, IsCatalogToo: notCatalog == nil}
	for _, section := range sections {
		if section.text != "" {
			file.Entries = append(file.Entries, Entry{Name: section.key, Line: section.line, Fault: "it is not a list of servers"})
		}
		for i, server := range section.children {
			entry := readEntry(server, cmp.Or(server.key, server.get("name").value(), fmt.Sprint("entry ", i+1)))
			entry.Project = section.project
			file.Entries = append(file.Entries, entry)
		}
	}
	if sections == nil || file.IsCatalogToo && file.Entries == nil {
		return nil, ErrNotConfiguration
	}
	return file, nil
}

// sectionsOf returns every part of a file that holds servers. A file may have several, for several clients.
func sectionsOf(root *node) (sections []*node) {
	holders := []*node{root, root.get("settings"), root.get("customizations").get("vscode")}
	for i, holder := range append(holders, root.get("projects").all()...) {
		mcp := holder.get("mcp")
		if servers := mcp.get("servers"); servers != nil && servers.get("type") == nil {
			mcp = servers
		} else if !slices.ContainsFunc(mcp.all(), func(n *node) bool { return n.isMap }) {
			mcp = nil // Gemini keeps other settings under this name
		}
		extensions := holder.get("extensions")
		if !slices.ContainsFunc(extensions.all(), func(n *node) bool { return n.get("type", "cmd", "uri") != nil }) {
			extensions = nil // and so do editors
		}
		for _, section := range append(holder.every("mcpservers", "servers", "mcp.servers", "contextservers"), mcp, extensions) {
			if section != nil && i >= len(holders) {
				section.project = holder.key
			}
			sections = append(sections, section)
		}
	}
	if sections = slices.DeleteFunc(sections, func(n *node) bool { return n == nil }); len(sections) == 0 {
		return nil
	}
	return sections
}
