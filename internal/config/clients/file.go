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
const (
	settingsKey       = "settings"
	customizationsKey = "customizations"
	projectsKey       = "projects"
	mcpKey            = "mcp"
	extensionsKey     = "extensions"
)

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
	_, err := catalog.Read(text)
	isCatalog := err == nil
	root, err := parse(text)
	switch {
	case err != nil && isCatalog:
		return nil, ErrNotConfiguration
	case err != nil:
		return nil, err
	}
	sections := sectionsOf(root)
	if sections == nil && isPluginFile && !isCatalog {
		sections = []section{{Node: root}} // a plugin may list its servers at the top
	}
	file := &File{Path: path, IsCatalogToo: isCatalog}
	for _, section := range sections {
		file.Entries = append(file.Entries, section.entries()...)
	}
	if sections == nil || (isCatalog && file.Entries == nil) {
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

// unnamedPrefix begins the name of an entry that has none.
const unnamedPrefix = "entry "

func (s section) entries() (entries []Entry) {
	if s.Text != "" {
		entries = append(entries, Entry{Name: s.Key, Line: s.Line, Fault: "it is not a list of servers"})
	}
	for i, server := range s.Children {
		name := cmp.Or(server.Key, server.Get("name").Value(), fmt.Sprint(unnamedPrefix, i+1))
		entry := readEntry(server, name)
		entry.Project = s.project
		entries = append(entries, entry)
	}
	return entries
}

// sectionsOf returns every part of a file that holds servers. A file may have several, for several clients.
func sectionsOf(root *datum.Node) (sections []section) {
	for _, holder := range []*datum.Node{root, root.Get(settingsKey), root.Get(customizationsKey).Get("vscode")} {
		for _, servers := range serverListsIn(holder) {
			sections = append(sections, section{Node: servers})
		}
	}
	for _, project := range root.Get(projectsKey).All() {
		for _, servers := range serverListsIn(project) {
			sections = append(sections, section{Node: servers, project: project.Key})
		}
	}
	return sections
}

func serverListsIn(holder *datum.Node) []*datum.Node {
	lists := holder.Every(serverKeys...)
	// Gemini keeps other settings under "mcp", and editors keep theirs under "extensions".
	isMap := func(n *datum.Node) bool { return n.Is(datum.Map) }
	isServer := func(n *datum.Node) bool { return n.Get("type", "cmd", "uri") != nil }
	mcp := holder.Get(mcpKey)
	if servers := mcp.Get("servers"); servers != nil && servers.Get("type") == nil {
		lists = append(lists, servers)
	} else if slices.ContainsFunc(mcp.All(), isMap) {
		lists = append(lists, mcp)
	}
	if extensions := holder.Get(extensionsKey); slices.ContainsFunc(extensions.All(), isServer) {
		lists = append(lists, extensions)
	}
	return lists
}

// StartsOrReachesAServer tells a client's file from others that have a list of servers, such as an OpenAPI document.
func (f *File) StartsOrReachesAServer() bool {
	return slices.ContainsFunc(f.Entries, func(e Entry) bool {
		return e.Command != nil || (e.URL != "" && !strings.HasPrefix(e.Name, unnamedPrefix))
	})
}
