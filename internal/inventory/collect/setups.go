package collect

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/inventory"
	"github.com/toolfence/toolfence/internal/source/markdown"
	"github.com/toolfence/toolfence/internal/source/setup"
	"github.com/toolfence/toolfence/internal/ui/words"
)

var (
	// hookFolders hold documents whose headers may have hooks, or programs that run because of where they lie.
	hookFolders = []string{"agents", "agent", "commands", "command", ".clinerules", "plugin", "plugins"}
	// pluginParts are where a plugin may have hooks, besides its manifest and its skills.
	pluginParts = []string{
		"hooks.json", "hooks/*hooks*.json", "monitors/monitors.json", "settings.json", ".lsp.json", "agents", "commands",
	}
	settingsExtensions = []string{".json", ".jsonc", ".toml", ".yaml", ".hook", ".code-workspace"}
)

func (c *collector) addSetup(found clients.Setup) {
	switch {
	case found.IsPlugin:
		c.addPlugin(found)
	case found.Only == nil:
		c.addSkill(found)
	}
	for _, name := range found.Only {
		c.addPart(filepath.Join(found.Folder, name), found)
	}
}

func (c *collector) addSkill(found clients.Setup) {
	path := clients.SkillFile(found.Folder)
	if path == "" || !c.isFirst("skill", found.Folder) {
		return
	}
	header := markdown.Header(c.read(path))
	version := cmp.Or(header.Get("version").Value(), header.Get("metadata").Get("version").Value())
	c.addFolder(inventory.Skill, found, path, header.Get("name"), version)
	c.addHooks(path, setup.ReadHeader(header), found)
}

func (c *collector) addPlugin(found clients.Setup) {
	if !c.isFirst("plugin", found.Folder) {
		return
	}
	path, manifest := found.Folder, (*datum.Node)(nil)
	if manifests := clients.Manifests(found.Folder); len(manifests) > 0 {
		path, manifest = manifests[0], c.readData(manifests[0])
		found.Client = cmp.Or(found.Client, clients.ClientAt(path))
	}
	name, version := manifest.Get("name"), manifest.Get("version").Value()
	// Without a manifest, its place in cache/MARKETPLACE/NAME/VERSION is all that tells.
	if parts := strings.Split(filepath.ToSlash(found.Folder), "/"); len(parts) >= 4 && parts[len(parts)-4] == "cache" {
		name, version = cmp.Or(name, &datum.Node{Kind: datum.String, Text: parts[len(parts)-2]}), cmp.Or(version, parts[len(parts)-1])
	}
	c.plugins[found.Folder] = c.addFolder(inventory.Plugin, found, path, name, version)
	c.addHooksIn(path, manifest, found)
	c.addIncludedHooks(path, manifest.Get("hooks"), found)
	for _, pattern := range pluginParts {
		names, _ := fs.Glob(os.DirFS(found.Folder), pattern) // the patterns are ours
		for _, name := range names {
			c.addPart(filepath.Join(found.Folder, name), found)
		}
	}
	for _, folder := range clients.SkillsOf(found.Folder) {
		c.addSkill(clients.Setup{Folder: folder, Client: found.Client, Project: found.Project})
	}
}

// addIncludedHooks reads the files of hooks that a manifest names.
func (c *collector) addIncludedHooks(manifest string, hooks *datum.Node, plugin clients.Setup) {
	for _, include := range append([]*datum.Node{hooks}, hooks.All()...) {
		if !include.Is(datum.String) || include != hooks && !hooks.Is(datum.List) {
			continue
		}
		path, err := clients.IncludedPath(clients.Absolute(plugin.Folder), include.Text)
		if err != nil {
			c.cannotRead(manifest, err, correctFile)
			continue
		}
		c.addHooks(path, setup.ReadHooks(c.readData(path)), plugin)
	}
}

// addFolder names a skill or a plugin as it names itself, since its path differs between machines and versions.
func (c *collector) addFolder(kind inventory.Kind, found clients.Setup, path string, name *datum.Node, version string) (identity string) {
	item := c.setupItem(kind, found, path)
	item.Name, item.Version = cmp.Or(name.Value(), filepath.Base(clients.Absolute(found.Folder))), version
	item.Identity = string(kind) + ":" + maskLine(item.Name)
	if name != nil {
		item.Line = max(name.Line, 1)
	}
	c.list(item, path)
	return item.Identity
}

