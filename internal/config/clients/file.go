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
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/host/textfile"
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

// The keys at the top of a file under which sectionsOf looks further.
const settingsKey, customizationsKey, projectsKey, mcpKey, extensionsKey = "settings", "customizations", "projects", "mcp", "extensions"

var holderKeys = []string{settingsKey, customizationsKey, projectsKey, mcpKey, extensionsKey}

// serverKeys are spelled as datum compares them, and sectionNames as they stand in text that is no plain JSON.
var serverKeys = []string{"mcpservers", "servers", "mcp.servers", "contextservers"}
var sectionNames = []string{"mcpservers", "mcp_servers", "context_servers", `"servers"`, `"mcp"`, `"mcp.servers"`, "extensions:"}

// Read returns the servers in a file. One entry's fault is kept with that entry.
func Read(path string) (*File, error) {
	text, err := textfile.Read(path, catalog.MaxServerBytes)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnreadable, err)
	}
	return Parse(path, text)
}

// Parse is Read for a file whose text is at hand.
func Parse(path string, text []byte) (*File, error) {
	isPluginFile := filepath.Base(path) == ".mcp.json"
	if !isPluginFile && !mayHaveSections(text) {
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
		sections = []section{{Node: root}}
	}
	file := &File{Path: path, IsCatalogToo: notCatalog == nil}
	for _, section := range sections {
		if section.Text != "" {
			file.Entries = append(file.Entries, Entry{Name: section.Key, Line: section.Line, Fault: "it is not a list of servers"})
		}
		for i, server := range section.Children {
			entry := readEntry(server, cmp.Or(server.Key, server.Get("name").Value(), fmt.Sprint("entry ", i+1)))
			entry.Project = section.project
			file.Entries = append(file.Entries, entry)
		}
	}
	if sections == nil || file.IsCatalogToo && file.Entries == nil {
		return nil, ErrNotConfiguration
	}
	return file, nil
}

// mayHaveSections spares a large catalog the slow, lenient parsers.
func mayHaveSections(text []byte) bool {
	root, err := catalog.Parse(text)
	if err != nil {
		lower := bytes.ToLower(text)
		return slices.ContainsFunc(sectionNames, func(name string) bool { return bytes.Contains(lower, []byte(name)) })
	}
	top := &datum.Node{Kind: datum.Map}
	for key := range root.Members() {
		top.Children = append(top.Children, &datum.Node{Key: key})
	}
	return top.Get(slices.Concat(serverKeys, holderKeys)...) != nil
}

type section struct {
	*datum.Node
	// project is set on a section that is loaded only in one project.
	project string
}

// sectionsOf returns every part of a file that holds servers. A file may have several, for several clients.
func sectionsOf(root *datum.Node) (sections []section) {
	holders := []*datum.Node{root, root.Get(settingsKey), root.Get(customizationsKey).Get("vscode")}
	for i, holder := range append(holders, root.Get(projectsKey).All()...) {
		mcp := holder.Get(mcpKey)
		if servers := mcp.Get("servers"); servers != nil && servers.Get("type") == nil {
			mcp = servers
		} else if !slices.ContainsFunc(mcp.All(), func(n *datum.Node) bool { return n.Is(datum.Map) }) {
			mcp = nil // Gemini keeps other settings under this name
		}
		extensions := holder.Get(extensionsKey)
		if !slices.ContainsFunc(extensions.All(), func(n *datum.Node) bool { return n.Get("type", "cmd", "uri") != nil }) {
			extensions = nil // and so do editors
		}
		var project string
		if i >= len(holders) {
			project = holder.Key
		}
		for _, found := range append(holder.Every(serverKeys...), mcp, extensions) {
			if found != nil {
				sections = append(sections, section{found, project})
			}
		}
	}
	return sections
}

// StartsOrReachesAServer tells a client's file from others that have a list of servers, such as an OpenAPI document.
func (f *File) StartsOrReachesAServer() bool {
	return slices.ContainsFunc(f.Entries, func(e Entry) bool {
		return e.Command != nil || e.URL != "" && !strings.HasPrefix(e.Name, "entry ")
	})
}
