package clients

import (
	"os"
	"path/filepath"
	"slices"
)

// Setup is a skill, a plugin, or the settings and instructions in a folder.
type Setup struct {
	Folder string
	// Only holds the paths within the folder that a client loads, with slashes. It is nil for a skill or a plugin.
	Only []string
	// IsUsersOwn is set for a client's own folder, as against a project's.
	IsUsersOwn bool
	// IsPlugin tells a plugin from a skill.
	IsPlugin bool
	// Client is the one that loads it. In a project's settings that differs from file to file, and ClientAt tells.
	Client string
	// Project is the absolute folder of the project that it belongs to, if any.
	Project string
}

// anyClient stands for the clients that share a folder.
const anyClient = "any"

// home holds a client's own folders: those in a project, and the user's, which are written like user paths.
type home struct {
	client        string
	project, user []string
}

var (
	homes = []home{
		{claudeCode, []string{".claude"}, []string{
			"$HOME/.claude", "$CLAUDE_CONFIG_DIR", "$SYSTEM/ClaudeCode", "$ETC/claude-code", "$ProgramFiles/ClaudeCode",
		}},
		{anyClient, []string{".agents"}, []string{"$HOME/.agents", "$XDG/agents"}},
		{codex, []string{".codex"}, []string{"$HOME/.codex", "$CODEX_HOME", "$ETC/codex", "$ProgramData/OpenAI/Codex"}},
		{cursor, []string{".cursor"}, []string{"$HOME/.cursor"}},
		{copilot, []string{".github"}, []string{"$HOME/.copilot", "$COPILOT_HOME"}},
		{vsCode, []string{".vscode"}, []string{"$APP/Code*/User", "$APP/Code*/User/profiles/*"}},
		{gemini, []string{".gemini"}, []string{
			"$HOME/.gemini", "$GEMINI_CLI_HOME/.gemini", "$SYSTEM/GeminiCli", "$ETC/gemini-cli", "$ProgramData/gemini-cli",
		}},
		{windsurf, []string{".windsurf", ".devin"}, []string{"$HOME/.codeium/windsurf", "$XDG/devin"}},
		{zed, []string{".zed"}, []string{"$XDG/zed", "$APPDATA/Zed"}},
		{cline, []string{".cline"}, []string{"$HOME/.cline"}},
		{continueDev, []string{".continue"}, []string{"$HOME/.continue"}},
		{goose, []string{".goose"}, []string{"$XDG/goose", "$APPDATA/Block/goose/config"}},
		{openCode, []string{".opencode"}, []string{"$XDG/opencode", "$OPENCODE_CONFIG_DIR", "$HOME/.opencode"}},
		{kiro, []string{".kiro"}, []string{"$HOME/.kiro"}},
		{amazonQ, []string{".amazonq"}, []string{"$HOME/.aws/amazonq"}},
	}
	// homeParts are what a client loads from such a folder. The rest is its history and its caches.
	homeParts = []string{
		"settings.json", "settings.local.json", "managed-settings.json", "managed-settings.d/*.json", "hooks.json", "hooks/*.json",
		"hooks/*.hook", "config.toml", "config.yaml", "cli.json", "cli-config.json", "environment.json", "worktrees.json", "tasks.json",
		"opencode.json*", "copilot/settings*.json", "cli-agents/*.json", "policies/*.toml",
		"CLAUDE.md", "AGENTS.md", "GEMINI.md", "copilot-instructions.md",
		"agents", "agent", "commands", "command", "prompts", "rules", "instructions", "chatmodes", "steering", "output-styles",
	}
	projectParts = []string{
		"CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "GEMINI.md", ".cursorrules", ".windsurfrules", ".goosehints", ".clinerules",
		".windsurf/workflows", "*.code-workspace", ".devcontainer.json", ".devcontainer/devcontainer.json", "opencode.json*", projectFile,
		".gemini/.env", ".codex/.env", ".opencode/plugin*",
	}
	skillStores = []string{"skills/*", "skill/*"}
)

