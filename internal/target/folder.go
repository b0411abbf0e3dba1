package target

import (
	"context"
	"errors"
	"fmt"
	"time"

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
func (f *Folder) Observe(ctx context.Context, options Options) Observation {
	reading := options.forSource(f.name)
	reading.Only, reading.IsUsersOwn = f.only, f.isUsersOwn
	found, clientFiles, err := source.Read(ctx, f.name, reading)
	seen := Observation{Catalog: found, ClientFiles: clientFiles, Source: &report.Location{File: f.name}}
	seen.Folder, seen.Deadline = f.name, reading.Deadline
	if err != nil {
		seen.Problems = []report.Problem{folderProblem(f.name, err, options.Timeout)}
	}
	return seen
}

// forSource starts the clock, so that a target loses no time while it waits for its turn.
func (o Options) forSource(shown string) source.Options {
	o.OnStep("reading the source")
	reading := source.Options{Shown: shown, Include: o.Include, OnStep: o.OnStep}
	if o.Timeout > 0 {
		reading.Deadline = time.Now().Add(o.Timeout)
	}
	return reading
}

// OutOfTime is the problem of a folder or a package whose scan was stopped, by a signal or else by the timeout.
func OutOfTime(name, undone string, timeout time.Duration, isInterrupted bool) report.Problem {
	if isInterrupted {
		message := "the scan of " + name + " was interrupted: " + undone
		return report.Problem{Code: problem.Interrupted, Message: message, Remediation: "Scan again."}
	}
	return report.Problem{
		Code:        problem.Timeout,
		Message:     fmt.Sprintf("the scan of %s timed out after %s: %s", name, timeout, undone),
		Remediation: "Raise --timeout, or give the server's own folder.",
	}
}

func folderProblem(folder string, err error, timeout time.Duration) report.Problem {
	if late, isLate := errors.AsType[*source.TimeError](err); isLate {
		return OutOfTime(folder, late.Error(), timeout, late.IsInterrupted)
	}
	p := report.Problem{Message: fmt.Sprintf("cannot scan %s: %v", folder, textfile.Cause(err))}
	_, isOtherLanguage := errors.AsType[*source.LanguageError](err)
	_, isSetup := errors.AsType[*source.SetupError](err)
	_, isServer := errors.AsType[*source.ServerError](err)
	_, isLimit := errors.AsType[*catalog.LimitError](err)
	switch {
	case isOtherLanguage:
		p.Code = problem.UnsupportedLanguage
		p.Remediation = "Scan the running server instead: toolfence URL, or toolfence --sandbox --stdio CMD."
	case isSetup:
		p.Code = problem.Unreadable
		p.Remediation = "Correct the file, or read it yourself before an agent does."
	case isServer:
		p.Code = problem.Unreadable
		p.Remediation = "Correct the file, or scan the running server: toolfence --sandbox --stdio CMD."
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
