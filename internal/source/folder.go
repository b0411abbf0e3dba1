package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/host/textfile"
	"github.com/toolfence/toolfence/internal/source/ir"
)

const (
	maxFileBytes   = 1 << 20
	maxFolderDepth = 64
	maxFiles       = 200_000
)

// ErrTooManyFiles reports a folder past the limit.
var ErrTooManyFiles = errors.New("it holds more than 200,000 files outside its dependencies")

type role uint8

const (
	ignored role = iota
	pythonCode
	scriptCode
	data
	prose
	// foreignCode is in a language that is not read.
	foreignCode
)

type file struct {
	path string
	role role
	size int64
	// isSkipped is set for tests and build output, which are read only if other code imports them.
	isSkipped, isLoaded bool
	// fault says why it was not read.
	fault string

	text          string
	module        *ir.Module
	documents     []*datum.Node
	configuration *clients.File
	lineStarts    []int
}

type project struct {
	Options
	root   *os.Root
	files  []*file
	byPath map[string]*file
	byName map[string][]*file
	*imports
}

var (
	dependencyFolders = []string{".git", ".hg", ".svn", "node_modules", "bower_components", "site-packages", "__pycache__", ".venv", "venv", ".tox", ".nox", ".yarn", ".mypy_cache", ".pytest_cache", ".ruff_cache"}
	outputFolders     = []string{"dist", "build", "out", "target", ".next", ".nuxt", ".turbo", "coverage", "htmlcov", "vendor", "third_party"}
	testFolders       = []string{"test", "tests", "__tests__", "__mocks__", "testdata", "fixtures", "__fixtures__", "e2e", "spec"}
	testFiles         = []string{"test_*.py", "*_test.py", "conftest.py", "*.test.*", "*.spec.*", "*_test.*", "*.min.js", "*.bundle.js"}
	lockFiles         = []string{"package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "*.d.ts", "*.d.mts", "*.d.cts"}
	agentFiles        = []string{"agents.md", "agent.md", "claude.md", "gemini.md", "skill.md", "copilot-instructions.md", "*.instructions.md", "*.prompt.md", "*.mdc", ".cursorrules", ".windsurfrules", ".clinerules", "llms*.txt", "llms*.md"}

	foreignLanguages = map[string]string{
		".go": "Go", ".rs": "Rust", ".java": "Java", ".kt": "Kotlin", ".scala": "Scala", ".cs": "C#", ".fs": "F#", ".rb": "Ruby", ".php": "PHP", ".swift": "Swift",
		".c": "C", ".cc": "C++", ".cpp": "C++", ".ex": "Elixir", ".clj": "Clojure", ".hs": "Haskell", ".dart": "Dart", ".zig": "Zig", ".lua": "Lua", ".pl": "Perl", ".jl": "Julia", ".r": "R",
	}
)

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, name) // a malformed pattern matches nothing
		return matches
	})
}

func extensionOf(name string) string { return strings.ToLower(path.Ext(name)) }

func roleOf(name string) role {
	if matchesAny(lockFiles, name) {
		return ignored
	}
	switch extension := extensionOf(name); extension {
	case ".py", ".pyw":
		return pythonCode
	case ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs":
		return scriptCode
	case ".json", ".jsonc", ".yaml", ".yml", ".toml":
		return data
	case ".md", ".mdx", ".markdown":
		return prose
	default:
		if foreignLanguages[extension] != "" {
			return foreignCode
		} else if matchesAny(agentFiles, name) || strings.HasPrefix(name, "readme") && (extension == "" || extension == ".txt" || extension == ".rst") {
			return prose
		}
	}
	return ignored
}

// wantOutput asks for the build output, and reports whether there is any.
func (p *project) wantOutput() (hasAny bool) {
	for _, f := range p.files {
		if top, _, _ := strings.Cut(f.path, "/"); f.isSkipped && f.isCode() && slices.Contains(outputFolders, top) {
			f.isSkipped, hasAny = false, true
		}
	}
	return hasAny
}

func (f *file) isCode() bool { return f.role == pythonCode || f.role == scriptCode }

