package traits

import (
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/lazy"
)

var (
	installScripts = []string{"preinstall", "install", "postinstall", "prepare"}
	// credits are the keys under which a manifest says where it comes from.
	credits = []string{
		"$schema", "author", "authors", "contributors", "maintainers", "homepage", "repository", "bugs", "funding", "urls", "license",
		"documentation", "support", "websiteUrl", "fileSha256",
	}

	requirementsName = lazy.Regexp(`^(?:requirements|requires)\.txt$`)
	requirement      = lazy.Regexp(`^([\w.-]+)\s*(?:\[[^\]]*\])?\s*(@\s*\S+)?`)
	nameSeparators   = lazy.Regexp(`[-_.]+`)
	pthCode          = lazy.Regexp(`(?m)^import[ \t].*`)
)

// readStartupFile notes a file that an installer or Python runs because of its name.
func (f *file) readStartupFile(text string) {
	switch base := strings.ToLower(path.Base(f.name)); {
	case path.Ext(base) == ".pth":
		f.add(StartupFile, strings.Join(append([]string{base}, pthCode().FindAllString(text, -1)...), ": "), 1)
	case base == "sitecustomize.py", base == "usercustomize.py":
		f.add(StartupFile, base, 1)
	case base == "binding.gyp", base == "setup.py" && !strings.Contains(f.name, "/"):
		f.add(InstallScript, base, 1)
	}
}

func (f *file) readData(text string) {
	documents, err := parseData(path.Ext(strings.ToLower(f.name)), []byte(text))
	if err != nil {
		f.readLines(text)
		return
	}
	for _, root := range documents {
		switch strings.ToLower(path.Base(f.name)) {
		case "package.json":
			f.readPackage(root)
		case "pyproject.toml":
			f.readProject(root)
		default:
			f.readValue(root)
		}
	}
}

func parseData(extension string, text []byte) ([]*datum.Node, error) {
	parse := datum.JSON
	switch extension {
	case ".yaml", ".yml":
		return datum.YAML(text)
	case ".toml":
		parse = datum.TOML
	}
	root, err := parse(text)
	return []*datum.Node{root}, err
}

// readValue takes in settings, which code may load, and which may name a hook's or a server's command.
func (f *file) readValue(n *datum.Node) {
	if n == nil || slices.Contains(credits, n.Key) {
		return
	}
	if n.Is(datum.String) {
		f.readLiteral(n.Text, n.Line)
	}
	if command := n.Get("command"); command.Is(datum.String) {
		f.addCommand(strings.Join(append([]string{command.Text}, n.Get("args").Values()...), " "), command.Line)
	}
	for _, child := range n.Children {
		f.readValue(child)
	}
}

func (f *file) readPackage(root *datum.Node) {
	for _, script := range root.Every("scripts") {
		for _, step := range script.Every(installScripts...) {
			f.add(InstallScript, step.Key+": "+step.Text, step.Line)
			f.readShell(step.Text, step.Line)
		}
	}
	for _, entry := range root.Every("main", "bin") {
		for _, name := range append(entry.Values(), entry.Text) {
			f.mention(name)
		}
	}
	for _, list := range root.Every("dependencies", "optionalDependencies", "peerDependencies") {
		for _, dependency := range list.All() {
			name := dependency.Key
			// An alias, a URL or a repository puts other code under the same name.
			if strings.ContainsAny(dependency.Text, ":/") {
				name += " from " + versionNumber().ReplaceAllString(dependency.Text, "")
			}
			f.add(Dependency, name, dependency.Line)
		}
	}
	for _, settings := range root.Every("exports", "imports", "config") {
		f.readValue(settings)
	}
}

func (f *file) readProject(root *datum.Node) {
	build := root.Get("build-system")
	for _, line := range slices.Concat(root.Get("project").Get("dependencies").All(), build.Get("requires").All()) {
		f.addRequirement(line.Text, line.Line)
	}
	for _, dependency := range root.Get("tool").Get("poetry").Get("dependencies").All() {
		f.addRequirement(dependency.Key, dependency.Line)
	}
	for _, folder := range build.Get("backend-path").Values() {
		f.add(InstallScript, "a build backend in "+folder, 1)
	}
	f.readValue(root.Get("tool").Get("uv"))
}

// readRequirements takes in a list of requirements, or the headers of a Python package, after which its README follows.
func (f *file) readRequirements(text string) {
	isList := strings.HasSuffix(f.name, ".txt")
	for i, line := range strings.Split(text, "\n") {
		required, isRequired := strings.CutPrefix(line, "Requires-Dist:")
		switch {
		case line == "" && !isList:
			return
		case isList && (strings.HasPrefix(line, "-") || strings.HasPrefix(line, "git+") || strings.HasPrefix(line, "http")):
			f.readLiteral(line, i+1)
		case isList, isRequired && !strings.Contains(line, "extra =="):
			f.addRequirement(required, i+1)
		}
	}
}

func (f *file) addRequirement(text string, line int) {
	if parts := requirement().FindStringSubmatch(strings.TrimSpace(text)); parts != nil {
		f.add(Dependency, strings.TrimSpace(nameSeparators().ReplaceAllString(strings.ToLower(parts[1]), "-")+" "+parts[2]), line)
	}
}
