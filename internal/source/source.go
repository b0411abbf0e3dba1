// Package source reads a server's folder into a catalog. It runs nothing, contacts nothing, and reads nothing
// outside the folder.
package source

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/source/flow"
)

// ErrNothingToRead reports a folder without any file of a kind that is read.
var ErrNothingToRead = errors.New("it holds no Python, TypeScript or JavaScript, no manifest that lists tools, and no Markdown")

// LanguageError reports a server in a language that is not read.
type LanguageError struct{ Language string }

func (e *LanguageError) Error() string {
	return fmt.Sprintf("its server is written in %s, and only Python, TypeScript and JavaScript are read", e.Language)
}

// Options say what to read, and how to name it.
type Options struct {
	// Shown is put before each file's path.
	Shown string
	// Include names files and folders that are read although they are usually skipped. They may be glob patterns.
	Include []string
}

// Read returns what the server in a folder would list, with catalog.Source set, and the client configurations
// that lie there. With an error it still returns whatever it could read.
func Read(folder string, options Options) (*catalog.Catalog, []*clients.File, error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return &catalog.Catalog{}, nil, err
	}
	defer func() { _ = root.Close() }()
	p := &project{root: root, Options: options, byPath: map[string]*file{}, byName: map[string][]*file{}}
	if err := p.listFolder(".", false, 0); err != nil {
		return &catalog.Catalog{}, nil, err
	}
	modules := p.load()
	result := flow.Analyse(modules, p.resolve, p.textOf)
	// A published package has nothing but its build output.
	if !result.HasServer() && p.wantOutput() {
		modules = append(modules, p.load()...)
		result = flow.Analyse(modules, p.resolve, p.textOf)
	}
	c, err := p.catalog(result)
	if language := p.foreignLanguage(result.HasServer()); language != "" && err == nil {
		err = &LanguageError{language}
	} else if err == nil && len(modules)+len(c.Items)+len(c.Source.Documents)+len(p.configurations()) == 0 {
		err = p.whyEmpty()
	}
	return c, p.configurations(), err
}

func (p *project) whyEmpty() error {
	if at := slices.IndexFunc(p.files, func(f *file) bool { return f.fault != "" }); at >= 0 {
		return fmt.Errorf("none of its files could be read; %s: %s", p.files[at].path, p.files[at].fault)
	}
	return ErrNothingToRead
}

func (p *project) configurations() (all []*clients.File) {
	for _, f := range p.files {
		if f.configuration != nil {
			all = append(all, f.configuration)
		}
	}
	return all
}

func (p *project) shown(file string) string { return path.Join(p.Shown, file) }
