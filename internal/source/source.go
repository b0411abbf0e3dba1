// Package source reads a server's files into a catalog. It runs nothing, contacts nothing, and reads nothing
// outside the folder or file system that it is given.
package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/source/flow"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/lang"
	"github.com/toolfence/toolfence/internal/source/lang/python"
	"github.com/toolfence/toolfence/internal/source/lang/script"
	"github.com/toolfence/toolfence/internal/source/tree"
)

// frontends are the languages that are read.
var frontends = []*lang.Frontend{python.Frontend, script.Frontend}

var (
	// ErrNothingToRead reports a folder without any file of a kind that is read.
	ErrNothingToRead = errors.New("it holds no Python, TypeScript or JavaScript, no manifest that lists tools, and no Markdown")
	// ErrTooManyFiles reports a folder past the limit.
	ErrTooManyFiles = tree.ErrTooManyFiles
)

// Options say what to read, and how to name it.
type Options struct {
	// Name is that of the top folder, by which the code in it may import itself. Read sets it.
	Name string
	// Shown is put before each file's path.
	Shown string
	// Include names files and folders that are read although they are usually skipped. They may be glob patterns.
	Include []string
	// Only, if set, names the files of settings and the folders to read in place of the whole. What they name is read too.
	Only []string
	// IsUsersOwn is set if the settings are the user's own, and came with no project.
	IsUsersOwn bool
	// Deadline, unless it is zero, is when the work is cut short.
	Deadline time.Time
	// OnStep, if set, is told how far the work has come.
	OnStep func(step string)
}

// Read is ReadFS for a folder on disk. No link is followed out of the folder, unless that is the user's own.
func Read(ctx context.Context, folder string, options Options) (*catalog.Catalog, []*clients.File, error) {
	options.Name = nameOf(folder)
	if options.IsUsersOwn {
		return ReadFS(ctx, os.DirFS(folder), options)
	}
	fsys, err := tree.OpenFolder(folder)
	if err != nil {
		return &catalog.Catalog{}, nil, err
	}
	defer func() { _ = fsys.Close() }()
	return ReadFS(ctx, fsys, options)
}

// ReadFS returns what the server in a file system would list, with catalog.Source set, and the client configurations
// that lie there. With an error it still returns whatever it could read. Several files are read at once.
func ReadFS(ctx context.Context, fsys fs.FS, options Options) (*catalog.Catalog, []*clients.File, error) {
	p := newProject(ctx, options)
	var modules []*ir.Module
	var err error
	p.during(func() { modules, err = p.read(fsys, options) })
	if err != nil {
		return &catalog.Catalog{}, nil, cmp.Or(p.timeError(), err)
	}
	result := p.analyse(modules)
	// A published package has nothing but its build output.
	if !result.Server.TakesCalls() && p.undone == nil && p.tree.IncludeOutput() {
		p.during(func() {
			modules = append(modules, p.loadServer()...)
			p.noteIfOutOfTime(p.unreadFiles())
		})
		result = p.analyse(modules)
	}
	c, err := p.catalog(result)
	configurations := p.configurations()
	if err := cmp.Or(err, p.sizeError(), p.timeError()); err != nil {
		return c, configurations, err
	}
	if language := p.foreignLanguage(result.Server.TakesCalls()); language != "" {
		return c, configurations, &LanguageError{Language: language}
	}
	if err := cmp.Or(p.unreadSetup(c, options), p.unreadStart(c.Source.Gaps)); err != nil {
		return c, configurations, err
	}
	if err := p.unreadServer(c, result.Server.TakesCalls()); err != nil && options.Only == nil && !options.IsUsersOwn {
		return c, configurations, err
	}
	read := len(modules) + len(c.Items) + len(c.Source.Documents) + len(c.Source.Misdeeds) + len(configurations)
	if read == 0 && !p.hasSetup() && options.Only == nil {
		return c, configurations, p.whyEmpty()
	}
	return c, configurations, nil
}

func (p *project) read(fsys fs.FS, options Options) ([]*ir.Module, error) {
	if err := p.list(fsys, options); err != nil {
		p.noteIfOutOfTime("its files were not all listed, and none was read")
		return nil, err
	}
	p.readSetup(options)
	p.readBuildFiles()
	// The data files come first, since they say how imports are resolved.
	p.loadAll(slices.DeleteFunc(p.wanted(), func(f *file) bool { return f.Role != tree.Data }))
	if options.Only == nil {
		p.readEntryPoints()
	}
	modules := p.loadServer()
	p.markForeignServers()
	p.noteIfOutOfTime(p.unreadFiles())
	return modules, p.sizeError()
}

func (p *project) analyse(modules []*ir.Module) (result flow.Result) {
	p.during(func() {
		undone := "the search for tools did not end"
		p.onStep("finding the tools")
		result = flow.Analyse(p.stage, p, p.withoutCopies(modules), func(done, all int) {
			if !p.isOutOfTime() {
				undone = fmt.Sprintf("input was followed through only %d of %d handlers", done, all)
				p.onStep(fmt.Sprintf("followed %d of %d handlers", done, all))
			}
		})
		result.CutShort = p.unlessOutOfTime(result.CutShort)
		p.noteIfOutOfTime(undone)
	})
	p.cutShort = result.CutShort
	if p.undone != nil && len(result.Server.Items) == 0 {
		return p.glance(modules)
	}
	return result
}

func (p *project) whyEmpty() error {
	for _, f := range p.files {
		if f.Fault != "" {
			return fmt.Errorf("none of its files could be read; %s: %s", f.Path, f.Fault)
		}
	}
	return ErrNothingToRead
}

func nameOf(folder string) string {
	full, _ := filepath.Abs(folder) // it fails only without a current folder
	return filepath.Base(full)
}
