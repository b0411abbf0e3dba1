package source

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/lang"
	"github.com/toolfence/toolfence/internal/source/tree"
)

const (
	maxFileBytes = 1 << 20
	maxDataBytes = 8 << 20
)

// load parses what is not skipped, and then whatever that imports. It returns the new modules.
func (p *project) load() (modules []*ir.Module) {
	var wanted []*file
	for _, f := range p.files {
		if !f.IsSkipped && !f.isLoaded && f.Role != tree.ForeignCode && f.Role != tree.Other && f.Fault == "" {
			wanted = append(wanted, f)
		}
	}
	for len(wanted) > 0 {
		p.loadAll(wanted)
		var imported []*file
		for _, f := range wanted {
			if f.module != nil {
				modules = append(modules, f.module)
				imported = append(imported, p.includeImports(f.module)...)
			}
		}
		wanted = imported
	}
	return modules
}

// includeImports stops skipping the files that a module imports, and returns those that can be read.
func (p *project) includeImports(module *ir.Module) (included []*file) {
	for _, name := range module.Imports {
		f := p.importedFile(module, name)
		if f == nil || !f.IsSkipped {
			continue
		}
		f.IsSkipped = false
		if f.Fault == "" {
			included = append(included, f)
		}
	}
	return included
}

// parsers holds one goroutine's parsers, which are made when they are first needed.
type parsers map[*ir.Language]lang.Parser

func (all parsers) of(language *ir.Language) lang.Parser {
	if all[language] == nil {
		all[language] = frontendOf(language).NewParser()
	}
	return all[language]
}

func (p *project) loadAll(files []*file) {
	queue := make(chan *file, len(files))
	for _, f := range files {
		queue <- f
	}
	close(queue)
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(files)) {
		workers.Go(func() {
			own := parsers{}
			for f := range queue {
				f.isLoaded = true
				if err := p.loadFile(f, own); err != nil {
					f.module = nil
					f.Fault = err.Error()
				}
			}
		})
	}
	workers.Wait()
}

func (p *project) loadFile(f *file, own parsers) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			clear(own) // a parser that has failed may be in any state
			err = fmt.Errorf("its parser failed: %v", cause)
		}
	}()
	text, err := p.textOf(f)
	if err != nil {
		return err
	}
	if f.Role == tree.Data {
		return p.loadData(f, text)
	}
	f.text = string(text)
	if f.Role == tree.Code && f.IsInstruction && path.Base(path.Dir(f.Path)) == "workflows" {
		text = asFunctionBody(text)
	}
	if f.Role == tree.Code {
		f.module, err = own.of(f.Language).Lower(f.Path, text)
	}
	return err
}

// asFunctionBody is for a workflow of Claude Code, which exports its description and yet may return. No line moves.
func asFunctionBody(text []byte) []byte {
	before, after, isWorkflow := bytes.Cut(text, []byte("export const meta"))
	if !isWorkflow {
		return text
	}
	return slices.Concat([]byte("(async () => {"), before, []byte("const meta"), after, []byte("\n})()"))
}

// textOf reads a file, and gives every line the same ending.
func (p *project) textOf(f *file) ([]byte, error) {
	limit := maxFileBytes
	if f.Role == tree.Data {
		limit = maxDataBytes
	}
	text, err := p.tree.Read(f.File, limit)
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	return bytes.ReplaceAll(text, []byte("\r"), []byte("\n")), err
}

// loadData keeps only the files that can matter: most JSON in a project is neither manifest nor configuration.
func (p *project) loadData(f *file, text []byte) error {
	configuration, configurationErr := clients.Parse(p.shown(f.Path), text)
	if configurationErr == nil && configuration.StartsOrReachesAServer() {
		f.configuration = configuration
	}
	name := path.Base(f.Path)
	mayResolveImports := name == "package.json" || strings.Contains(name, "sconfig") // tsconfig and jsconfig
	switch {
	case mayListItems(text):
		return f.parseDocuments(text)
	case mayResolveImports:
		_ = f.parseDocuments(text) // without it, some imports are taken for libraries
		return nil
	case errors.Is(configurationErr, clients.ErrNotConfiguration), !bytes.Contains(bytes.ToLower(text), []byte("mcpservers")):
		return nil
	}
	return configurationErr
}

func (f *file) parseDocuments(text []byte) (err error) {
	f.text = string(text)
	var root *datum.Node
	switch f.Extension() {
	case ".yaml", ".yml":
		f.documents, err = datum.YAML(text)
	case ".toml":
		root, err = datum.TOML(text)
	default:
		root, err = datum.JSON(text)
	}
	if err == nil && root != nil {
		f.documents = []*datum.Node{root}
	}
	return err
}
