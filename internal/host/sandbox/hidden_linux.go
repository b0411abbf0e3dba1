package sandbox

import (
	"os"
	"path/filepath"
	"slices"
)

// A package's folder may be somebody's working copy.
var privateInPackage = []string{".env", ".env.*", ".envrc", ".git", ".npmrc", ".pypirc", ".netrc"}

// hiddenIn returns the private files of some packages, but for those that the user allowed by name.
func (p Policy) hiddenIn(packages []string) (hidden []string) {
	for _, folder := range packages {
		hidden = append(hidden, privateWithin(folder, 0)...)
	}
	return slices.DeleteFunc(hidden, func(path string) bool {
		return slices.ContainsFunc(p.Read, func(allowed string) bool { return absolute(allowed, "") == path })
	})
}

// privateWithin does not look among installed dependencies, which are many and nobody's own.
func privateWithin(folder string, depth int) (paths []string) {
	const maxDepth = 5
	entries, _ := os.ReadDir(folder) // the child cannot list it either
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if matchesAny(privateInPackage, entry.Name()) {
			paths = append(paths, path)
		} else if entry.IsDir() && depth < maxDepth && entry.Name() != "node_modules" && entry.Name() != "site-packages" {
			paths = append(paths, privateWithin(path, depth+1)...)
		}
	}
	return paths
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := filepath.Match(pattern, name) // the patterns are well formed
		return matches
	})
}
