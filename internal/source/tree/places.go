package tree

import (
	"path"
	"slices"
	"strings"
)

// asideFolders hold what comes with a server and is no part of it.
var asideFolders = []string{
	"scripts", "script", "examples", "example", "samples", "sample", "demo", "demos", "templates", "template", "docs", "doc", "snippets",
	"benchmarks", "evals", "archive", "archived", "legacy", "deprecated", "backup", "ci", ".github",
}

var asideWords = []string{"template", "tmpl", "example", "sample", "demo", "test", "fixture", "old", "backup"}

func liesIn(folders []string, name string) bool {
	above := strings.Split(strings.ToLower(path.Dir(name)), "/")
	return slices.ContainsFunc(above, func(folder string) bool { return slices.Contains(folders, folder) })
}

// IsTest reports whether a path is that of a test or a fixture.
func IsTest(name string) bool {
	return liesIn(testFolders, name) || matchesAny(testFiles, strings.ToLower(path.Base(name)))
}

// IsAside reports whether a path is that of a test, a template, an example or a script for chores.
func IsAside(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(path.Base(name)), func(r rune) bool { return strings.ContainsRune("._-", r) })
	isNamedSo := slices.ContainsFunc(words, func(word string) bool { return slices.Contains(asideWords, word) })
	return isNamedSo || IsTest(name) || liesIn(asideFolders, name) || strings.Contains(name, "{{")
}

// IsOutput reports whether a path is that of build output.
func IsOutput(name string) bool {
	return liesIn(outputFolders, name) || matchesAny(bundleFiles, strings.ToLower(path.Base(name)))
}

// CutOutput cuts a path around its first folder of build output.
func CutOutput(name string) (above, within string, found bool) {
	parts := strings.Split(name, "/")
	at := slices.IndexFunc(parts[:len(parts)-1], func(part string) bool { return slices.Contains(outputFolders, strings.ToLower(part)) })
	if at < 0 {
		return "", "", false
	}
	return path.Join(parts[:at]...), path.Join(parts[at+1:]...), true
}
