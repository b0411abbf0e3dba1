package tree

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// SkillFile is what makes a folder a skill, in any letter case.
const SkillFile = "skill.md"

var (
	// agentFolders hold what a client loads from a project or a home folder.
	agentFolders = []string{
		".claude", ".agents", ".agent", ".codex", ".cursor", ".gemini", ".copilot", ".windsurf", ".devin", ".kiro", ".amazonq", ".cline",
		".clinerules", ".continue", ".opencode", ".goose", ".roo",
	}
	// settingsFolders hold such things among others.
	settingsFolders = []string{".vscode", ".github", ".zed", ".devcontainer", "hooks"}
	// manifestFolders lie at the top of a plugin or a marketplace.
	manifestFolders = []string{".claude-plugin", ".codex-plugin", ".cursor-plugin", ".plugin"}
	// instructionFolders hold the subagents, commands and rules of a client or a plugin.
	instructionFolders = []string{
		"agents", "commands", "command", "agent", "rules", "prompts", "instructions", "chatmodes", "workflows", "steering", "output-styles",
	}
	// installedFolders are too large to read whole, even in a skill.
	installedFolders = []string{"node_modules", "bower_components", "site-packages"}
	historyFolders   = []string{".git", ".hg", ".svn"}
)

// scope is what a folder's files inherit from it.
type scope struct {
	isSkipped bool
	// isLinked is set within a linked folder, where no other is entered.
	isLinked bool
	// skill and plugin are the innermost folders of those kinds, or "".
	skill, plugin string
	// isClients is set within a folder such as .claude, and isInstructions within one such as .claude/commands.
	isClients, isInstructions bool
}

// enter returns the scope of a folder within this one.
func (s scope) enter(folder string) scope {
	name, parent := strings.ToLower(path.Base(folder)), path.Dir(folder)
	mayHoldInstructions := s.isClients || s.plugin == parent || strings.EqualFold(path.Base(parent), ".github")
	s.isInstructions = s.isInstructions || name == ".clinerules" || mayHoldInstructions && slices.Contains(instructionFolders, name)
	s.isClients = s.isClients || slices.Contains(agentFolders, name)
	return s
}

// with returns the scope once a folder's entries are known.
func (s scope) with(folder string, entries []fs.DirEntry) scope {
	for _, entry := range entries {
		switch name := strings.ToLower(entry.Name()); {
		case name == SkillFile && !entry.IsDir():
			s.skill = folder
		case slices.Contains(manifestFolders, name), name == "gemini-extension.json":
			s.plugin = folder
		}
	}
	return s
}

// isLoaded reports whether a client looks into a folder because of its name. The scope is the folder's own.
func (s scope) isLoaded(folder string) bool {
	name := strings.ToLower(path.Base(folder))
	return s.isInstructions || slices.Contains(agentFolders, name) || slices.Contains(settingsFolders, name) ||
		slices.Contains(manifestFolders, name)
}

func isIn(parent, name string) bool { return strings.EqualFold(path.Base(path.Dir(name)), parent) }

// readsAll reports whether an agent may be led to any file here, whatever it is called.
func (s scope) readsAll() bool { return !s.isSkipped && (s.skill != "" || s.isInstructions) }

// scopeOf returns the scope of a path's folder, which need not have been listed.
func (t *Tree) scopeOf(name string) scope {
	folder := path.Dir(name)
	if in, isListed := t.scopes[folder]; isListed || folder == name {
		return in
	}
	return t.scopeOf(folder).enter(folder)
}

func (s scope) file(name string) *File {
	return &File{Path: name, IsSkipped: s.isSkipped, Skill: s.skill, Plugin: s.plugin, IsInstruction: s.isInstructions}
}

// IsInstruction reports whether a path, which has slashes, is that of a subagent, a command or a file of rules.
func IsInstruction(name string) bool {
	f := (&Tree{}).scopeOf(name).file(name)
	f.classifyByName(nil)
	return f.Role == Prose && (f.IsInstruction || f.IsForAgents())
}

// Find returns the file at a path, or nil. One that was left out of the listing is added to it, as skipped.
func (t *Tree) Find(name string) *File {
	if t.byPath[name] != nil || !t.mayHide(name) {
		return t.byPath[name]
	}
	if info, err := fs.Stat(t.fsys, name); err != nil || info.IsDir() {
		return nil
	}
	file := t.scopeOf(name).file(name)
	file.IsSkipped = false // so that its first line is looked at
	t.lister.listFile(file, 0, true)
	file.IsSkipped = true
	return t.byPath[name]
}

// mayHide reports whether a path is, or lies in, something that the listing met and did not enter.
func (t *Tree) mayHide(name string) bool {
	if !fs.ValidPath(name) || t.lister.Only != nil {
		return fs.ValidPath(name)
	}
	for name != "." && !t.met[name] {
		name = path.Dir(name)
	}
	_, isListed := t.scopes[name]
	return !isListed
}

// Open opens a file that has no fault.
func (t *Tree) Open(file *File) (fs.File, error) { return t.fsys.Open(file.Path) }
