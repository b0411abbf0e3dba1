package mcpserver

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/toolfence/toolfence/internal/dynamic"
	"github.com/toolfence/toolfence/internal/dynamic/memcheck"
	"github.com/toolfence/toolfence/internal/target"
)

// memcheckRequest takes no raw options for the analyzer, since some of those write files.
type memcheckRequest struct {
	Binary       string   `json:"binary,omitempty" jsonschema:"An executable within the workspace. Give one of binary, artifactId and url."`
	ArtifactID   string   `json:"artifactId,omitempty" jsonschema:"The id of an upload whose file has been sent. It serves for one run."`
	URL          string   `json:"url,omitempty" jsonschema:"The address of an executable on a host that the operator listed."`
	Size         int64    `json:"size,omitempty" jsonschema:"With url, the file's length in bytes."`
	SHA256       string   `json:"sha256,omitempty" jsonschema:"With url, the file's SHA-256 in hexadecimal."`
	Args         []string `json:"args,omitempty" jsonschema:"The program's arguments."`
	Analyzer     string   `json:"analyzer,omitempty" jsonschema:"valgrind (the default), asan, lsan or ubsan."`
	Stdin        string   `json:"stdin,omitempty" jsonschema:"Its standard input."`
	Folder       string   `json:"folder,omitempty" jsonschema:"With binary, its working folder in the workspace. The default is its own."`
	Suppressions []string `json:"suppressions,omitempty" jsonschema:"With binary, suppression files within the workspace."`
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

func (r *memcheckRequest) options() dynamic.MemcheckOptions {
	return dynamic.MemcheckOptions{
		Options: memcheck.Options{Analyzer: r.Analyzer, Suppressions: r.Suppressions, TrackOrigins: r.TrackOrigins, Leaks: r.Leaks},
		Folder:  r.Folder,
		Stdin:   strings.NewReader(r.Stdin),
	}
}

func (s *service) runMemcheck(ctx context.Context, request memcheckRequest) (verdict, error) {
	hasBinary, hasID, hasURL := request.Binary != "", request.ArtifactID != "", request.URL != ""
	switch {
	case !hasURL && (request.Size != 0 || request.SHA256 != ""):
		return verdict{}, errors.New("size and sha256 go with url alone; leave them out")
	case hasBinary && !hasID && !hasURL:
		return s.memcheckInWorkspace(ctx, request)
	case !hasBinary && hasID != hasURL:
		return s.memcheckUpload(ctx, request)
	}
	return verdict{}, errors.New("give exactly one of binary, artifactId and url")
}

func (s *service) memcheckInWorkspace(ctx context.Context, request memcheckRequest) (verdict, error) {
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
	result := s.Memcheck(ctx, command, request.options(), request.Labels)
	return s.verdictOf(result.Run, result.Stored, maxFindings), nil
}
