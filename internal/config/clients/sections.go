package clients

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolfence/toolfence/internal/config/datum"
)

// The keys at the top of a file under which sectionsOf looks further.
const (
	settingsKey       = "settings"
	customizationsKey = "customizations"
	projectsKey       = "projects"
	mcpKey            = "mcp"
	extensionsKey     = "extensions"
	powersKey         = "powers"
	resultKey         = "result"
)

const zedServersKey = "contextservers"

// serverKeys are spelled as datum compares them, and sectionNames as they stand in text that is no plain JSON.
var (
	serverKeys   = []string{"mcpservers", "servers", "mcp.servers", zedServersKey}
	holderKeys   = []string{settingsKey, customizationsKey, projectsKey, mcpKey, extensionsKey, powersKey}
	leadingKeys  = slices.Concat(serverKeys, holderKeys, []string{bundleLaunchKey, bundleEntryKey})
	sectionNames = []string{
		"mcpservers", "mcp_servers", "context_servers", `"servers"`, `"mcp"`, `"mcp.servers"`, "extensions:", `"mcp_config"`,
	}
)

// mayBeConfiguration spares a large catalog the slow, lenient parsers.
func mayBeConfiguration(place Place, text []byte) bool {
	if place.mayBeBareMap() {
		return true
	}
	found, err := skim(text)
	if err == nil {
		return found
	}
	if found, err = skim(datum.Standardize(text)); err == nil {
		return found
	}
	lower := bytes.ToLower(text)
	return slices.ContainsFunc(sectionNames, func(name string) bool { return bytes.Contains(lower, []byte(name)) })
}

// skim reports whether plain JSON has a key that may lead to servers. It keeps nothing of what it passes.
func skim(text []byte) (found bool, err error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	found, err = skimValue(decoder)
	if err == nil && !found && len(bytes.TrimSpace(text[decoder.InputOffset():])) > 0 {
		return false, errors.New("more text follows the first value")
	}
	return found, err
}

func skimValue(decoder *jsontext.Decoder) (found bool, err error) {
	if decoder.PeekKind() != '{' {
		_, err = decoder.ReadValue()
		return false, err
	}
	_, err = decoder.ReadToken()
	for err == nil && !found && decoder.PeekKind() != '}' {
		var token jsontext.Token
		if token, err = decoder.ReadToken(); err != nil {
			return false, err
		}
		switch key := token.String(); {
		case datum.IsKey(key, leadingKeys...):
			found = true
		case datum.IsKey(key, resultKey, bundleServerKey) && decoder.StackDepth() == 1:
			found, err = skimValue(decoder)
		default:
			_, err = decoder.ReadValue()
		}
	}
	if err == nil && !found {
		_, err = decoder.ReadToken()
	}
	return found, err
}

// section is a part of a file that holds servers.
type section struct {
	*datum.Node
	// project is set on a section that is loaded only in one project.
	project string
	// system is set on a section that is loaded only on another operating system.
	system string
}

// unnamedPrefix begins the name of an entry that has none.
const unnamedPrefix = "entry "

func (s section) entries() (entries []Entry) {
	if s.Text != "" {
		entries = append(entries, Entry{Name: s.Key, Line: s.Line, Fault: "it is not a list of servers"})
	}
	for i, server := range s.Children {
		name := cmp.Or(server.Key, server.Get("name").Value(), fmt.Sprint(unnamedPrefix, i+1))
		entry := readEntry(server, name, datum.IsKey(s.Key, zedServersKey))
		entry.Project = s.project
		entry.OtherSystem = s.system
		entries = append(entries, entry)
	}
	return entries
}

// takePaths removes the paths from a manifest's section, which is a path, a map of servers, or a list of either.
func (s section) takePaths() (paths []*datum.Node) {
	parts := s.Children
	switch {
	case s.Is(datum.String):
		parts = []*datum.Node{new(*s.Node)}
	case !s.Is(datum.List):
		return nil
	}
	s.Text, s.Children = "", nil
	for _, part := range parts {
		switch {
		case part.Is(datum.String):
			paths = append(paths, part)
		case part.Is(datum.Map) && !isServer(part):
			s.Children = append(s.Children, part.Children...)
		default:
			s.Children = append(s.Children, part)
		}
	}
	return paths
}

// sectionsOf returns every part of a file that holds servers. A file may have several, for several clients.
func sectionsOf(root *datum.Node) []section {
	sections := bundleSections(root)
	holders := append([]*datum.Node{root}, root.Every(settingsKey, powersKey, resultKey)...)
	for _, customizations := range root.Every(customizationsKey) {
		holders = append(holders, customizations.Every("vscode")...)
	}
	for _, holder := range holders {
		for _, servers := range serverListsIn(holder) {
			sections = append(sections, section{Node: servers})
		}
	}
	for _, projects := range root.Every(projectsKey) {
		for _, project := range projects.Children {
			for _, servers := range serverListsIn(project) {
				sections = append(sections, section{Node: servers, project: project.Key})
			}
		}
	}
	return sections
}

func serverListsIn(holder *datum.Node) []*datum.Node {
	lists := holder.Every(serverKeys...)
	// Gemini keeps other settings under "mcp", and editors keep theirs under "extensions".
	for _, mcp := range holder.Every(mcpKey) {
		if servers := mcp.Get("servers"); servers != nil && servers.Get("type") == nil {
			lists = append(lists, servers)
		} else if slices.ContainsFunc(mcp.Children, isMap) {
			lists = append(lists, mcp)
		}
	}
	isExtension := func(n *datum.Node) bool { return n.Get("type", "cmd", "uri") != nil }
	for _, extensions := range holder.Every(extensionsKey) {
		if slices.ContainsFunc(extensions.Children, isExtension) {
			lists = append(lists, extensions)
		}
	}
	return lists
}

// bareMap returns the servers at the top of a file. Beside a catalog, only what names a command or a URL is one.
func bareMap(root *datum.Node, isCatalog bool) section {
	if !isCatalog {
		return section{Node: root}
	}
	servers := &datum.Node{Kind: datum.Map}
	for _, member := range membersOf(root) {
		if isServer(member) {
			servers.Children = append(servers.Children, member)
		}
	}
	return section{Node: servers}
}

func isMap(n *datum.Node) bool { return n.Is(datum.Map) }

func isServer(n *datum.Node) bool {
	n = withTransport(n)
	return commandOf(n) != nil || n.Get(urlKeys...).Value() != ""
}
