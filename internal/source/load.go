package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/lang"
	"github.com/toolfence/toolfence/internal/source/tree"
)

const (
	maxFileBytes = 1 << 20
	maxDataBytes = 8 << 20
	// maxOwnBytes is for the server's own code, which may be bundled or generated.
	maxOwnBytes = 8 << 20
	// maxCodeBytes is for all the code of a tree, which is held in memory at once.
	maxCodeBytes = 64 << 20
)

var errTooMuchCode = &catalog.LimitError{Limit: "64 MiB of code"}

func (p *project) sizeError() error {
	if p.codeBytes > maxCodeBytes {
		return errTooMuchCode
	}
	return p.tree.Err()
}

func (p *project) wanted() (wanted []*file) {
	for _, f := range p.files {
		if f.isWanted() {
			wanted = append(wanted, f)
		}
	}
	return wanted
}

func (f *file) isWanted() bool {
	return !f.IsSkipped && !f.isLoaded && f.Role != tree.ForeignCode && f.Role != tree.Other && f.Fault == ""
}

// load parses what is not skipped, and then whatever that imports. It returns the new modules.
func (p *project) load() (modules []*ir.Module) {
	for wanted := p.wanted(); len(wanted) > 0 && !p.isOutOfTime() && p.sizeError() == nil; wanted = p.wanted() {
		p.loadAll(wanted)
		for _, f := range wanted {
			if f.module != nil {
				modules = append(modules, f.module)
			}
			for _, imported := range p.importsOf(f) {
				imported.include()
			}
		}
	}
	return modules
}

// parsers holds one goroutine's parsers, which are made when they are first needed.
type parsers map[*ir.Language]lang.Parser

func (all parsers) of(language *ir.Language) lang.Parser {
	if all[language] == nil {
		all[language] = frontendOf(language).NewParser()
	}
	return all[language]
}

// loadAll does not wait for a parser once time is up. Each therefore works on a copy of its file.
func (p *project) loadAll(files []*file) {
	queue, loaded := make(chan *file, len(files)), make(chan *file, len(files))
	for _, f := range files {
		if f.Role == tree.Code && f.Size <= int64(f.limit()) {
			p.codeBytes += f.Size
		}
		copied, listed := *f, *f.File
		copied.File = &listed
		queue <- &copied
	}
	close(queue)
	if p.sizeError() != nil {
		return
	}
	stage := p.stage
	for range min(runtime.GOMAXPROCS(0), len(files)) {
		go p.loadEach(stage, queue, loaded)
	}
	all := p.filesRead + len(files)
	for p.filesRead < all {
		select {
		case <-stage.Done():
			return
		case copied := <-loaded:
			f := p.byPath[copied.Path]
			f.Fault, copied.File = copied.Fault, f.File
			*f = *copied
			p.filesRead++
			p.onStep(fmt.Sprintf("read %d of %d files", p.filesRead, all))
		}
	}
}

func (p *project) loadEach(ctx context.Context, queue <-chan *file, loaded chan<- *file) {
	own := parsers{}
	for f := range queue {
		if ctx.Err() != nil {
			return
		}
		f.isLoaded = true
		if err := p.loadFile(f, own); err != nil {
			f.module = nil
			f.Fault = err.Error()
		}
		loaded <- f
	}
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

func (f *file) limit() int {
	switch {
	case f.Role == tree.Data:
		return maxDataBytes
	case f.Role == tree.Code && f.isOwn:
		return maxOwnBytes
	}
	return maxFileBytes
}

// textOf reads a file, and gives every line the same ending.
func (p *project) textOf(f *file) ([]byte, error) {
	text, err := p.tree.Read(f.File, f.limit())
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
