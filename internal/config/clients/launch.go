package clients

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/launch"
)

// Variables returns the value of a variable, if the user has granted it.
type Variables func(name string) (value string, isGranted bool)

// Launch returns an entry as its client would start or reach it, with each client's way of naming a variable written
// as ${NAME}. The folders that a client defines are filled in, and so is a default where the variable is not granted.
func (f *File) Launch(e Entry, variables Variables) (Entry, error) {
	e = f.Unguarded(e)
	spec := f.Spec(e, variables)
	e = f.split(e, variables)
	if e.URL == "" && launch.Of(spec).IsPlainBridge() {
		e = e.withoutBridge()
	}
	if f.Plugin != "" && e.Command != nil {
		// A plugin's scripts find their own files by it.
		e.Env = append([]string{claudePluginRoot + "=${" + claudePluginRoot + "}"}, e.Env...)
	}
	return e.normalised(f.folders(e, variables), variables)
}

// Spec returns an entry as it is written, with any bridge or guard still around it. It is the same whichever variables are granted,
// but for the defaults that they replace.
func (f *File) Spec(e Entry, variables Variables) launch.Spec {
	written, _ := f.split(e, variables).normalised(f.folders(e, variables), variables) // Launch reports that
	spec := launch.Spec{URL: written.URL, Command: written.Command, Env: written.Env, Places: launch.Here()}
	spec.Places.Workspace, spec.Places.Scope = f.workspace(e), launch.Project
	namesWorkspace := strings.Contains(strings.Join(slices.Concat(e.Command, e.Env), " ")+e.Folder, "${workspace")
	if f.Project == "" && e.Project == "" && !namesWorkspace {
		spec.Places.Scope = launch.User
	}
	// A plugin's folder changes with each of its versions, and says nothing about a package that it starts.
	if written.Folder != "" || f.Plugin != "" && launch.IsCommandLine(launch.Of(spec).Identity) {
		spec.Folder = written.Folder
		if !strings.HasPrefix(written.Folder, "${") {
			spec.Folder = From(f.StartFolder(e), written.Folder)
		}
	}
	return spec
}

// split settles where the program ends in a command that is given as one line.
func (f *File) split(e Entry, variables Variables) Entry {
	if e.unsplit == "" {
		return e
	}
	folders := f.folders(e, variables)
	e.Command = e.splitAfterProgram(func(program string) bool {
		probe, _ := Entry{Command: []string{program}, Folder: e.Folder}.normalised(folders, variables) // the entry reports that
		return isProgram(From(f.StartFolder(e), variables.fill(probe.Folder)), variables.fill(probe.Command[0]))
	})
	return e
}

// StartFolder returns the absolute folder in which an entry starts, or from which its own cwd is reckoned.
func (f *File) StartFolder(e Entry) string {
	if f.Plugin != "" && e.Project == "" {
		return f.Plugin
	}
	return f.workspace(e)
}

// workspace spells the current folder in one way, since it becomes part of a target's name and of its baseline's key.
func (f *File) workspace(e Entry) string {
	project := f.Project
	if e.Project != "" {
		project = From(Absolute(filepath.Dir(f.Path)), e.Project)
	}
	if project == "" || IsCurrentFolder(project) {
		return Absolute(".")
	}
	return project
}

const claudePluginRoot = "CLAUDE_PLUGIN_ROOT"

// pluginVariables are the names that clients give to the folder of a plugin or an extension.
var pluginVariables = []string{claudePluginRoot, "CODEX_PLUGIN_ROOT", "CURSOR_PLUGIN_ROOT", "PLUGIN_ROOT", "extensionPath", "__dirname"}

// PlaceVariables returns the variables that follow from where the file lies. Only a grant by name takes precedence over them.
func (f *File) PlaceVariables(e Entry) map[string]string {
	values := map[string]string{"CLAUDE_PROJECT_DIR": f.workspace(e)}
	// A plugin needs no manifest, and its .mcp.json then looks like a project's.
	if root := cmp.Or(f.Plugin, f.Project); root != "" {
		for _, name := range pluginVariables {
			values[name] = root
		}
	}
	return values
}

// folders returns the variables that a client defines itself.
func (f *File) folders(e Entry, variables Variables) map[string]string {
	home, _ := os.UserHomeDir() // without a value, the variable stays a reference
	workspace := f.workspace(e)
	values := map[string]string{
		"workspaceFolder":         workspace,
		"workspaceRoot":           workspace,
		"workspacePath":           workspace,
		"workspaceFolderBasename": filepath.Base(workspace),
		"userHome":                home,
		"pathSeparator":           string(filepath.Separator),
		"/":                       string(filepath.Separator),
	}
	for name, value := range f.PlaceVariables(e) {
		if !variables.isGranted(name) {
			values[name] = value
		}
	}
	return values
}

func (v Variables) isGranted(name string) bool {
	_, isGranted := v(name)
	return isGranted
}

func (v Variables) fill(text string) string {
	return os.Expand(text, func(name string) string {
		if value, isGranted := v(name); isGranted {
			return value
		}
		return "$" + name
	})
}
