package sandbox

import (
	"os"
	"path/filepath"
	"slices"
)

var (
	scriptExtensions = []string{".js", ".mjs", ".cjs", ".ts", ".mts", ".py", ".rb"}
	packageMarkers   = []string{"package.json", "pyproject.toml", "setup.py", "Gemfile"}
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
		g.packages = append(g.packages, ancestors[root])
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
