package mcpserver

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/toolfence/toolfence/internal/dynamic"
	"github.com/toolfence/toolfence/internal/dynamic/memcheck"
	"github.com/toolfence/toolfence/internal/target"
)

// admit checks a request's labels, and waits until there is room for its work. release must follow.
func (s *service) admit(ctx context.Context, labels []string) error {
	if err := checkLabels(labels); err != nil {
		return err
	}
	select {
	case s.slots <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *service) release() { <-s.slots }

type scanRequest struct {
	URL    string   `json:"url,omitempty" jsonschema:"The MCP endpoint of a remote server. Give one of url, path and stdio."`
	Path   string   `json:"path,omitempty" jsonschema:"A catalog, a source folder or a package file within the workspace."`
	Stdio  []string `json:"stdio,omitempty" jsonschema:"The program and arguments of a local server, if the operator allows that."`
	Labels []string `json:"labels,omitempty" jsonschema:"Labels for the stored run."`
}

func (s *service) scanServer(ctx context.Context, request scanRequest) (verdict, error) {
	return s.scan(ctx, request, maxFindings)
}

func (s *service) quickScan(ctx context.Context, request scanRequest) (verdict, error) {
	const worst = 5
	return s.scan(ctx, request, worst)
}

func (s *service) scan(ctx context.Context, request scanRequest, limit int) (verdict, error) {
	t, err := s.allowed.targetOf(request)
	if err != nil {
		return verdict{}, err
	}
	if err := s.admit(ctx, request.Labels); err != nil {
		return verdict{}, err
	}
	defer s.release()
	result, err := s.Scan(ctx, t, request.Labels)
	if err != nil {
		return verdict{}, err
	}
	return s.verdictOf(result.Run, result.Stored, limit), nil
}

// memcheckRequest takes no raw options for the analyzer, since some of those write files.
type memcheckRequest struct {
	Binary       string   `json:"binary" jsonschema:"An executable within the workspace."`
	Args         []string `json:"args,omitempty" jsonschema:"Its arguments."`
	Analyzer     string   `json:"analyzer,omitempty" jsonschema:"valgrind (the default), asan, lsan or ubsan."`
	Stdin        string   `json:"stdin,omitempty" jsonschema:"Its standard input."`
	Folder       string   `json:"folder,omitempty" jsonschema:"Its working folder, within the workspace. The default is its own."`
	Suppressions []string `json:"suppressions,omitempty" jsonschema:"Suppression files within the workspace."`
	TrackOrigins bool     `json:"trackOrigins,omitempty" jsonschema:"Whether to find where uninitialised values come from."`
	Leaks        string   `json:"leaks,omitempty" jsonschema:"possible (the default), definite or off."`
	Labels       []string `json:"labels,omitempty" jsonschema:"Labels for the stored run."`
}

// paths returns each of the request's paths, so that it can be checked and resolved in place.
func (r *memcheckRequest) paths() []*string {
	paths := []*string{&r.Binary, &r.Folder}
	for i := range r.Suppressions {
		paths = append(paths, &r.Suppressions[i])
	}
	return paths
}

func (s *service) runMemcheck(ctx context.Context, request memcheckRequest) (verdict, error) {
	if !s.allowed.AllowStdio {
		return verdict{}, errNoStdio
	}
	if request.Folder == "" {
		request.Folder = filepath.Dir(request.Binary)
	}
	for _, path := range request.paths() {
		resolved, err := s.allowed.withinWorkspace(*path)
		if err != nil {
			return verdict{}, err
		}
		*path = resolved
	}
	if err := s.admit(ctx, request.Labels); err != nil {
		return verdict{}, err
	}
	defer s.release()
	command := target.NewCommand(append([]string{request.Binary}, request.Args...), nil)
	options := dynamic.MemcheckOptions{
		Options: memcheck.Options{
			Analyzer:     request.Analyzer,
			Suppressions: request.Suppressions,
			TrackOrigins: request.TrackOrigins,
			Leaks:        request.Leaks,
		},
		Folder: request.Folder,
		Stdin:  strings.NewReader(request.Stdin),
	}
	result := s.Memcheck(ctx, command, options, request.Labels)
	return s.verdictOf(result.Run, result.Stored, maxFindings), nil
}
