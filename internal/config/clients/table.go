package clients

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// client says where one client keeps its servers. Paths are globs parted by "|"; one that begins with a
// variable that is not set on this system is passed over.
type client struct{ name, user, project string }

var table = []client{
	{"Claude Desktop", "$APP/Claude/claude_desktop_config.json|$LOCALAPPDATA/Packages/Claude_*/LocalCache/Roaming/Claude/claude_desktop_config.json", ""},
	{"Claude Code", "$HOME/.claude.json|$CLAUDE_CONFIG_DIR/.claude.json|$HOME/.claude/plugins/cache/*/.mcp.json|$HOME/.claude/plugins/cache/*/*/.mcp.json|" +
		"$HOME/.claude/plugins/cache/*/*/*/.mcp.json|$SYSTEM/ClaudeCode/managed-mcp.json|$ETC/claude-code/managed-mcp.json|$ProgramFiles/ClaudeCode/managed-mcp.json", ".mcp.json"},
	{"Cursor", "$HOME/.cursor/mcp.json", ".cursor/mcp.json"},
	{"VS Code", "$APP/Code*/User/mcp.json|$APP/Code*/User/profiles/*/mcp.json|$APP/Code*/User/settings.json|$HOME/.copilot/mcp-config.json|$COPILOT_HOME/mcp-config.json",
		".vscode/mcp.json|.vscode/settings.json|*.code-workspace|.devcontainer/devcontainer.json"},
	{"Windsurf", "$HOME/.codeium/windsurf/mcp_config.json|$XDG/devin/mcp_config.json|$APPDATA/devin/mcp_config.json", ".devin/mcp_config.json|.windsurf/mcp.json"},
	{"Gemini CLI", "$HOME/.gemini/settings.json|$SYSTEM/GeminiCli/settings.json|$ETC/gemini-cli/settings.json|$ProgramData/gemini-cli/settings.json", ".gemini/settings.json"},
	{"Codex", "$HOME/.codex/config.toml|$CODEX_HOME/config.toml|$ETC/codex/config.toml|$ProgramData/OpenAI/Codex/config.toml", ".codex/config.toml"},
	{"Zed", "$XDG/zed/settings.json|$APPDATA/Zed/settings.json", ".zed/settings.json"},
	{"Cline", "$APP/Code*/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json|$HOME/.cline/data/settings/cline_mcp_settings.json", ""},
	{"Continue", "$HOME/.continue/config.yaml", ".continue/mcpServers/*.yaml|.continue/mcpServers/*.json"},
	{"Goose", "$XDG/goose/config.yaml|$APPDATA/Block/goose/config/config.yaml", ""},
	{"OpenCode", "$XDG/opencode/opencode.json*|$OPENCODE_CONFIG|$OPENCODE_CONFIG_DIR/opencode.json*|$HOME/.opencode/opencode.json*|" +
		"$SYSTEM/opencode/opencode.json*|$ETC/opencode/opencode.json*|$ProgramData/opencode/opencode.json*", "opencode.json|opencode.jsonc|.opencode/opencode.json*"},
}

// Place is a configuration file that exists.
type Place struct {
	Path string
	// IsUsersOwn is false for a file in the current folder, which may have come with a clone.
	IsUsersOwn bool
}

// Find returns the configuration files of every client on a system (a GOOS) and in the current folder.
func Find(system, home string, getenv func(string) string) (places []Place) {
	roots := map[string]string{"HOME": home, "XDG": cmp.Or(getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))}
	switch system {
	case "windows":
		roots["APP"] = getenv("APPDATA")
	case "darwin":
		roots["APP"], roots["SYSTEM"], roots["ETC"] = filepath.Join(home, "Library", "Application Support"), "/Library/Application Support", "/etc"
	default:
		roots["APP"], roots["ETC"] = roots["XDG"], "/etc"
	}
	seen := map[string]bool{}
	add := func(root, pattern string, isUsersOwn bool) {
		matches := []string{""}
		if pattern != "" {
			matches, _ = fs.Glob(os.DirFS(root), pattern) // the patterns are ours
		}
		for _, match := range matches {
			path := filepath.Join(root, match)
			whole, _ := filepath.Abs(path)
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && !seen[whole] {
				seen[whole], places = true, append(places, Place{path, isUsersOwn})
			}
		}
	}
	for _, c := range table {
		for pattern := range strings.SplitSeq(c.user, "|") {
			name, rest, _ := strings.Cut(pattern[1:], "/")
			root, isOurs := roots[name]
			if !isOurs && name != "SYSTEM" && name != "ETC" {
				root = getenv(name)
			}
			if root != "" {
				add(root, rest, true)
			}
		}
	}
	for _, c := range table {
		for pattern := range strings.FieldsFuncSeq(c.project, func(r rune) bool { return r == '|' }) {
			add(".", pattern, false)
		}
	}
	return places
}
