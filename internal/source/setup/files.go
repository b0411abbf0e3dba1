package setup

import (
	"path"
	"slices"
	"strings"
)

// Format says how a file of an agent's set-up is read.
type Format uint8

// The formats.
const (
	NotSetup Format = iota
	// Settings is JSON, YAML or TOML, and Hooks is such a file with nothing but hooks.
	Settings
	Hooks
	// Variables is a .env file that a client loads.
	Variables
	// Policy is Codex's rules for commands.
	Policy
	// Program is code that a client runs because of where it lies.
	Program
)

// The patterns match the end of a path in lower case.
var (
	projectFiles = map[Format][]string{
		Settings: {
			".claude/settings*.json", "managed-settings.json", "managed-settings.d/*.json", ".mcp.json",
			".codex/*config.toml", ".codex/agents/*.toml",
			".cursor/cli*.json", ".cursor/environment.json", ".cursor/worktrees.json", ".cursor/permissions.json", ".cursor/sandbox.json",
			".github/copilot/settings*.json", ".copilot/config.json", ".copilot/settings.json",
			".vscode/settings.json", ".vscode/tasks.json", "*.code-workspace",
			".devcontainer.json", ".devcontainer/devcontainer.json", ".devcontainer/*/devcontainer.json",
			".gemini/settings.json", ".gemini/policies/*.toml", "gemini-extension.json",
			".zed/settings.json", ".continue/config.*", ".continue/permissions.yaml", ".continuerc.json", "goose/config.yaml",
			"opencode.json", "opencode.jsonc", ".devin/config*.json",
			".kiro/agents/*.json", ".kiro/hooks/*", ".amazonq/default.json", ".amazonq/*agents/*.json",
			".*plugin/plugin.json", ".*plugin/marketplace.json", ".agents/plugins/marketplace.json",
		},
		Hooks:     {".claude/hooks.json", ".codex/hooks.json", ".cursor/hooks.json", ".windsurf/hooks.json", ".github/hooks/*.json"},
		Variables: {".gemini/.env", ".codex/.env", ".continue/.env"},
		Policy:    {".codex/rules/*.rules"},
		Program:   {".clinerules/hooks/*", ".cline/hooks/*", ".opencode/plugin*/*.[jt]s", "opencode/plugin*/*.[jt]s"},
	}
	// pluginFiles are relative to the top of a plugin.
	pluginFiles = map[Format][]string{
		Settings: {"settings.json", ".lsp.json", "plugin.json"},
		Hooks:    {"hooks.json", "hooks/*hooks*.json", "monitors/monitors.json"},
	}
)

// FormatOf tells the format by a file's path, which has slashes. within is the path from the top of its plugin, or "".
func FormatOf(name, within string) Format {
	name, within = strings.ToLower(name), strings.ToLower(within)
	for _, format := range []Format{Settings, Hooks, Variables, Policy, Program} {
		isInPlugin := slices.ContainsFunc(pluginFiles[format], func(pattern string) bool { return matches(pattern, within) })
		if isInPlugin || slices.ContainsFunc(projectFiles[format], func(pattern string) bool { return matchesEnd(pattern, name) }) {
			return format
		}
	}
	if within == "" && path.Base(name) == "hooks.json" && path.Base(path.Dir(name)) == "hooks" {
		return Hooks // a plugin needs no manifest
	}
	return NotSetup
}

// GuessFormat is for a file that is known to be part of a set-up, but lies in no usual place.
func GuessFormat(name string) Format {
	switch name = strings.ToLower(name); {
	case path.Base(name) == ".env":
		return Variables
	case strings.Contains(name, "hooks"):
		return Hooks
	}
	return Settings
}

func matchesEnd(pattern, name string) bool {
	start := len(name)
	for range strings.Count(pattern, "/") + 1 {
		start = strings.LastIndexByte(name[:max(start, 0)], '/')
	}
	return matches(pattern, name[start+1:])
}

func matches(pattern, name string) bool {
	isMatch, _ := path.Match(pattern, name) // the patterns are ours
	return isMatch
}
