package source

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/python"
	"github.com/toolfence/toolfence/internal/source/script"
)

const maxDataBytes = 8 << 20

// load parses what is not skipped, and then whatever that imports. It returns the modules.
func (p *project) load() (modules []*ir.Module) {
	wanted := slices.DeleteFunc(slices.Clone(p.files), func(f *file) bool { return f.isSkipped || f.isLoaded || f.role == foreignCode || f.fault != "" })
	for len(wanted) > 0 {
		p.loadAll(wanted)
		if p.imports == nil {
			p.imports = p.indexImports()
		}
		loaded := wanted
		wanted = nil
		for _, f := range loaded {
			if f.module == nil {
				continue
			}
			modules = append(modules, f.module)
			for _, name := range f.module.Imports {
				if next := p.find(f.module, name); next != nil && next.isSkipped {
					if next.isSkipped = false; next.fault == "" {
						wanted = append(wanted, next)
					}
				}
			}
		}
	}
	return modules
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
			parser := &python.Parser{}
			for f := range queue {
				f.isLoaded = true
				if err := p.loadFile(f, parser); err != nil {
					f.module, f.fault = nil, err.Error()
				}
			}
		})
	}
	workers.Wait()
}

func (p *project) loadFile(f *file, parser *python.Parser) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			*parser, err = python.Parser{}, fmt.Errorf("its parser failed: %v", cause)
		}
	}()
	limit := maxFileBytes
	if f.role == data {
		limit = maxDataBytes
	}
	text, err := p.read(f, limit)
	if err != nil {
		return err
	}
	text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	if f.role == data {
		return p.loadData(f, text)
	}
	if f.text = string(text); f.isCode() && isTooDeep(text, f.role) {
		return ir.ErrTooDeep
	}
	switch f.role {
	case pythonCode:
		if declared := disguisingEncoding().Find(text); declared != nil {
			return errors.New("it declares an encoding in which Python would read other code than is shown")
		}
		f.module, err = parser.Lower(f.path, text)
	case scriptCode:
		f.module, err = script.Lower(f.path, text)
	}
	return err
}

var disguisingEncoding = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:.*\n)?[ \t\f]*#.*coding[:=][ \t]*(?:u(?:tf)?[-_]?7|unicode|raw|rot|idna|puny|hz|iso.?2022)`)
})

// textOf returns the file whose path ends as given, and of several the one nearest to a module.
func (p *project) textOf(from *ir.Module, pathEnd string) (name, text string, found bool) {
	pathEnd = strings.TrimLeft(path.Clean("/"+pathEnd), "/")
	var best *file
	for _, f := range p.byName[path.Base(pathEnd)] {
		if strings.HasSuffix("/"+f.path, "/"+pathEnd) && f.fault == "" && (best == nil || sharedPrefix(f.path, from.Path) > sharedPrefix(best.path, from.Path)) {
			best = f
		}
	}
	if best == nil {
		return "", "", false
	}
	if best.text == "" {
		content, _ := p.read(best, maxFileBytes) // what cannot be read is not found
		best.text = string(content)
	}
	return best.path, best.text, best.text != ""
}

// isTooDeep keeps from the parsers what would exhaust their stacks. Brackets and chains of operators both nest.
func isTooDeep(text []byte, language role) bool {
	const longestChain = 20 * ir.MaxDepth
	brackets, chain := 0, 0
	for i, c := range text {
		switch c {
		case '(', '[', '{':
			brackets++
		case ')', ']', '}':
			brackets = max(brackets-1, 0)
		}
		if c == ';' || c == ',' || language == pythonCode {
			chain = 0
		} else if strings.IndexByte("!~?=.([`+-*: ", c) >= 0 && (c != ' ' || i > 0 && text[i-1] >= 'a') {
			chain++
		}
		if brackets > 2*ir.MaxDepth || chain > longestChain {
			return true
		}
	}
	return false
}

// loadData keeps only the files that can matter: most JSON in a project is neither manifest nor configuration.
func (p *project) loadData(f *file, text []byte) (err error) {
	configuration, notConfiguration := clients.Parse(p.shown(f.path), text)
	if notConfiguration == nil && configuration.StartsOrReachesAServer() {
		f.configuration = configuration
	}
	name := path.Base(f.path)
	isManifest := mayListItems(text)
	if !isManifest && name != "package.json" && !strings.Contains(name, "sconfig") {
		if errors.Is(notConfiguration, clients.ErrNotConfiguration) || !bytes.Contains(bytes.ToLower(text), []byte("mcpservers")) {
			return nil
		}
		return notConfiguration
	}
	var root *datum.Node
	switch f.text = string(text); extensionOf(name) {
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
	if !isManifest {
		return nil
	}
	return err
}
