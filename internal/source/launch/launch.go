// Package launch tells what a package's manifests start. It only reads their text, and knows nothing of the files.
package launch

import (
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/lazy"
	"github.com/toolfence/toolfence/internal/substr"
)

// Runner is what runs a program.
type Runner uint8

// The runners. Unknown is for a word that need not name code at all.
const (
	Unknown Runner = iota
	// Shebang is Node, unless the file names another.
	Shebang
	Node
	Python
)

// Program is a path from the manifest's folder.
type Program struct {
	Path   string
	Runner Runner
	// IsExport is set if a * in the path stands for any file.
	IsExport bool
}

// IsAbsolute reports whether the path begins at the root, or with a variable.
func (p Program) IsAbsolute() bool { return strings.IndexAny(p.Path, "/$~%{") == 0 }

// Starts is what a manifest starts.
type Starts struct {
	Programs []Program
	// Modules are Python's, and Roots are folders besides the usual ones in which they may lie.
	Modules, Roots []string
	// Members are the folders of further packages. They may be patterns.
	Members []string
}

var manifestNames = []string{
	"package.json", "pnpm-workspace.yaml", "deno.json", "pyproject.toml", "setup.py", "setup.cfg", "entry_points.txt",
	"server.json", "manifest.json", "smithery.yaml", "smithery.yml", "smithery.json", "fastmcp.json", "mcp.json", ".mcp.json",
	"gemini-extension.json", "procfile",
}

// IsManifest reports whether a file may say what is started.
func IsManifest(file string) bool {
	name := strings.ToLower(path.Base(file))
	return slices.Contains(manifestNames, name) || isDockerfile(name)
}

func isDockerfile(name string) bool {
	stem, _, _ := strings.Cut(name, ".")
	return stem == "dockerfile" || stem == "containerfile" || path.Ext(name) == ".dockerfile"
}

var (
	dockerCommand = lazy.Regexp(`(?im)^[ \t]*(?:CMD|ENTRYPOINT)\b(.*)`)
	entryPoint    = lazy.Regexp(`=\s*["']?([A-Za-z_][\w.]*)\s*:\s*[A-Za-z_]`)
)

// Read returns what a manifest starts. The root is nil unless it is valid JSON, YAML or TOML.
func Read(file, text string, root *datum.Node) (s Starts) {
	switch name := strings.ToLower(path.Base(file)); {
	case name == "package.json", name == "deno.json":
		s.addNPM(root)
	case name == "pnpm-workspace.yaml":
		s.Members = root.Get("packages").Texts()
	case name == "pyproject.toml":
		s.addPyproject(root)
	case strings.HasPrefix(name, "setup."), name == "entry_points.txt":
		for _, match := range entryPoint().FindAllStringSubmatch(text, -1) {
			s.Modules = append(s.Modules, match[1])
		}
	case isDockerfile(name):
		var parts []string // CMD holds the arguments of ENTRYPOINT
		for _, match := range dockerCommand().FindAllStringSubmatch(strings.ReplaceAll(text, "\\\n", " "), -1) {
			parts = append(parts, match[1])
		}
		s.addCommand(strings.Join(parts, " "))
	case name == "procfile":
		s.addCommand(text)
	default:
		s.addLaunches(root)
	}
	return s
}

