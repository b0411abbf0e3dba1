package mcpserver

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/toolfence/toolfence/internal/host/netscope"
	"github.com/toolfence/toolfence/internal/target"
	"github.com/toolfence/toolfence/internal/upload"
)

// Permissions are what the operator allows the agent beyond scanning public URLs.
type Permissions struct {
	// AllowStdio lets it start commands.
	AllowStdio bool
	// AllowPrivate lets it reach private and loopback addresses.
	AllowPrivate bool
	// Roots are the folders whose files it may name.
	Roots []string
	// Uploads, if set, lets it send programs to be run in the sandbox.
	Uploads *upload.Inbox
}

var (
	errNoStdio     = errors.New("starting a program is refused; the operator allows it with toolfence serve --allow-stdio")
	errNoUploads   = errors.New("uploads are refused; the operator allows them with toolfence serve --allow-uploads")
	errNoWorkspace = errors.New("paths are refused; the operator allows a folder with toolfence serve --workspace-root DIR")
	// It is the same for every cause, so that it does not tell whether a file exists.
	errNotInWorkspace = errors.New("that path is not a file or folder within the operator's --workspace-root")
)

// withRealRoots resolves the links in each root, as is done for the paths that are compared with them.
func (p Permissions) withRealRoots() (Permissions, error) {
	roots := make([]string, len(p.Roots))
	for i, root := range p.Roots {
		absolute, _ := filepath.Abs(root) // if this fails, so does what follows
		roots[i], _ = filepath.EvalSymlinks(absolute)
		if info, err := os.Stat(roots[i]); err != nil || !info.IsDir() {
			return p, fmt.Errorf("--workspace-root: there is no folder %s; check the path", root)
		}
	}
	p.Roots = roots
	return p, nil
}

func (p Permissions) addressLimit() netscope.Scope {
	if p.AllowPrivate {
		return netscope.Loopback
	}
	return netscope.Public
}

func (p Permissions) targetOf(request scanRequest) (target.Target, error) {
	hasURL, hasPath, hasCommand := request.URL != "", request.Path != "", len(request.Stdio) > 0
	switch {
	case hasURL && !hasPath && !hasCommand:
		if !target.IsURL(request.URL) {
			return nil, errors.New("url must be an http or https URL")
		}
		return target.NewRemote(request.URL, nil, nil), nil
	case hasPath && !hasURL && !hasCommand:
		path, err := p.withinWorkspace(request.Path)
		if err != nil {
			return nil, err
		}
		return target.AtPath(path), nil
	case hasCommand && !hasURL && !hasPath:
		if !p.AllowStdio {
			return nil, errNoStdio
		}
		return target.NewCommand(request.Stdio, nil), nil
	}
	return nil, errors.New("give exactly one of url, path and stdio")
}

// withinWorkspace returns where a path really leads, if that is to a file or folder under one of the roots.
func (p Permissions) withinWorkspace(path string) (string, error) {
	if len(p.Roots) == 0 {
		return "", errNoWorkspace
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(p.Roots[0], path)
	}
	path, err := filepath.EvalSymlinks(path)
	holdsPath := func(root string) bool {
		relative, err := filepath.Rel(root, path)
		return err == nil && filepath.IsLocal(relative)
	}
	if err != nil || !slices.ContainsFunc(p.Roots, holdsPath) {
		return "", errNotInWorkspace
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() && !info.Mode().IsRegular() {
		return "", errNotInWorkspace
	}
	return path, nil
}

func checkLabels(labels []string) error {
	const most, longest = 16, 100
	isTooLong := func(label string) bool { return len(label) > longest }
	if len(labels) > most || slices.ContainsFunc(labels, isTooLong) {
		return fmt.Errorf("give at most %d labels of at most %d bytes", most, longest)
	}
	return nil
}