// setupFinder gathers set-ups, each of them once.
type setupFinder struct {
	setups []Setup
	seen   map[string]bool
}

// Setups returns the skills, plugins and settings of every client on the machine, of the current folder, and of the
// projects that the installed files know.
func (m Machine) Setups(installed []*File) []Setup {
	f := &setupFinder{seen: map[string]bool{}}
	for _, h := range homes {
		for _, folder := range m.globAll(h.user) {
			f.addParts(Setup{Folder: folder, IsUsersOwn: true, Client: h.client}, slices.Concat(homeParts, []string{".env"}))
			f.addSkills(folder, h.client, "")
		}
	}
	for _, c := range table {
		for _, store := range m.globAll(c.pluginStores) {
			f.addPlugins(c, store, "")
		}
	}
	f.addProject(".")
	for _, file := range installed {
		for _, project := range file.projects {
			if file.IsUsersOwn && file.Plugin == "" && filepath.IsAbs(project.Key) {
				f.addProject(project.Key)
			}
		}
	}
	return f.setups
}

func (f *setupFinder) isNew(path string) bool {
	path = resolved(path)
	wasSeen := f.seen[path]
	f.seen[path] = true
	return !wasSeen
}

func (f *setupFinder) addProject(folder string) {
	patterns := slices.Clone(projectParts)
	project := Absolute(folder)
	for _, h := range homes {
		for _, name := range h.project {
			if !isFolder(filepath.Join(folder, name)) {
				continue
			}
			for _, part := range homeParts {
				patterns = append(patterns, name+"/"+part)
			}
			f.addSkills(filepath.Join(folder, name), h.client, project)
		}
	}
	f.addParts(Setup{Folder: folder, Project: project}, patterns)
	for _, c := range table {
		if c.projectPluginStore != "" {
			f.addPlugins(c, filepath.Join(folder, c.projectPluginStore), project)
		}
	}
}

func (f *setupFinder) addParts(s Setup, patterns []string) {
	for _, pattern := range patterns {
		for _, path := range glob(s.Folder, pattern) {
			if within, err := filepath.Rel(s.Folder, path); err == nil && f.isNew(path) {
				s.Only = append(s.Only, filepath.ToSlash(within))
			}
		}
	}
	if s.Only != nil {
		f.setups = append(f.setups, s)
	}
}

// addSkills follows a link only to a skill, since a project's link may lead anywhere.
func (f *setupFinder) addSkills(home, client, project string) {
	for _, pattern := range skillStores {
		for _, folder := range glob(home, pattern) {
			info, err := os.Lstat(folder)
			isSkill := err == nil && (info.IsDir() || SkillFile(folder) != "")
			if isSkill && f.isNew(folder) {
				f.setups = append(f.setups, Setup{Folder: folder, Client: client, Project: project})
			}
		}
	}
}

// addPlugins passes over the folders above and below a plugin, which a store's patterns match too.
func (f *setupFinder) addPlugins(c client, store, project string) {
	var added []string
	for _, plugin := range c.pluginsIn(store) {
		folder := plugin.Plugin
		isInAnother := slices.ContainsFunc(added, func(other string) bool { return isWithin(folder, other) })
		if !plugin.IsOrphaned && hasPluginParts(folder) && !isInAnother && f.isNew(folder) {
			added = append(added, folder)
			f.setups = append(f.setups, Setup{Folder: folder, IsPlugin: true, Client: c.name, Project: project})
		}
	}
}

// hasPluginParts does not ask for a manifest, which is optional.
func hasPluginParts(folder string) bool {
	parts := []string{geminiManifest, "SKILL.md", "skills/*/SKILL.md", "hooks/hooks.json", "commands/*.md", "agents/*.md"}
	return isPlugin(folder) || slices.ContainsFunc(parts, func(part string) bool { return len(glob(folder, part)) > 0 })
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
