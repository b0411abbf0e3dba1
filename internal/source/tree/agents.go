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

// readsAll reports whether an agent may be led to any file here, whatever it is called.
func (s scope) readsAll() bool { return !s.isSkipped && (s.skill != "" || s.isInstructions) }

// Admit makes sure that a path is read, although it lies where nothing is listed or is skipped. It returns the regular
// file at that path, or nil.
func (t *Tree) Admit(name string) *File {
	file := t.byPath[name]
	if file == nil {
		if info, err := fs.Stat(t.fsys, name); err != nil || info.IsDir() {
			return nil
		}
		t.lister.listFile(&File{Path: name}, 0, true)
		file = t.byPath[name]
	}
	file.IsSkipped = false
	if file.Fault != "" {
		return nil
	}
	return file
}

// Open opens a file that has no fault.
func (t *Tree) Open(file *File) (fs.File, error) { return t.fsys.Open(file.Path) }

// MayHide reports whether a path may lead to a file that is not listed. It spares Admit most looks at the disk.
func (t *Tree) MayHide(name string) bool {
	if !fs.ValidPath(name) {
		return false
	}
	isListedWhole := t.lister.Only == nil && t.listedWhole[path.Dir(name)]
	top, _, _ := strings.Cut(name, "/")
	return !isListedWhole && (t.lister.Only != nil || t.topNames[top])
}
