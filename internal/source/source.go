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

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/source/flow"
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
}

// Read is ReadFS for a folder on disk. No link is followed out of the folder, unless that is the user's own.
func Read(folder string, options Options) (*catalog.Catalog, []*clients.File, error) {
	options.Name = nameOf(folder)
	if options.IsUsersOwn {
		return ReadFS(os.DirFS(folder), options)
	}
	fsys, err := tree.OpenFolder(folder)
	if err != nil {
		return &catalog.Catalog{}, nil, err
	}
	defer func() { _ = fsys.Close() }()
	return ReadFS(fsys, options)
}

// ReadFS returns what the server in a file system would list, with catalog.Source set, and the client configurations
// that lie there. With an error it still returns whatever it could read. Several files are read at once.
func ReadFS(fsys fs.FS, options Options) (*catalog.Catalog, []*clients.File, error) {
	p, err := newProject(fsys, options)
	if err != nil {
		return &catalog.Catalog{}, nil, err
	}
	p.readSetup(options)
	p.readBuildFiles()
	modules := p.load()
	result := flow.Analyse(context.Background(), p, modules, func(int, int) {})
	// A published package has nothing but its build output.
	if !result.Server.TakesCalls() && p.tree.IncludeOutput() {
		modules = append(modules, p.load()...)
		result = flow.Analyse(context.Background(), p, modules, func(int, int) {})
	}
	p.markForeignServers()
	c, err := p.catalog(result)
	configurations := p.configurations()
	if err != nil {
		return c, configurations, err
	}
	if language := p.foreignLanguage(result.Server.TakesCalls()); language != "" {
		return c, configurations, &LanguageError{Language: language}
	}
	if err := cmp.Or(p.unreadSetup(c, options), p.unreadStart(c.Source.Gaps)); err != nil {
		return c, configurations, err
	}
	read := len(modules) + len(c.Items) + len(c.Source.Documents) + len(c.Source.Misdeeds) + len(configurations)
	if read == 0 && !p.hasSetup() && options.Only == nil {
		return c, configurations, p.whyEmpty()
	}
	return c, configurations, nil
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
