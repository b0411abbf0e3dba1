package clients

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Place is a configuration file that exists.
type Place struct {
	Path string
	// IsUsersOwn is false for a file in the current folder, which may have come with a clone.
	IsUsersOwn bool
}

// Find returns the configuration files of every client on a system (a GOOS) and in the current folder.
func Find(system, home string, getenv func(string) string) (places []Place) {
	seen := map[string]bool{}
	add := func(paths []string, isUsersOwn bool) {
		for _, path := range paths {
			absolute, _ := filepath.Abs(path) // it fails only without a current folder
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && !seen[absolute] {
				seen[absolute] = true
				places = append(places, Place{Path: path, IsUsersOwn: isUsersOwn})
			}
		}
	}
	roots := standardRoots(system, home, getenv)
	for _, c := range table {
		for _, pattern := range c.user {
			variable, rest, _ := strings.Cut(strings.TrimPrefix(pattern, "$"), "/")
			root, isStandard := roots[variable]
			if !isStandard {
				root = getenv(variable)
			}
			add(glob(root, rest), true)
		}
	}
	for _, c := range table {
		for _, pattern := range c.project {
			add(glob(".", pattern), false)
		}
	}
	return places
}

// standardRoots gives the table's own variables their values. Any other comes from the environment.
func standardRoots(system, home string, getenv func(string) string) map[string]string {
	xdg := cmp.Or(getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
	roots := map[string]string{"HOME": home, "XDG": xdg, "APP": xdg, "ETC": "/etc", "SYSTEM": ""}
	switch system {
	case "windows":
		roots["APP"] = getenv("APPDATA")
		roots["ETC"] = ""
	case "darwin":
		roots["APP"] = filepath.Join(home, "Library", "Application Support")
		roots["SYSTEM"] = "/Library/Application Support"
	}
	return roots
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