func (p *project) listFolder(folder string, isSkipped bool, depth int) error {
	entries, err := fs.ReadDir(p.root.FS(), folder)
	switch {
	case err != nil && depth == 0:
		return err
	case err != nil:
		p.add(&file{path: folder, isSkipped: isSkipped, fault: textfile.Cause(err).Error()})
		return nil
	case depth == maxFolderDepth:
		p.add(&file{path: folder, isSkipped: isSkipped, fault: "it is nested more than 64 folders deep"})
		return nil
	case depth > 0 && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == "pyvenv.cfg" }) && !p.includes(folder):
		isSkipped = true
	}
	for _, entry := range entries {
		whole, name := path.Join(folder, entry.Name()), strings.ToLower(entry.Name())
		switch isIncluded := p.includes(whole); {
		case len(p.files) >= maxFiles:
			return ErrTooManyFiles
		case slices.Contains(dependencyFolders, name) && !isIncluded:
		case entry.IsDir():
			if err := p.listFolder(whole, (isSkipped || slices.Contains(outputFolders, name) || slices.Contains(testFolders, name)) && !isIncluded, depth+1); err != nil {
				return err
			}
		default:
			p.listFile(&file{path: whole, role: roleOf(name), isSkipped: (isSkipped || matchesAny(testFiles, name)) && !isIncluded}, entry)
		}
	}
	return nil
}

func (p *project) includes(whole string) bool {
	return matchesAny(p.Include, whole) || matchesAny(p.Include, path.Base(whole))
}

func (p *project) listFile(f *file, entry fs.DirEntry) {
	isLink := entry.Type()&fs.ModeSymlink != 0
	if f.role == ignored && !isLink && path.Ext(f.path) == "" && !f.isSkipped && entry.Type().IsRegular() {
		f.role = p.roleByFirstLine(f)
	}
	if f.role == ignored && (!isLink || path.Ext(f.path) != "") {
		if extension := extensionOf(f.path); entry.Type().IsRegular() && slices.Contains([]string{".txt", ".rst", ".xml", ".j2", ".tmpl", ".prompt"}, extension) {
			f.isSkipped = true // until the code reads it
			p.add(f)
		}
		return
	}
	info, err := p.root.Stat(f.path)
	switch {
	case err != nil && isLink:
		f.fault = "it is a link that leads out of the folder, or nowhere"
	case err != nil:
		f.fault = textfile.Cause(err).Error()
	case info.IsDir() || f.role == ignored:
		return // what a link inside the folder leads to is read in its own place
	case !info.Mode().IsRegular():
		f.fault = "it is not a regular file"
	default:
		f.size = info.Size()
	}
	p.add(f)
}

func (p *project) roleByFirstLine(f *file) role {
	handle, err := p.root.Open(f.path)
	if err != nil {
		return ignored
	}
	defer func() { _ = handle.Close() }()
	start := make([]byte, 128)
	length, _ := handle.Read(start) // what was read decides
	switch line, _, _ := strings.Cut(string(start[:length]), "\n"); {
	case !strings.HasPrefix(line, "#!"):
	case strings.Contains(line, "python"), strings.Contains(line, "uv run"):
		return pythonCode
	case strings.Contains(line, "node"), strings.Contains(line, "bun"), strings.Contains(line, "tsx"), strings.Contains(line, "deno"):
		return scriptCode
	}
	return ignored
}

func (p *project) add(f *file) {
	p.files, p.byPath[f.path] = append(p.files, f), f
	p.byName[path.Base(f.path)] = append(p.byName[path.Base(f.path)], f)
}

func (p *project) read(f *file, limit int) ([]byte, error) {
	handle, err := p.root.Open(f.path)
	if err != nil {
		return nil, textfile.Cause(err)
	}
	defer func() { _ = handle.Close() }()
	text, err := textfile.ReadFrom(handle, limit)
	if errors.Is(err, textfile.ErrTooLarge) {
		return nil, fmt.Errorf("it is larger than %d MiB", limit>>20)
	}
	return text, err
}

// foreignLanguage names the language of the server, if that is one that is not read.
func (p *project) foreignLanguage(hasServer bool) (language string) {
	sizes, own := map[string]int64{}, int64(0)
	for _, f := range p.files {
		switch {
		case f.isSkipped:
		case f.isCode():
			own += f.size
		case f.role == foreignCode && (!hasServer || p.usesSDK(f)):
			name := foreignLanguages[extensionOf(f.path)]
			if sizes[name] += f.size + 1; sizes[name] > sizes[language] {
				language = name
			}
		}
	}
	if hasServer && sizes[language] < own {
		return ""
	}
	return language
}

func (p *project) usesSDK(f *file) bool {
	if !f.isLoaded {
		text, _ := p.read(f, maxFileBytes) // what cannot be read shows no SDK
		lower := strings.ToLower(string(text))
		if f.isLoaded = true; strings.Contains(lower, "modelcontextprotocol") || strings.Contains(lower, "mcp-go") || strings.Contains(lower, "use rmcp") {
			f.fault = "it uses an MCP SDK, and " + foreignLanguages[extensionOf(f.path)] + " is not read"
		}
	}
	return f.fault != ""
}
