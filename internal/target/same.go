package target

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/launch"
	"github.com/toolfence/toolfence/internal/vocab/problem"
)

// LaunchKey is equal for entries of client configurations that start or reach a server in the very same way, and "" for any
// other target. It holds credentials, and must not be shown or stored.
//
// Entries must agree as they are written, since ids and approvals go by that, and also once their variables are filled in.
func LaunchKey(t Target) string {
	if t.Listing().Client == nil {
		return ""
	}
	spec := t.Spec()
	written := fmt.Sprintf("%q %q %q %q", t.Name(), spec.URL, spec.Command, byName(spec.Env))
	switch t := t.(type) {
	case *Command:
		return fmt.Sprintf("command %s %q %q %q", written, t.launch.Args, byName(t.launch.Env), t.bearingFolder())
	case *Remote:
		return fmt.Sprintf("remote %s %q %q", written, t.endpoint.URL, t.endpoint.Header)
	case *Refused:
		if t.Reason.Code == problem.NotStarted {
			return "not started " + LaunchKey(t.Target)
		}
	}
	return ""
}

// byName sorts NAME=VALUE pairs. Those of one name keep their order, since the last one wins.
func byName(env []string) []string {
	return slices.SortedStableFunc(slices.Values(env), func(a, b string) int {
		first, _, _ := strings.Cut(a, "=")
		second, _, _ := strings.Cut(b, "=")
		return strings.Compare(first, second)
	})
}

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
