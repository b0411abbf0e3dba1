package clients

// client says where one client keeps its servers. The paths are globs.
type client struct {
	name string
	// user paths begin with a variable, and are passed over where that is not set.
	user []string
	// project paths are relative to the current folder.
	project []string
}

var table = []client{
	{
		name: "Claude Desktop",
		user: []string{
			"$APP/Claude/claude_desktop_config.json",
			"$LOCALAPPDATA/Packages/Claude_*/LocalCache/Roaming/Claude/claude_desktop_config.json",
		},
	},
	{
		name: "Claude Code",
		user: []string{
			"$HOME/.claude.json",
			"$CLAUDE_CONFIG_DIR/.claude.json",
			"$HOME/.claude/plugins/cache/*/.mcp.json",
			"$HOME/.claude/plugins/cache/*/*/.mcp.json",
			"$HOME/.claude/plugins/cache/*/*/*/.mcp.json",
			"$SYSTEM/ClaudeCode/managed-mcp.json",
			"$ETC/claude-code/managed-mcp.json",
			"$ProgramFiles/ClaudeCode/managed-mcp.json",
		},
		project: []string{".mcp.json"},
	},
	{
		name:    "Cursor",
		user:    []string{"$HOME/.cursor/mcp.json"},
		project: []string{".cursor/mcp.json"},
	},
	{
		name: "VS Code",
		user: []string{
			"$APP/Code*/User/mcp.json",
			"$APP/Code*/User/profiles/*/mcp.json",
			"$APP/Code*/User/settings.json",
			"$HOME/.copilot/mcp-config.json",
			"$COPILOT_HOME/mcp-config.json",
		},
		project: []string{".vscode/mcp.json", ".vscode/settings.json", "*.code-workspace", ".devcontainer/devcontainer.json"},
	},
	{
		name:    "Windsurf",
		user:    []string{"$HOME/.codeium/windsurf/mcp_config.json", "$XDG/devin/mcp_config.json", "$APPDATA/devin/mcp_config.json"},
		project: []string{".devin/mcp_config.json", ".windsurf/mcp.json"},
	},
	{
		name: "Gemini CLI",
		user: []string{
			"$HOME/.gemini/settings.json",
			"$SYSTEM/GeminiCli/settings.json",
			"$ETC/gemini-cli/settings.json",
			"$ProgramData/gemini-cli/settings.json",
		},
		project: []string{".gemini/settings.json"},
	},
	{
		name: "Codex",
		user: []string{
			"$HOME/.codex/config.toml",
			"$CODEX_HOME/config.toml",
			"$ETC/codex/config.toml",
			"$ProgramData/OpenAI/Codex/config.toml",
		},
		project: []string{".codex/config.toml"},
	},
	{
		name:    "Zed",
		user:    []string{"$XDG/zed/settings.json", "$APPDATA/Zed/settings.json"},
		project: []string{".zed/settings.json"},
	},
	{
		name: "Cline",
		user: []string{
			"$APP/Code*/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json",
			"$HOME/.cline/data/settings/cline_mcp_settings.json",
		},
	},
	{
		name:    "Continue",
		user:    []string{"$HOME/.continue/config.yaml"},
		project: []string{".continue/mcpServers/*.yaml", ".continue/mcpServers/*.json"},
	},
	{
		name: "Goose",
		user: []string{"$XDG/goose/config.yaml", "$APPDATA/Block/goose/config/config.yaml"},
	},
	{
		name: "OpenCode",
		user: []string{
			"$XDG/opencode/opencode.json*",
			"$OPENCODE_CONFIG",
			"$OPENCODE_CONFIG_DIR/opencode.json*",
			"$HOME/.opencode/opencode.json*",
			"$SYSTEM/opencode/opencode.json*",
			"$ETC/opencode/opencode.json*",
			"$ProgramData/opencode/opencode.json*",
		},
		project: []string{"opencode.json", "opencode.jsonc", ".opencode/opencode.json*"},
	},
}
