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

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/host/textfile"
	"github.com/toolfence/toolfence/internal/vocab"
	"github.com/toolfence/toolfence/internal/vocab/problem"
	"github.com/toolfence/toolfence/report"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

var sourceExtensions = []string{".py", ".ts", ".js", ".mjs", ".cjs"}

// File is a saved catalog.
type File struct{ common }

// AtPath returns the target for a source folder, or else for a catalog file.
func AtPath(path string) Target {
	if info, err := os.Stat(path); err == nil && info.IsDir() && path != Stdin {
		return &Folder{common{name: PortablePath(path)}}
	}
	return &File{common{name: path}}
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
	text, err := readText(f.name)
	if err == nil {
		seen.Catalog, err = catalog.Read(text)
	}
	if err != nil {
		seen.Problems = []report.Problem{fileProblem(f.name, err)}
	}
	return seen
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
	default:
		p.Code = problem.NotCatalog
		p.Remediation = "Give a tools/list result, its JSON-RPC envelope, an array of tools or a file from --save-catalog, " +
			"as plain JSON without comments."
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
