package mcpserver

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/toolfence/toolfence/internal/scan"
)

type target struct {
	URL    string   `json:"url,omitempty" jsonschema:"The MCP endpoint of a remote server. Give one of url, path and stdio."`
	Path   string   `json:"path,omitempty" jsonschema:"A catalog or a source folder within the workspace."`
	Stdio  []string `json:"stdio,omitempty" jsonschema:"The program and arguments of a local server, if the operator allows that."`
	Labels []string `json:"labels,omitempty" jsonschema:"Labels for the stored run."`
}

var errNoStdio = errors.New("starting a program is refused; the operator allows it with toolfence serve --allow-stdio")

func (s *service) targetOf(t target) (scan.Target, error) {
	switch given := [3]bool{t.URL != "", t.Path != "", len(t.Stdio) > 0}; given {
	case [3]bool{true, false, false}:
		if !scan.IsURL(t.URL) {
			return scan.Target{}, errors.New("url must be an http or https URL")
		}
		return scan.URL(t.URL, nil, nil), nil
	case [3]bool{false, true, false}:
		path, err := s.withinWorkspace(t.Path)
		return scan.File(path), err
	case [3]bool{false, false, true}:
		if !s.AllowStdio {
			return scan.Target{}, errNoStdio
		}
		return scan.Command(t.Stdio, nil), nil
	}
	return scan.Target{}, errors.New("give exactly one of url, path and stdio")
}

// withinWorkspace returns where a path really leads. Its refusal does not tell whether a file exists.
func (s *service) withinWorkspace(path string) (string, error) {
	if len(s.Roots) == 0 {
		return "", errors.New("paths are refused; the operator allows a folder with toolfence serve --workspace-root DIR")
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(s.Roots[0], path)
	}
	path, err := filepath.EvalSymlinks(path)
	isWithin := slices.ContainsFunc(s.Roots, func(root string) bool {
		relative, err := filepath.Rel(root, path)
		return err == nil && filepath.IsLocal(relative)
	})
	if info, missing := os.Stat(path); err != nil || missing != nil || !isWithin || !info.IsDir() && !info.Mode().IsRegular() {
		return "", errors.New("that path is not a file or folder within the operator's --workspace-root")
	}
	return path, nil
}

func checkLabels(labels []string) error {
	const most, longest = 16, 100
	if len(labels) > most || slices.ContainsFunc(labels, func(label string) bool { return len(label) > longest }) {
		return errors.New("give at most 16 labels of at most 100 bytes")
	}
	return nil
}
