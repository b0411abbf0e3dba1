package sandbox

import (
	"os"
	"path/filepath"
	"slices"
)

var (
	scriptExtensions = []string{".js", ".mjs", ".cjs", ".ts", ".mts", ".py", ".rb"}
	packageMarkers   = []string{"package.json", "pyproject.toml", "setup.py", "Gemfile"}
	// A package's folder may be somebody's working copy.
	privateInPackage = []string{".env", ".env.*", ".envrc", ".git", ".npmrc", ".pypirc", ".netrc"}
)

func ancestorsOf(folder string) []string {
	if parent := filepath.Dir(folder); parent != folder {
		return append([]string{folder}, ancestorsOf(parent)...)
	}
	return []string{folder}
}

// script grants the package that a script is part of, or else the code beside it, and the modules that Node would find.
func (g *grants) script(path string) {
	ancestors := ancestorsOf(filepath.Dir(path))
	for _, folder := range ancestors {
		g.allowUnlinked(filepath.Join(folder, "node_modules"))
	}
	root := slices.IndexFunc(ancestors, func(folder string) bool {
		return slices.ContainsFunc(packageMarkers, func(marker string) bool { return exists(filepath.Join(folder, marker)) })
	})
	if root >= 0 && !g.isTooWide(ancestors[root]) {
		g.allow(ancestors[root])
		g.hidden = append(g.hidden, privateWithin(ancestors[root], 0)...)
		return
	}
	if extension := filepath.Ext(path); extension != "" && !g.isTooWide(ancestors[0]) {
		entries, _ := os.ReadDir(ancestors[0]) // what cannot be listed is not granted
		for _, entry := range entries {
			if beside := filepath.Join(ancestors[0], entry.Name()); filepath.Ext(beside) == extension || exists(filepath.Join(beside, "__init__.py")) {
				g.allowUnlinked(beside)
			}
		}
	}
}

// privateWithin does not look among installed dependencies, which are many and nobody's own.
func privateWithin(folder string, depth int) (paths []string) {
	const deepest = 5
	entries, _ := os.ReadDir(folder) // the child cannot list it either
	for _, entry := range entries {
		if path := filepath.Join(folder, entry.Name()); matchesAny(privateInPackage, entry.Name()) {
			paths = append(paths, path)
		} else if entry.IsDir() && depth < deepest && entry.Name() != "node_modules" && entry.Name() != "site-packages" {
			paths = append(paths, privateWithin(path, depth+1)...)
		}
	}
	return paths
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { matches, _ := filepath.Match(pattern, name); return matches })
}
