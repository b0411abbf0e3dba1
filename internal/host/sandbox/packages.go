package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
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
			beside := filepath.Join(ancestors[0], entry.Name())
			if filepath.Ext(beside) == extension || exists(filepath.Join(beside, "__init__.py")) {
				g.allowUnlinked(beside)
			}
		}
	}
}

func isScript(path string) bool {
	if slices.Contains(scriptExtensions, filepath.Ext(resolved(path))) {
		return true
	}
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && interpreterOf(path) != ""
}

// npmPackage grants what npx would find under a package's name, perhaps with a version, or under the name of one of its commands.
func (g *grants) npmPackage(name, dir string) {
	if at := strings.LastIndexByte(name, '@'); at > 0 {
		name = name[:at]
	}
	for _, folder := range ancestorsOf(dir) {
		modules := filepath.Join(folder, "node_modules")
		if exists(filepath.Join(modules, name)) || exists(filepath.Join(modules, ".bin", name)) {
			g.allowUnlinked(modules, filepath.Join(folder, "package.json"))
		}
	}
}
