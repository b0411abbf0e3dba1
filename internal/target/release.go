package target

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/internal/launch"
	"github.com/toolfence/toolfence/internal/registry"
	"github.com/toolfence/toolfence/internal/vocab/problem"
)

// registryPatience is short, since an approval can do without the answer.
const registryPatience = 5 * time.Second

// FindRelease asks the user's registry which release the command's launcher would fetch now.
func (c *Command) FindRelease(ctx context.Context, client registry.Client, options Options) (*baseline.Release, error) {
	server := launch.Of(launch.Spec{Command: c.launch.Args})
	if source := server.OwnSource(c.launch.Env, os.Getenv); source != "" {
		return nil, fmt.Errorf("its %s may choose the release, so the registry was not asked", source)
	}
	// A public package of the same name must not take the place of the project's own.
	if name, isNPM := strings.CutPrefix(server.Identity, "npm:"); isNPM && !server.IsPinned() && isInstalledAbove(c.launch.Dir, name) {
		return nil, errors.New("the project has its own copy in node_modules, so the registry was not asked")
	}
	ctx, cancel := context.WithTimeout(ctx, min(registryPatience, options.Timeout))
	defer cancel()
	client.Folder = c.launch.Dir
	found, err := client.Resolve(ctx, strings.TrimSuffix(server.Identity+"@"+server.Version, "@"))
	if err != nil {
		cause, _ := problem.Explain(err)
		return nil, errors.New(cause)
	}
	return &baseline.Release{Version: found.Version, Digest: found.Digest}, nil
}

func isInstalledAbove(folder, name string) bool {
	for folder, _ = filepath.Abs(folder); ; folder = filepath.Dir(folder) {
		for _, installed := range []string{name, path.Join(".bin", name)} {
			if _, err := os.Stat(filepath.Join(folder, "node_modules", installed)); err == nil {
				return true
			}
		}
		if folder == filepath.Dir(folder) {
			return false
		}
	}
}

// Starting returns the command with a release's version in place of a tag, a range or none. It is shown as it was written.
// The release may be nil. A command that starts a guard leaves this to the guard.
func (c *Command) Starting(release *baseline.Release) (*Command, error) {
	if server := launch.Of(launch.Spec{Command: c.launch.Args}); release == nil || server.IsPinned() || server.IsGuarded {
		return c, nil
	}
	args, isPinned := launch.AtVersion(c.launch.Args, release.Version)
	if !isPinned {
		return nil, fmt.Errorf("the version %.40q cannot be put into its command", release.Version)
	}
	pinned := *c
	pinned.launch.Args = args
	return &pinned, nil
}
