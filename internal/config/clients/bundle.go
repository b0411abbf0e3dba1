package clients

import (
	"cmp"
	"runtime"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/config/datum"
)

// A manifest has one server, which has the other two keys.
const (
	bundleServerKey = "server"
	bundleLaunchKey = "mcpconfig"
	bundleEntryKey  = "entrypoint"
)

// bundleFolders are the user's folders as the manifest of a Claude Desktop extension names them.
var bundleFolders = strings.NewReplacer(
	"${HOME}", "${userHome}",
	"${DESKTOP}", "${userHome}${/}Desktop",
	"${DOCUMENTS}", "${userHome}${/}Documents",
	"${DOWNLOADS}", "${userHome}${/}Downloads",
)

// bundleSections returns the server in the manifest of a Claude Desktop extension, and how other systems would start it.
func bundleSections(root *datum.Node) (sections []section) {
	name := cmp.Or(root.Get("name").Value(), bundleServerKey)
	for _, server := range root.Every(bundleServerKey) {
		launches := server.Every(bundleLaunchKey)
		if launches == nil && server.Get(bundleEntryKey) != nil && root.Get("manifestversion", "dxtversion") != nil {
			launches = []*datum.Node{{Kind: datum.Map, Line: server.Line}}
		}
		for _, launch := range launches {
			sections = append(sections, sectionsForEachSystem(launch, name)...)
		}
	}
	return sections
}

func sectionsForEachSystem(launch *datum.Node, name string) []section {
	thisSystem := strings.Replace(runtime.GOOS, "windows", "win32", 1)
	overrides := launch.Get("platformoverrides")
	sections := []section{{Node: onlyServer(name, overridden(launch, overrides.Get(thisSystem)))}}
	for _, system := range []string{"darwin", "linux", "win32"} {
		if override := overrides.Get(system); system != thisSystem && override.Get("command", "args") != nil {
			sections = append(sections, section{Node: onlyServer(name+" on "+system, overridden(launch, override)), system: system})
		}
	}
	return sections
}

func onlyServer(name string, launch *datum.Node) *datum.Node {
	launch.Key = name
	return &datum.Node{Kind: datum.Map, Children: []*datum.Node{launch}}
}

// overridden returns a copy of a launch with an override's command and arguments, and with the variables of both.
func overridden(launch, override *datum.Node) *datum.Node {
	merged := withUsersFolders(launch)
	if override == nil {
		return merged
	}
	override = withUsersFolders(override)
	merged.Set("command", override.Get("command"))
	merged.Set("args", override.Get("args"))
	if env := override.Get("env"); env.Is(datum.Map) {
		env.Children = slices.Concat(membersOf(merged.Get("env")), env.Children)
		merged.Set("env", env)
	}
	return merged
}

// withUsersFolders returns a deep copy that names those folders as an editor would.
func withUsersFolders(n *datum.Node) *datum.Node {
	rewritten := *n
	rewritten.Text = bundleFolders.Replace(n.Text)
	rewritten.Children = nil
	for _, child := range n.Children {
		rewritten.Children = append(rewritten.Children, withUsersFolders(child))
	}
	return &rewritten
}