func (c *collector) setupItem(kind inventory.Kind, found clients.Setup, path string) inventory.Item {
	lock := c.lockAt(c.FindLock(projectOrHere(found.Project)))
	return inventory.Item{
		Kind:     kind,
		Client:   cmp.Or(found.Client, clients.ClientAt(path)),
		Project:  found.Project,
		Line:     1,
		Lock:     lock.path(),
		Approval: c.approvalOfFile(lock, path),
	}
}

// addPart lists the hooks in a file or folder that a client loads.
func (c *collector) addPart(path string, found clients.Setup) {
	info, err := os.Stat(path)
	if err != nil || !info.IsDir() {
		if slices.Contains(settingsExtensions, filepath.Ext(path)) {
			c.addHooksIn(path, c.readData(path), found)
		}
		return
	}
	if !slices.Contains(hookFolders, filepath.Base(path)) {
		return
	}
	_ = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error { // it returns no error of its own
		file := filepath.Join(path, name)
		switch {
		case err != nil:
			c.cannotRead(file, err, "Make the folder readable.")
		case entry.Name() == "node_modules" && entry.IsDir():
			return fs.SkipDir
		case !entry.IsDir():
			c.addFileInFolder(file, found)
		}
		return nil
	})
}

func (c *collector) addFileInFolder(path string, found clients.Setup) {
	switch format := setup.FormatOf(filepath.ToSlash(clients.Absolute(path)), ""); {
	case strings.EqualFold(filepath.Ext(path), ".md"):
		c.addHooks(path, setup.ReadHeader(markdown.Header(c.read(path))), found)
	case format == setup.Program:
		program := catalog.Setting{Name: filepath.Base(path), Value: clients.Absolute(path)}
		c.addHooks(path, []setup.Entry{{Setting: program}}, found)
	case format == setup.Settings:
		c.addHooksIn(path, c.readData(path), found)
	}
}

func (c *collector) addHooksIn(path string, root *datum.Node, found clients.Setup) {
	if root == nil {
		return
	}
	// The projects in .claude.json hold servers, whose commands would pass for hooks.
	settings := *root
	settings.Children = slices.DeleteFunc(slices.Clone(root.Children), func(n *datum.Node) bool { return n.Key == "projects" })
	if name := filepath.Base(filepath.Dir(path)) + "/" + filepath.Base(path); setup.GuessFormat(name) == setup.Hooks {
		c.addHooks(path, setup.ReadHooks(&settings), found)
	} else {
		c.addHooks(path, setup.Read(&settings), found)
	}
}

func (c *collector) addHooks(path string, entries []setup.Entry, found clients.Setup) {
	const longestPrompt = 200
	if !c.isFirst("hooks", path) {
		return
	}
	entries = slices.DeleteFunc(entries, func(e setup.Entry) bool { return e.Kind != catalog.Hook && e.Language == "" })
	if len(entries) == 0 {
		return
	}
	item := c.setupItem(inventory.Hook, found, path)
	for _, hook := range entries {
		item.Name, item.Line = hook.Name, max(hook.Line, 1)
		item.Identity = cmp.Or(maskLine(portable(hook.Value, found.Project)), "unknown:"+maskLine(hook.Name))
		if hook.IsPrompt {
			item.Identity = "prompt:" + words.Shorten(item.Identity, longestPrompt)
		}
		if plugin := c.plugins[found.Folder]; plugin != "" {
			item.Identity += " (" + plugin + ")" // the same words run other code in another plugin
		}
		c.list(item, path)
	}
}

// portable writes the project's and the home folder by their names, so that one hook is the same on every machine.
func portable(command, project string) string {
	home, _ := os.UserHomeDir() // without one, paths stay as they are
	for _, place := range []struct{ folder, name string }{{project, "${workspaceFolder}"}, {home, "${HOME}"}} {
		if place.folder != "" {
			command = strings.ReplaceAll(command, place.folder+string(filepath.Separator), place.name+"/")
		}
	}
	return strings.NewReplacer("$HOME/", "${HOME}/", " ~/", " ${HOME}/").Replace(" " + command)[1:]
}
