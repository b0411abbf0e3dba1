package tree

import (
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/source/ir"
)

var (
	cacheFolders  = []string{"__pycache__", ".venv", "venv", ".tox", ".nox", ".yarn", ".mypy_cache", ".pytest_cache", ".ruff_cache"}
	outputFolders = []string{"dist", "build", "out", "target", ".next", ".nuxt", ".turbo", "coverage", "htmlcov", "vendor", "third_party"}
	testFolders   = []string{"test", "tests", "__tests__", "__mocks__", "testdata", "fixtures", "__fixtures__", "e2e", "spec"}
	// environmentFolders are those at the top of a virtual environment.
	environmentFolders = []string{"bin", "scripts", "lib", "lib64", "include", "share", "etc", "man", "local", "library", "__pycache__"}

	testFiles      = []string{"test_*.py", "*_test.py", "conftest.py", "*.test.*", "*.spec.*", "*_test.*"}
	bundleFiles    = []string{"*.min.js", "*.bundle.js"}
	generatedFiles = []string{"package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "*.d.ts", "*.d.mts", "*.d.cts"}
	agentFiles     = []string{
		"agents.md", "agent.md", "claude.md", "gemini.md", "skill.md", "copilot-instructions.md", "*.instructions.md", "*.prompt.md",
		"*.mdc", ".cursorrules", ".windsurfrules", ".clinerules", ".goosehints", ".rules", "claude.local.md",
		"agents.override.md", "*.agent.md", "llms*.txt", "llms*.md",
	}

	dataExtensions   = []string{".json", ".jsonc", ".yaml", ".yml", ".toml", ".code-workspace", ".hook"}
	proseExtensions  = []string{".md", ".mdx", ".markdown"}
	readmeExtensions = []string{"", ".txt", ".rst"}
	// Code may read its texts from files with these.
	textExtensions = []string{".txt", ".rst", ".xml", ".j2", ".tmpl", ".prompt"}

	shells           = []string{"sh", "bash", "zsh", "dash", "ksh"}
	commandLanguages = map[string]string{
		".sh": "shell", ".bash": "shell", ".zsh": "shell", ".command": "shell",
		".ps1": "powershell", ".psm1": "powershell", ".pth": "python",
	}
	foreignLanguages = map[string]string{
		".go": "Go", ".rs": "Rust", ".java": "Java", ".kt": "Kotlin", ".scala": "Scala", ".cs": "C#", ".fs": "F#", ".rb": "Ruby",
		".php": "PHP", ".swift": "Swift", ".c": "C", ".cc": "C++", ".cpp": "C++", ".ex": "Elixir", ".clj": "Clojure", ".hs": "Haskell",
		".dart": "Dart", ".zig": "Zig", ".lua": "Lua", ".pl": "Perl", ".jl": "Julia", ".r": "R",
	}
)

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, name) // a malformed pattern matches nothing
		return matches
	})
}

// IsGenerated reports whether a name is that of a lock file or a file of type declarations, which are never read.
func IsGenerated(name string) bool { return matchesAny(generatedFiles, name) }

// LowerName returns the name of the file without its folder, in lower case.
func (f *File) LowerName() string { return strings.ToLower(path.Base(f.Path)) }

// Extension returns the file's extension in lower case.
func (f *File) Extension() string { return strings.ToLower(path.Ext(f.Path)) }

// IsForAgents reports whether the file's name shows that it is written for an agent.
func (f *File) IsForAgents() bool { return matchesAny(agentFiles, f.LowerName()) }

// ForeignLanguage names the language of ForeignCode.
func (f *File) ForeignLanguage() string { return foreignLanguages[f.Extension()] }

func (f *File) classifyByName(languages []*ir.Language) {
	name, extension := f.LowerName(), f.Extension()
	if IsGenerated(name) {
		return
	}
	for _, language := range languages {
		if slices.Contains(language.Extensions, extension) {
			f.Role = Code
			f.Language = language
			return
		}
	}
	isReadme := strings.HasPrefix(name, "readme") && slices.Contains(readmeExtensions, extension)
	switch {
	case slices.Contains(dataExtensions, extension):
		f.Role = Data
	case commandLanguages[extension] != "":
		f.Role, f.CommandLanguage = Commands, commandLanguages[extension]
	case f.ForeignLanguage() != "":
		f.Role = ForeignCode
	case slices.Contains(proseExtensions, extension), isReadme, f.IsForAgents():
		f.Role = Prose
	}
}

// ClassifyByInterpreter gives a file the role that its "#!" line shows, whatever its extension.
func (t *Tree) ClassifyByInterpreter(f *File) { f.classifyByInterpreter(t.fsys, t.lister.Languages) }

// classifyByInterpreter looks for a "#!" line.
func (f *File) classifyByInterpreter(fsys fs.FS, languages []*ir.Language) {
	const maxLineBytes = 128
	handle, err := fsys.Open(f.Path)
	if err != nil {
		return
	}
	defer func() { _ = handle.Close() }()
	start, _ := io.ReadAll(io.LimitReader(handle, maxLineBytes)) // what was read decides
	line, _, _ := strings.Cut(string(start), "\n")
	if !strings.HasPrefix(line, "#!") {
		return
	}
	for _, language := range languages {
		if slices.ContainsFunc(language.Interpreters, func(word string) bool { return strings.Contains(line, word) }) {
			f.Role = Code
			f.Language = language
			return
		}
	}
	if slices.ContainsFunc(strings.Fields(line), func(word string) bool { return slices.Contains(shells, path.Base(word)) }) {
		f.Role, f.CommandLanguage = Commands, "shell"
	}
}