func (s *Starts) addPrograms(n *datum.Node, runner Runner) {
	for _, name := range n.Texts() {
		s.Programs = append(s.Programs, Program{Path: strings.ReplaceAll(name, `\`, "/"), Runner: runner})
	}
}

func (s *Starts) addNPM(root *datum.Node) {
	for _, manifest := range []*datum.Node{root, root.Get("publishconfig")} {
		s.addPrograms(manifest.Get("bin"), Shebang)
		s.addPrograms(manifest.Get("main"), Node)
		s.addPrograms(manifest.Get("module"), Unknown)
		for _, name := range slices.Concat(manifest.Get("exports").Texts(), manifest.Get("imports").Texts()) {
			s.Programs = append(s.Programs, Program{Path: strings.Replace(name, "*", "**", 1), IsExport: true})
		}
	}
	if root != nil && root.Get("main", "exports") == nil {
		s.Programs = append(s.Programs, Program{Path: "index.js"})
	}
	if folder := root.Get("directories").Get("bin").Value(); folder != "" {
		s.Programs = append(s.Programs, Program{Path: folder + "/*", IsExport: true})
	}
	s.addStartScripts(slices.Concat(root.Get("scripts").All(), root.Get("tasks").All()))
	s.Members = slices.Concat(root.Get("workspaces").Texts(), root.Get("workspace").Texts())
	for _, version := range root.Get("dependencies").Values() {
		if protocol, folder, _ := strings.Cut(version, ":"); protocol == "file" || protocol == "link" {
			s.Members = append(s.Members, folder)
		}
	}
}

var otherStartScripts = []string{"prestart", "poststart", "dev", "serve", "server", "mcp"}

// addStartScripts adds the scripts that start a server, and those that they run by name.
func (s *Starts) addStartScripts(scripts []*datum.Node) {
	commands := map[string]string{}
	var waiting []string
	for _, script := range scripts {
		commands[script.Key] = script.Text
		verb, variant, _ := strings.Cut(strings.ReplaceAll(script.Key, "-", ":"), ":")
		isForTests := substr.HasAny(variant, []string{"test", "mock", "e2e", "example"})
		if verb == "start" && !isForTests || slices.Contains(otherStartScripts, script.Key) {
			waiting = append(waiting, script.Key)
		}
	}
	for i := 0; i < len(waiting); i++ {
		command := commands[waiting[i]]
		delete(commands, waiting[i])
		s.addCommand(command)
		waiting = append(waiting, strings.Fields(command)...)
	}
}

func (s *Starts) addPyproject(root *datum.Node) {
	project, tool := root.Get("project"), root.Get("tool")
	tables := slices.Concat(project.Every("scripts", "gui-scripts", "entry-points"), tool.Get("poetry").Every("scripts", "plugins"))
	for _, table := range tables {
		for _, target := range table.Texts() {
			module, _, _ := strings.Cut(target, ":")
			s.Modules = append(s.Modules, strings.TrimSpace(module))
		}
	}
	setuptools := tool.Get("setuptools")
	s.addPrograms(setuptools.Get("script-files"), Python)
	s.Roots = append(setuptools.Get("package-dir").Texts(), setuptools.Get("packages").Get("find").Get("where").Texts()...)
	s.Members = tool.Get("uv").Get("workspace").Get("members").Texts()
}

// addLaunches adds the commands and entry points of a manifest for clients or for a registry, at any depth.
func (s *Starts) addLaunches(n *datum.Node) {
	var words []string
	for _, part := range n.Every("command", "runtimehint", "args", "runtimearguments", "packagearguments", "commandfunction") {
		words = append(words, part.Texts()...)
	}
	s.addCommand(strings.Join(words, " "))
	runner := Unknown
	if kind := n.Get("type").Value(); kind == "node" || kind == "python" {
		runner = runners[kind]
	}
	for _, entry := range append(n.Every("entrypoint", "main"), n.Get("source").Get("path")) {
		s.addPrograms(entry, runner)
	}
	for _, child := range n.All() {
		s.addLaunches(child)
	}
}

// Matches reports whether a path fits a pattern, in which ** stands for any text.
func Matches(pattern, name string) bool {
	before, after, hasAny := strings.Cut(pattern, "**")
	if hasAny {
		return strings.HasPrefix(name, before) && strings.HasSuffix(name, after[strings.LastIndexByte(after, '*')+1:])
	}
	matches, _ := path.Match(pattern, name) // a malformed pattern matches nothing
	return matches
}
