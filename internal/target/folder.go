package target

import (
	"context"
	"errors"
	"fmt"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/host/textfile"
	"github.com/toolfence/toolfence/internal/source"
	"github.com/toolfence/toolfence/internal/vocab"
	"github.com/toolfence/toolfence/internal/vocab/problem"
	"github.com/toolfence/toolfence/report"
)

// Folder is a server's source code, a skill, a plugin or a project.
type Folder struct {
	common
	// only and isUsersOwn are those of a clients.Setup.
	only       []string
	isUsersOwn bool
}

// LockName implements Target.
func (f *Folder) LockName() string { return f.Shown() }

// Transport implements Target.
func (f *Folder) Transport() string { return vocab.TransportSource }

// IsLive implements Target.
func (f *Folder) IsLive() bool { return false }

// Queue implements Target. One folder's analysis takes every core, and much memory.
func (f *Folder) Queue() Queue { return Queue{Name: f.Transport(), Limit: 1} }

// Observe implements Target.
func (f *Folder) Observe(_ context.Context, options Options) Observation {
	options.OnStep("reading the source")
	reading := source.Options{Shown: f.name, Include: options.Include, Only: f.only, IsUsersOwn: f.isUsersOwn}
	found, clientFiles, err := source.Read(f.name, reading)
	seen := Observation{Catalog: found, ClientFiles: clientFiles, Source: &report.Location{File: f.name}}
	seen.Folder = f.name
	if err != nil {
		seen.Problems = []report.Problem{folderProblem(f.name, err)}
	}
	return seen
}

func folderProblem(folder string, err error) report.Problem {
	p := report.Problem{Message: fmt.Sprintf("cannot scan %s: %v", folder, textfile.Cause(err))}
	_, isOtherLanguage := errors.AsType[*source.LanguageError](err)
	_, isSetup := errors.AsType[*source.SetupError](err)
	_, isLimit := errors.AsType[*catalog.LimitError](err)
	switch {
	case isOtherLanguage:
		p.Code = problem.UnsupportedLanguage
		p.Remediation = "Scan the running server instead: toolfence URL, or toolfence --sandbox --stdio CMD."
	case isSetup:
		p.Code = problem.Unreadable
		p.Remediation = "Correct the file, or read it yourself before an agent does."
	case isLimit, errors.Is(err, source.ErrTooManyFiles):
		p.Code = problem.Limit
		p.Remediation = "Give the server's own folder."
	case errors.Is(err, source.ErrNothingToRead):
		p.Code = problem.NoSource
		p.Remediation = "Give the server's own folder. Dependencies and tests are read only if --include names them."
	default:
		p.Code = problem.Unreadable
		p.Remediation = "Give a folder of source files that you may read."
	}
	return p
}
