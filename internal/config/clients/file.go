// Package clients finds and reads the files in which MCP clients keep their servers. It runs nothing.
package clients

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/config/datum"
)

// ErrNotConfiguration reports a file that has no section for servers.
var ErrNotConfiguration = errors.New("it is no client configuration")

// File is one client's configuration.
type File struct {
	Place
	Entries []Entry
	// IsCatalogToo is set if the file also lists tools, which must not go unread.
	IsCatalogToo bool
	// Fault says why the file could not be read. One entry's fault is kept with that entry.
	Fault error
	// Secrets hold "NAME=value" for the credentials that the client keeps for this file's servers.
	Secrets []string

	// includes are the paths at which a plugin's manifest lists more servers.
	includes []*datum.Node
	// projects are those that the file has settings for, each under its folder.
	projects []*datum.Node
}

// Parse returns the servers in a text. It looks at no other file.
func Parse(path string, text []byte) (*File, error) { return parseFile(Place{Path: path}, text, nil) }

// parseFile is given the settings that the user stored for an extension, if there are any.
func parseFile(place Place, text []byte, stored *datum.Node) (*File, error) {
	if !mayBeConfiguration(place, text) {
		return nil, ErrNotConfiguration
	}
	root, err := parse(text)
	if err != nil {
		return nil, err
	}
	return fileOf(place, root, text, stored)
}

func fileOf(place Place, root *datum.Node, text []byte, stored *datum.Node) (*File, error) {
	file := &File{Place: place, IsCatalogToo: isCatalog(root, text, place), projects: root.Get(projectsKey).All()}
	sections := sectionsOf(root)
	if sections == nil && place.mayBeBareMap() {
		sections = []section{bareMap(root, file.IsCatalogToo)}
	}
	if sections == nil && file.projects == nil {
		return nil, ErrNotConfiguration
	}
	if folder := root.Get("folders").All(); len(folder) > 0 && filepath.Ext(place.Path) == ".code-workspace" {
		file.Project = From(place.Project, folder[0].Get("path").Value())
	}
	options := newUserOptions(root, stored)
	file.Secrets = options.secrets
	for _, s := range sections {
		if err := options.fill(s.Node); err != nil {
			return nil, err
		}
		if strings.EqualFold(filepath.Base(place.Path), pluginManifest) && !place.isIncluded {
			file.includes = append(file.includes, s.takePaths()...)
		}
		file.Entries = append(file.Entries, s.entries()...)
	}
	if isFalse(stored.Get("isenabled")) {
		for i := range file.Entries {
			file.Entries[i].Skipped = disabled
		}
	}
	return file, nil
}

// isCatalog is generous, since the catalog's own reader says what is wrong with one that it cannot take.
func isCatalog(root *datum.Node, text []byte, place Place) bool {
	kinds := catalog.Lists()
	if !isJSON(text) {
		kinds = []catalog.Kind{catalog.Tool} // Continue keeps the user's own prompts beside the servers
	}
	// The agents of these clients list the names of the tools and files that they may use.
	mayListNames := place.Client == kiro || place.Client == amazonQ || !isJSON(text)
	isSpelled := func(n *datum.Node, key string) bool { return datum.IsKey(strings.ReplaceAll(n.Key, "-", ""), key) }
	listsItems := func(list *datum.Node) bool {
		isItsKey := func(kind catalog.Kind) bool { return isSpelled(list, kind.ListKey()) }
		return list.Is(datum.List) && slices.ContainsFunc(kinds, isItsKey) && (!mayListNames || slices.ContainsFunc(list.Children, isMap))
	}
	for _, member := range root.All() {
		isResult := isSpelled(member, resultKey)
		if listsItems(member) || isResult && slices.ContainsFunc(member.Children, listsItems) {
			return true
		}
	}
	return root.Is(datum.List)
}

// StartsOrReachesAServer tells a client's file from others that have a list of servers, such as an OpenAPI document.
func (f *File) StartsOrReachesAServer() bool {
	return slices.ContainsFunc(f.Entries, func(e Entry) bool {
		return e.Command != nil || (e.URL != "" && !strings.HasPrefix(e.Name, unnamedPrefix))
	})
}

// HasServers reports whether the file lists a server, or names a file that does.
func (f *File) HasServers() bool { return len(f.Entries) > 0 || len(f.includes) > 0 }
