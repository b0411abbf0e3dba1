package clients

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Machine says where the clients keep their files.
type Machine struct {
	// System is a GOOS.
	System, Home string
	Getenv       func(string) string
}

// ThisMachine returns the machine that toolfence runs on.
func ThisMachine() Machine {
	home, _ := os.UserHomeDir() // without one, a project's files are still found
	return Machine{System: runtime.GOOS, Home: home, Getenv: os.Getenv}
}

// usersPlaces returns the files that apply to every project.
func (m Machine) usersPlaces() (places []Place) {
	for _, c := range table {
		for _, pattern := range c.user {
			variable, _, _ := strings.Cut(pattern, "/")
			isManaged := slices.Contains(systemRoots, variable)
			for _, path := range m.globAll([]string{pattern}) {
				places = append(places, Place{Path: path, Client: c.name, IsUsersOwn: true, IsManaged: isManaged})
			}
		}
		for _, store := range m.globAll(c.pluginStores) {
			for _, plugin := range c.pluginsIn(store) {
				plugin.IsUsersOwn = true
				places = append(places, c.filesOf(plugin)...)
			}
		}
	}
	return existing(places)
}

// placesIn returns the files of one project.
func placesIn(folder string) (places []Place) {
	project := Absolute(folder)
	for _, c := range table {
		for _, pattern := range c.project {
			for _, path := range glob(folder, pattern) {
				places = append(places, Place{Path: path, Client: c.name, Project: project})
			}
		}
		if c.projectPluginStore == "" {
			continue
		}
		for _, plugin := range c.pluginsIn(filepath.Join(folder, c.projectPluginStore)) {
			plugin.Project = project
			places = append(places, c.filesOf(plugin)...)
		}
	}
	return existing(places)
}

// filesOf returns the places at which a plugin may list servers.
func (c client) filesOf(plugin Place) (places []Place) {
	for _, name := range c.pluginFiles {
		plugin.Client = c.name
		plugin.Path = filepath.Join(plugin.Plugin, name)
		places = append(places, plugin)
	}
	return places
}

func existing(places []Place) []Place {
	return slices.DeleteFunc(places, func(p Place) bool { return !isFile(p.Path) })
}

// globAll returns what matches the patterns, each of which begins with a variable.
func (m Machine) globAll(patterns []string) (paths []string) {
	for _, pattern := range patterns {
		variable, rest, _ := strings.Cut(strings.TrimPrefix(pattern, "$"), "/")
		paths = append(paths, glob(m.root(variable), rest)...)
	}
	return paths
}

// root gives the table's own variables their values. Any other comes from the environment.
func (m Machine) root(variable string) string {
	switch {
	case variable == "HOME":
		return m.Home
	case variable == "APP" && m.System == "windows":
		return m.Getenv("APPDATA")
	case variable == "APP" && m.System == "darwin":
		return filepath.Join(m.Home, "Library", "Application Support")
	case variable == "APP", variable == "XDG":
		return cmp.Or(m.Getenv("XDG_CONFIG_HOME"), filepath.Join(m.Home, ".config"))
	case variable == "ETC" && m.System != "windows":
		return "/etc"
	case variable == "SYSTEM" && m.System == "darwin":
		return "/Library/Application Support"
	case variable == "ETC", variable == "SYSTEM":
		return ""
	}
	return m.Getenv(variable)
}

// glob takes its root literally. Without a pattern, the root is the file itself.
func glob(root, pattern string) []string {
	if root == "" {
		return nil
	}
	if pattern == "" {
		return []string{filepath.Clean(root)}
	}
	matches, _ := fs.Glob(os.DirFS(root), pattern) // the patterns are ours
	for i, match := range matches {
		matches[i] = filepath.Join(root, match)
	}
	return matches
}
