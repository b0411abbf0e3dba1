package target

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/launch"
)

// launcherFiles are what a folder may hold that makes a launcher fetch or start other code there.
var launcherFiles = []string{".npmrc", ".yarnrc.yml", "bunfig.toml", "uv.toml", "pyproject.toml", "pnpm-workspace.yaml", ".env"}

// bearingFolder returns the folder that a command starts in, if that bears on what it runs. For a package from a registry it
// seldom does, and then the result is the nearest folder above it that does, which projects may share.
func (c *Command) bearingFolder() string {
	folder, _ := filepath.Abs(c.launch.Dir) // without a current folder, nothing starts in it
	server := launch.Of(c.Spec())
	words := strings.FieldsFunc(strings.Join(slices.Concat(c.launch.Args, c.launch.Env), " "), func(r rune) bool {
		return strings.ContainsRune(` =:,;"`, r)
	})
	namesLocalFile := slices.ContainsFunc(words, func(word string) bool {
		return strings.HasPrefix(word, ".") || !filepath.IsAbs(word) && holds(folder, word)
	})
	_, name, _ := strings.Cut(server.Identity, ":")
	if !server.IsPackage() || c.Spec().Folder != "" || namesLocalFile || isInstalledAbove(folder, name) {
		return "in " + folder
	}
	for folder != filepath.Dir(folder) && !holds(folder, launcherFiles...) && !isFolderOfPackage(folder, name) {
		folder = filepath.Dir(folder)
	}
	return "under " + folder
}

func holds(folder string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := os.Lstat(filepath.Join(folder, name))
		return !errors.Is(err, fs.ErrNotExist)
	})
}

// isFolderOfPackage is true if a project's manifest names the package, since npx prefers a project's own program.
func isFolderOfPackage(folder, name string) bool {
	manifest := filepath.Join(folder, "package.json")
	if info, err := os.Stat(manifest); err != nil || !info.Mode().IsRegular() {
		return false
	}
	text, _ := os.ReadFile(manifest) // what toolfence cannot read, the launcher cannot either
	return bytes.Contains(text, []byte(`"`+name+`"`))
}
