package clients

// client says where one client keeps its servers. The paths are globs.
type client struct {
	name string
	// user paths begin with a variable, and are passed over where that is not set.
	user []string
	// project paths are relative to a project's folder.
	project []string

	// pluginStores are the folders that hold its plugins or extensions, written like user paths. A project may have one too.
	pluginStores       []string
	projectPluginStore string
	// pluginsIn returns the plugins in a store, and pluginFiles are where each may list servers.
	pluginsIn   func(store string) []Place
	pluginFiles []string
}

// The clients that are named outside the table too.
const (
	claudeCode  = "Claude Code"
	cursor      = "Cursor"
	vsCode      = "VS Code"
	copilot     = "GitHub Copilot"
	windsurf    = "Windsurf"
	gemini      = "Gemini CLI"
	codex       = "Codex"
	zed         = "Zed"
	cline       = "Cline"
	continueDev = "Continue"
	goose       = "Goose"
	openCode    = "OpenCode"
	kiro        = "Kiro"
	amazonQ     = "Amazon Q"
)

const (
	projectFile       = ".mcp.json"
	desktopExtensions = "Claude Extensions"
)

// systemRoots begin the paths that belong to the machine, and to none of its users.
var systemRoots = []string{"$SYSTEM", "$ETC", "$ProgramFiles", "$ProgramData"}

var table = []client{
	{
		name: "Claude Desktop",
		user: []string{
			"$APP/Claude/claude_desktop_config.json",
			"$LOCALAPPDATA/Packages/Claude_*/LocalCache/Roaming/Claude/claude_desktop_config.json",
		},
		pluginStores: []string{
			"$APP/Claude/" + desktopExtensions,
			"$LOCALAPPDATA/Packages/Claude_*/LocalCache/Roaming/Claude/" + desktopExtensions,
		},
		pluginsIn:   extensionFolders,
		pluginFiles: []string{bundleManifest},
	},
	{
		name: claudeCode,
		user: []string{
			"$HOME/.claude.json",
			"$CLAUDE_CONFIG_DIR/.claude.json",
			"$SYSTEM/ClaudeCode/managed-mcp.json",
			"$ETC/claude-code/managed-mcp.json",
			"$ProgramFiles/ClaudeCode/managed-mcp.json",
		},
		project:      []string{projectFile},
		pluginStores: []string{"$HOME/.claude/plugins", "$CLAUDE_CONFIG_DIR/plugins", "$CLAUDE_CODE_PLUGIN_CACHE_DIR"},
		pluginsIn:    cachedPlugins,
		pluginFiles:  []string{".claude-plugin/" + pluginManifest, pluginManifest, projectFile},
	},
	{
		name:    cursor,
		user:    []string{"$HOME/.cursor/mcp.json"},
		project: []string{".cursor/mcp.json"},
	},
	{
		name: vsCode,
		user: []string{
			"$APP/Code*/User/mcp.json",
			"$APP/Code*/User/profiles/*/mcp.json",
			"$APP/Code*/User/settings.json",
		},
		project: []string{".vscode/mcp.json", ".vscode/settings.json", "*.code-workspace", ".devcontainer/devcontainer.json"},
	},
	{
		name:    copilot,
		user:    []string{"$HOME/.copilot/mcp-config.json", "$COPILOT_HOME/mcp-config.json"},
		project: []string{".github/mcp.json"},
	},
	{
		name:    windsurf,
		user:    []string{"$HOME/.codeium/windsurf/mcp_config.json", "$XDG/devin/mcp_config.json", "$APPDATA/devin/mcp_config.json"},
		project: []string{".devin/mcp_config.json", ".windsurf/mcp.json"},
	},
	{
		name: gemini,
		user: []string{
			"$HOME/.gemini/settings.json",
			"$GEMINI_CLI_HOME/.gemini/settings.json",
			"$SYSTEM/GeminiCli/settings.json",
			"$ETC/gemini-cli/settings.json",
			"$ProgramData/gemini-cli/settings.json",
		},
		project:            []string{".gemini/settings.json"},
		pluginStores:       []string{"$HOME/.gemini/extensions", "$GEMINI_CLI_HOME/.gemini/extensions"},
		projectPluginStore: ".gemini/extensions",
		pluginsIn:          extensionFolders,
		pluginFiles:        []string{geminiManifest},
	},
	{
		name: codex,
		user: []string{
			"$HOME/.codex/config.toml",
			"$CODEX_HOME/config.toml",
			"$ETC/codex/config.toml",
			"$ProgramData/OpenAI/Codex/config.toml",
		},
		project:      []string{".codex/config.toml"},
		pluginStores: []string{"$HOME/.codex/plugins", "$CODEX_HOME/plugins"},
		pluginsIn:    cachedPlugins,
		pluginFiles:  []string{".codex-plugin/" + pluginManifest, projectFile},
	},
	{
		name:    zed,
		user:    []string{"$XDG/zed/settings.json", "$APPDATA/Zed/settings.json"},
		project: []string{".zed/settings.json"},
	},
	{
		name: cline,
		user: []string{
			"$APP/Code*/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json",
			"$HOME/.cline/data/settings/cline_mcp_settings.json",
		},
	},
	{
		name:    continueDev,
		user:    []string{"$HOME/.continue/config.yaml"},
		project: []string{".continue/mcpServers/*.yaml", ".continue/mcpServers/*.json"},
	},
	{
		name: goose,
		user: []string{"$XDG/goose/config.yaml", "$APPDATA/Block/goose/config/config.yaml"},
	},
	{
		name: openCode,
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
	{
		name:    kiro,
		user:    []string{"$HOME/.kiro/settings/mcp.json", "$HOME/.kiro/agents/*.json"},
		project: []string{".kiro/settings/mcp.json", ".kiro/agents/*.json"},
	},
	{
		name: amazonQ,
		user: []string{
			"$HOME/.aws/amazonq/mcp.json",
			"$HOME/.aws/amazonq/default.json",
			"$HOME/.aws/amazonq/agents/*.json",
			"$HOME/.aws/amazonq/cli-agents/*.json",
		},
		project: []string{".amazonq/mcp.json", ".amazonq/default.json", ".amazonq/agents/*.json", ".amazonq/cli-agents/*.json"},
	},
}
