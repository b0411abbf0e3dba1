package clients

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/host/textfile"
)

// The files that describe a plugin or an extension.
const (
	pluginManifest = "plugin.json"
	geminiManifest = "gemini-extension.json"
	bundleManifest = "manifest.json"
)

var manifestNames = []string{pluginManifest, geminiManifest, bundleManifest}

// manifestFolders lie at a plugin's root, and hold its manifest.
var manifestFolders = []string{".claude-plugin", ".codex-plugin", ".cursor-plugin", ".plugin"}

func isManifestFolder(folder string) bool {
	return slices.Contains(manifestFolders, filepath.Base(folder))
}

func isPlugin(folder string) bool {
	return slices.ContainsFunc(manifestFolders, func(name string) bool { return isFile(filepath.Join(folder, name, pluginManifest)) })
}

// enclosingPlugin returns the root of the plugin that an absolute folder is part of, if any.
func enclosingPlugin(folder string) string {
	for !isPlugin(folder) {
		parent := filepath.Dir(folder)
		if parent == folder {
			return ""
		}
		folder = parent
	}
	return folder
}

// cachedPlugins returns the plugins in a store such as Claude Code's, which keeps versions for a while after they were replaced.
func cachedPlugins(store string) (plugins []Place) {
	register := readRecord(filepath.Join(store, "installed_plugins.json")).Get("plugins")
	inUse := map[string]bool{}
	for _, folder := range installedFolders(register) {
		inUse[withinCache(folder)] = true
		plugins = append(plugins, Place{Plugin: From(Absolute(store), folder)})
	}
	for _, pattern := range []string{"cache/*", "cache/*/*", "cache/*/*/*"} {
		for _, folder := range glob(Absolute(store), pattern) {
			isUnlisted := len(inUse) > 0 && !inUse[withinCache(folder)]
			// The register takes precedence, since a plugin could bring the mark with it.
			isMarked := len(inUse) == 0 && isFile(filepath.Join(folder, ".orphaned_at"))
			plugins = append(plugins, Place{Plugin: folder, IsOrphaned: isUnlisted || isMarked})
		}
	}
	return plugins
}

// installedFolders reads both forms of the register: one installation of each plugin, or a list of them.
func installedFolders(register *datum.Node) (folders []string) {
	for _, plugin := range register.All() {
		for _, installation := range append([]*datum.Node{plugin}, plugin.All()...) {
			if folder := installation.Get("installpath").Value(); folder != "" {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}

// withinCache returns the part of a plugin's path that stays the same when the home folder is moved or mounted elsewhere.
func withinCache(folder string) string {
	parts := strings.Split(strings.ReplaceAll(filepath.Clean(folder), `\`, "/"), "/cache/")
	return parts[len(parts)-1]
}

// extensionFolders returns the extensions in a store that has one folder for each.
func extensionFolders(store string) (plugins []Place) {
	for _, folder := range glob(Absolute(store), "*") {
		// Gemini leaves a linked extension where its author works on it.
		record := readRecord(filepath.Join(folder, ".gemini-extension-install.json"))
		if source := record.Get("source").Value(); record.Get("type").Value() == "link" && !isOnNetwork(source) {
			plugins = append(plugins, Place{Plugin: From(folder, source)})
		}
		plugins = append(plugins, Place{Plugin: folder})
	}
	return plugins
}

// storedSettings returns what the user has set for an extension of Claude Desktop.
func storedSettings(plugin string) *datum.Node {
	store := filepath.Dir(plugin)
	if filepath.Base(store) != desktopExtensions {
		return nil
	}
	return readRecord(filepath.Join(store+" Settings", filepath.Base(plugin)+".json"))
}

// readRecord reads a client's own bookkeeping. Without it, every plugin that is there counts as in use.
func readRecord(path string) *datum.Node {
	if !isFile(path) {
		return nil
	}
	text, err := textfile.Read(path, catalog.MaxServerBytes)
	if err != nil {
		return nil
	}
	root, _ := datum.JSON(text)
	return root
}
