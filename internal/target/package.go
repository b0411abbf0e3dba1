package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/archive"
	"github.com/toolfence/toolfence/internal/host/textfile"
	"github.com/toolfence/toolfence/internal/registry"
	"github.com/toolfence/toolfence/internal/source"
	"github.com/toolfence/toolfence/internal/vocab"
	"github.com/toolfence/toolfence/internal/vocab/problem"
	"github.com/toolfence/toolfence/report"
)

// Package is a published package: a release in a registry, or an archive on disk. It is read in memory, and nothing in it is run.
type Package struct {
	common
	// root is put before the paths of its files. It holds no version, so that a finding keeps its place from release to release.
	root string
	// resolve is nil for an archive on disk.
	resolve func(context.Context) (registry.Release, error)
}

// addPackage adds a target such as npm:NAME@VERSION.
func (r *resolver) addPackage(written string, listing Listing, allowed consent) {
	ref, err := registry.ParseRef(written)
	p := &Package{common: common{name: written, listing: listing}, root: ref.Identity()}
	if err != nil {
		cause, remediation := problem.Explain(err)
		r.refuse(p, report.Problem{Code: problem.Configuration, Message: cause, Remediation: remediation})
		return
	}
	p.resolve = func(ctx context.Context) (registry.Release, error) {
		return allowed.registryClient().Resolve(ctx, written)
	}
	r.addFetched(p)
}

// addFetched adds a package that has to be downloaded.
func (r *resolver) addFetched(p *Package) {
	if !r.request.Offline {
		r.Targets = append(r.Targets, p)
		return
	}
	r.refuse(p, report.Problem{
		Code:        problem.NotFetched,
		Message:     "--offline contacts no registry, so " + p.Shown() + " was not downloaded",
		Remediation: "Leave out --offline, or give the package's .tgz, .whl or .mcpb file.",
	})
}

func (r *resolver) refuse(t Target, reason report.Problem) {
	r.Targets = append(r.Targets, &Refused{Target: t, Reason: reason})
}

func (c consent) registryClient() registry.Client {
	return registry.Client{Grants: c.grants, RootCAs: c.tls.RootCAs}
}

// LockName implements Target. Every release of a package is held to that package's approval.
func (p *Package) LockName() string {
	if registry.IsRef(p.root) {
		return p.root
	}
	return p.Shown()
}

// Transport implements Target.
func (p *Package) Transport() string { return vocab.TransportSource }

// IsLive implements Target. A registry is no server that lists a catalog.
func (p *Package) IsLive() bool { return false }

// Queue implements Target. It is that of a folder.
func (p *Package) Queue() Queue { return Queue{Name: p.Transport(), Limit: 1} }

// Observe implements Target.
func (p *Package) Observe(ctx context.Context, options Options) Observation {
	seen := Observation{Catalog: &catalog.Catalog{}, Source: cmp.Or(p.listing.Location, &report.Location{File: p.root})}
	open := p.openFile
	if p.resolve != nil {
		open = p.download
	}
	files, err := open(ctx, options, &seen)
	if err != nil {
		seen.Problems = []report.Problem{packageProblem(p.Shown(), err)}
		return seen
	}
	seen.Archive = files
	reading := options.forSource(p.root)
	seen.Deadline = reading.Deadline
	seen.Catalog, seen.ClientFiles, err = source.ReadPackage(ctx, files, reading)
	if seen.Package.OtherWheels > 0 {
		seen.Catalog.Source.Gaps = append(seen.Catalog.Source.Gaps, catalog.Gap{
			Place:  catalog.Place{File: p.root},
			Kind:   catalog.UnreadFile,
			Reason: "the release has other wheels, which another machine may install and which may hold other code",
		})
	}
	if err != nil {
		unread := folderProblem(p.Shown(), err, options.Timeout)
		unread.Remediation = "Scan the running server instead: toolfence --sandbox --stdio CMD."
		if unread.Code == problem.Timeout {
			unread.Remediation = "Raise --timeout."
		}
		if _, isSetup := errors.AsType[*source.SetupError](err); isSetup {
			unread.Remediation = "Read that file yourself before you install the package."
		}
		seen.Problems = []report.Problem{unread}
	}
	return seen
}

func (p *Package) download(ctx context.Context, options Options, seen *Observation) (*archive.Archive, error) {
	ctx, cancel := context.WithTimeout(ctx, options.Timeout)
	defer cancel()
	options.OnStep("asking the registry")
	release, err := p.resolve(ctx)
	if err != nil {
		return nil, err
	}
	seen.Credentials = release.Credentials
	options.OnStep("downloading")
	files, err := release.Open(ctx)
	if err != nil {
		return nil, err
	}
	seen.Package = &report.Package{
		Name:        release.Name,
		Version:     release.Version,
		Registry:    release.Registry,
		File:        release.File,
		Digest:      release.Digest,
		IsVerified:  !release.IsUnverified,
		Withdrawn:   release.Withdrawn,
		OtherWheels: len(release.OtherWheels),
	}
	if release.Version == "" {
		seen.Package.Name, seen.Package.Version = source.PackageName(files)
	}
	return files, nil
}

func (p *Package) openFile(_ context.Context, _ Options, seen *Observation) (*archive.Archive, error) {
	file, err := os.Open(p.name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, archive.MaxBytes+1))
	if err != nil {
		return nil, err
	}
	layout, _ := archive.LayoutOf(p.name)
	files, err := archive.Read(data, layout)
	if err != nil {
		return nil, err
	}
	seen.Package = &report.Package{File: p.name, Digest: registry.DigestOf(data)}
	seen.Package.Name, seen.Package.Version = source.PackageName(files)
	return files, nil
}

func packageProblem(name string, err error) report.Problem {
	p := report.Problem{Code: registry.CodeOf(err)}
	cause := textfile.Cause(err).Error()
	_, isLimit := errors.AsType[archive.LimitError](err)
	switch {
	case p.Code != "":
		cause, p.Remediation = problem.Explain(err)
	case isLimit:
		p.Code = problem.Limit
		p.Remediation = "If you trust it that far, unpack it yourself and scan the folder."
	default:
		p.Code = problem.Unreadable
		p.Remediation = "Give a whole .tgz, .tar.gz, .whl, .mcpb or .dxt file that you may read."
	}
	p.Message = fmt.Sprintf("cannot scan %s: %s", name, cause)
	return p
}
