package target

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/archive"
	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/host/textfile"
	"github.com/toolfence/toolfence/internal/vocab"
	"github.com/toolfence/toolfence/internal/vocab/problem"
	"github.com/toolfence/toolfence/report"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

var sourceExtensions = []string{".py", ".ts", ".js", ".mjs", ".cjs"}

// File is a saved catalog.
type File struct {
	common
	// wereServersSought is set if the file has been read as a client's configuration too.
	wereServersSought bool
	// piped is what standard input held, if that has been read already.
	piped *content
}

type content struct {
	text []byte
	err  error
}

var errListsServers = errors.New("it lists servers as a client's configuration does, and they were not scanned")

// AtPath returns the target for a folder, which a SKILL.md stands for too, or for an archive, or else for a catalog file.
func AtPath(path string) Target {
	if info, err := os.Stat(path); err == nil && info.IsDir() && path != Stdin {
		return &Folder{common: common{name: PortablePath(path)}}
	}
	if isSkillFile(path) {
		return &Folder{common: common{name: PortablePath(filepath.Dir(path))}}
	}
	if isArchive(path) {
		return &Package{common: common{name: PortablePath(path)}, root: PortablePath(path)}
	}
	return &File{common: common{name: path}}
}

func isArchive(path string) bool {
	_, is := archive.LayoutOf(path)
	return is
}

// LockName implements Target.
func (f *File) LockName() string { return PortablePath(f.name) }

// Transport implements Target.
func (f *File) Transport() string { return vocab.TransportFile }

// IsLive implements Target.
func (f *File) IsLive() bool { return false }

// Queue implements Target. Files wait for nothing but the processor.
func (f *File) Queue() Queue { return Queue{Name: f.Transport(), Limit: runtime.GOMAXPROCS(0)} }

// Observe implements Target.
func (f *File) Observe(context.Context, Options) Observation {
	seen := Observation{Catalog: &catalog.Catalog{}}
	if f.name != Stdin {
		seen.File = PortablePath(f.name)
		seen.Source = &report.Location{File: seen.File}
	}
	text, err := f.take()
	if err == nil {
		hasUnreadServers := !f.wereServersSought && listsServers(f.name, text)
		seen.Catalog, err = catalog.Read(withoutComments(text))
		if hasUnreadServers {
			err = errListsServers
		}
	}
	if err != nil {
		seen.Problems = []report.Problem{fileProblem(f.name, err)}
	}
	return seen
}

// take lets go of what was piped, so that the catalog is not kept twice.
func (f *File) take() ([]byte, error) {
	if f.piped == nil {
		return readText(f.name)
	}
	text := f.piped.text
	f.piped.text = nil
	return text, f.piped.err
}

func listsServers(path string, text []byte) bool {
	file, err := clients.Parse(path, text)
	if err != nil {
		return !errors.Is(err, clients.ErrNotConfiguration)
	}
	return file.HasServers()
}

// withoutComments spares plain JSON the copy.
func withoutComments(text []byte) []byte {
	if jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) {
		return text
	}
	return datum.Standardize(text)
}

func readText(path string) ([]byte, error) {
	if path == Stdin {
		return textfile.ReadFrom(os.Stdin, catalog.MaxServerBytes)
	}
	return textfile.Read(path, catalog.MaxServerBytes)
}

func fileProblem(path string, err error) report.Problem {
	if errors.Is(err, textfile.ErrTooLarge) {
		err = catalog.ErrServerTooLarge
	}
	_, isUnreadable := errors.AsType[*fs.PathError](err)
	_, isLimit := errors.AsType[*catalog.LimitError](err)
	var p report.Problem
	switch {
	case isUnreadable:
		p.Code = problem.Unreadable
		p.Remediation = "Give the path of a catalog file that you may read, or a URL that begins with https://."
	case isLimit:
		p.Code = problem.Limit
		p.Remediation = "No agent can use a catalog this large. Check that this is the right file."
	case errors.Is(err, catalog.ErrMorePages):
		p.Code = problem.PartialCatalog
		p.Remediation = "Scan the server itself, or save all its pages with --save-catalog."
	case errors.Is(err, errListsServers):
		p.Code = problem.Configuration
		p.Remediation = "Give toolfence scan the path of a regular file, to have it read as a configuration too."
	default:
		p.Code = problem.NotCatalog
		p.Remediation = "Give a tools/list result, its JSON-RPC envelope, an array of tools or a file from --save-catalog."
	}
	if !isUnreadable && slices.Contains(sourceExtensions, strings.ToLower(filepath.Ext(path))) {
		err = errors.New("it is source code")
		p.Remediation = "Give its folder, to read it with the files that it imports."
	}
	if path == Stdin {
		path = "standard input"
	}
	p.Message = fmt.Sprintf("cannot scan %s: %v", path, textfile.Cause(err))
	return p
}
