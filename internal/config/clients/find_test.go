package clients

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const oneServer = `{"mcpServers": {"s": {"command": "c", "args": ["${workspaceFolder}"]}}}`

// machineWith saves files under a new folder, in which ROOT stands for that folder. Its home is home, and the current folder is here.
func machineWith(t *testing.T, files map[string]string) (m Machine, root string) {
	root = filepath.ToSlash(resolved(t.TempDir()))
	for path, text := range files {
		save(t, filepath.Join(root, path), strings.ReplaceAll(text, "ROOT/", root+"/"))
	}
	os.MkdirAll(root+"/here", 0o700)
	t.Chdir(root + "/here")
	t.Setenv("HOME", root+"/home")
	t.Setenv("USERPROFILE", root+"/home")
	env := map[string]string{"CLAUDE_CONFIG_DIR": root + "/moved", "APPDATA": root + "/home/Roaming"}
	return Machine{System: "darwin", Home: root + "/home", Getenv: func(name string) string { return env[name] }}, root
}

// launches describes each entry as "file | client | whose | folder | command".
func launches(files []*File, root string) (lines []string) {
	add := func(file *File, rest string) {
		line := fmt.Sprintf("%s | %s | own=%v | %s", Absolute(file.Path), file.Client, file.IsUsersOwn, rest)
		lines = append(lines, strings.ReplaceAll(filepath.ToSlash(line), root+"/", ""))
	}
	for _, file := range files {
		if file.IsOrphaned {
			add(file, "orphaned")
		}
		if file.IsCatalogToo {
			add(file, "catalog")
		}
		for _, entry := range file.Entries {
			launch, _ := file.Launch(entry, noVariables)
			if reason := entry.Skipped + entry.Fault; reason != "" {
				add(file, reason)
			} else if entry.OtherSystem == "" {
				add(file, fmt.Sprintf("%s | %s", file.StartFolder(entry), strings.Join(launch.Command, ",")))
			}
		}
	}
	return lines
}

func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestFindOnEachSystem(t *testing.T) {
	for system, folder := range map[string]string{"linux": ".config", "darwin": "Library/Application Support", "windows": "Roaming"} {
		path := "home/" + folder + "/Code - Insiders/User/mcp.json"
		m, root := machineWith(t, map[string]string{path: oneServer, "here/.cursor/mcp.json": oneServer})
		m.System = system
		got := launches(m.Installed(), root)
		if !slices.Contains(got, path+" | VS Code | own=true | here | c,here") ||
			!slices.Contains(got, "here/.cursor/mcp.json | Cursor | own=false | here | c,here") {
			t.Errorf("%s: got %q", system, got)
		}
	}
}

func TestInstalledKnowsEachFilesClientAndProject(t *testing.T) {
	m, root := machineWith(t, map[string]string{
		"moved/.claude.json": `{"projects": {"ROOT/shop": {"disabledMcpjsonServers": ["no"], "mcpServers": {"s": {"command": "c"}}},
			"ROOT/here": {}, "ROOT/gone": {}}}`,
		"shop/.mcp.json":                      `{"mcpServers": {"s": {"command": "c ${CLAUDE_PROJECT_DIR}"}, "no": {"command": "c"}}}`,
		"home/.kiro/settings/mcp.json":        oneServer,
		"home/.aws/amazonq/cli-agents/a.json": `{"tools": ["fs_read"], "resources": [], "mcpServers": {"s": {"command": "c"}}}`,
		"here/.github/mcp.json":               oneServer,
		"here/.amazonq/mcp.json":              oneServer,
		"here/.mcp.json":                      `{"projects": {"ROOT/strangers": {}}, "mcpServers": {}}`,
		"strangers/.mcp.json":                 oneServer,
	})
	expect(t, launches(m.Installed(), root),
		"moved/.claude.json | Claude Code | own=true | shop | c",
		"home/.kiro/settings/mcp.json | Kiro | own=true | here | c,here",
		"home/.aws/amazonq/cli-agents/a.json | Amazon Q | own=true | here | c",
		"here/.github/mcp.json | GitHub Copilot | own=false | here | c,here",
		"here/.amazonq/mcp.json | Amazon Q | own=false | here | c,here",
		"shop/.mcp.json | Claude Code | own=false | shop | c,shop",
		"shop/.mcp.json | Claude Code | own=false | disabled")
}

func TestOnlyInstalledVersionsOfAPluginAreRead(t *testing.T) {
	const bare = `{"s": {"command": "${CLAUDE_PLUGIN_ROOT}/run", "args": ["${workspaceFolder}"]}}`
	m, root := machineWith(t, map[string]string{
		"home/.claude/plugins/cache/m/p/1/.mcp.json":    bare,
		"home/.claude/plugins/cache/m/p/1/.orphaned_at": "1",
		"moved/plugins/installed_plugins.json":          `{"plugins": {"p@m": [{"installPath": "/elsewhere/plugins/cache/m/p/2"}]}}`,
		"moved/plugins/cache/m/p/1/.mcp.json":           bare,
		"moved/plugins/cache/m/p/2/.mcp.json":           bare,
		"moved/plugins/cache/m/p/2/.orphaned_at":        "1",
	})
	expect(t, launches(m.Installed(), root),
		"home/.claude/plugins/cache/m/p/1/.mcp.json | Claude Code | own=true | orphaned",
		"moved/plugins/cache/m/p/1/.mcp.json | Claude Code | own=true | orphaned",
		"moved/plugins/cache/m/p/2/.mcp.json | Claude Code | own=true | moved/plugins/cache/m/p/2 | moved/plugins/cache/m/p/2/run,here")
}

func named(m Machine, root, path string) []string {
	text, _ := os.ReadFile(filepath.Join(root, path))
	return launches(m.Named(filepath.Join(root, path), text), root)
}

func TestAManifestIncludesOnlyItsOwnFiles(t *testing.T) {
	m, root := machineWith(t, map[string]string{
		"p/.claude-plugin/plugin.json": `{"mcpServers": ["./conf/a.json", "${CLAUDE_PLUGIN_ROOT}/conf/a.json", {"s": {"command": "c"}},
			"../outside.json", "./missing.json", "https://h/s.mcpb"]}`,
		"p/conf/a.json":                `{"s": {"command": "${CLAUDE_PLUGIN_ROOT}/run"}}`,
		"q/.claude-plugin/plugin.json": `{"mcpServers": "./a.json"}`,
		"q/a.json":                     oneServer,
		"outside.json":                 oneServer,
	})
	expect(t, named(m, root, "p/.claude-plugin/plugin.json"),
		"p/.claude-plugin/plugin.json |  | own=false | p | c",
		"p/.claude-plugin/plugin.json |  | own=false | it names a file outside its plugin",
		"p/.claude-plugin/plugin.json |  | own=false | it names a file that is not there",
		"p/.claude-plugin/plugin.json |  | own=false | it names a bundle, which toolfence neither downloads nor unpacks",
		"p/conf/a.json |  | own=false | p | p/run")
	expect(t, named(m, root, "q/.claude-plugin/plugin.json"), "q/a.json |  | own=false | q | c,here")
}

func TestExtensionsTakeTheirFolderAndTheUsersChoices(t *testing.T) {
	const desktop = "home/Library/Application Support/Claude/Claude Extensions"
	const manifest = `{"name": "e", "server": {"mcp_config": {"command": "node",
		"args": ["${__dirname}/i.js", "${user_config.dirs}", "${user_config.out}", "${user_config.key}", "${user_config.more}"]}},
		"user_config": {"dirs": {"multiple": true}, "out": {"default": "${HOME}/out"}, "key": {"required": true, "sensitive": true},
			"more": {"multiple": true}}}`
	m, root := machineWith(t, map[string]string{
		desktop + "/a/manifest.json":   manifest,
		desktop + " Settings/a.json":   `{"isEnabled": true, "userConfig": {"dirs": ["/x", "/y"], "key": "stored"}}`,
		desktop + "/off/manifest.json": manifest,
		desktop + " Settings/off.json": `{"isEnabled": false}`,

		"home/.gemini/extensions/g/.gemini-extension-install.json": `{"type": "link", "source": "ROOT/dev"}`,
		"dev/gemini-extension.json":                                `{"mcpServers": {"s": {"command": "${extensionPath}${/}run"}}}`,
	})
	files := m.Installed()
	expect(t, launches(files, root),
		desktop+"/a/manifest.json | Claude Desktop | own=true | "+desktop+"/a | node,"+desktop+"/a/i.js,/x,/y,home/out,${key}",
		desktop+"/off/manifest.json | Claude Desktop | own=true | disabled",
		"dev/gemini-extension.json | Gemini CLI | own=true | dev | dev/run")
	expect(t, files[0].Secrets, "key=stored")
}

func TestANamedFileStartsWhereItsClientWould(t *testing.T) {
	for path, want := range map[string]string{
		"shop/.mcp.json":                   "shop",
		"here/sub/.vscode/mcp.json":        "here/sub",
		"shop/.kiro/settings/mcp.json":     "shop",
		"shop/.continue/mcpServers/a.json": "shop",
		"shop/.unknown/mcp.json":           "shop",
		"shop/servers.json":                "shop",
		"here/ci/servers.json":             "here",
		"home/.cursor/mcp.json":            "here",
		"home/.unknown/mcp.json":           "here",
	} {
		m, root := machineWith(t, map[string]string{path: oneServer})
		if got := named(m, root, path); len(got) != 1 || !strings.HasSuffix(got[0], "own=false | "+want+" | c,"+want) {
			t.Errorf("%s: got %q", path, got)
		}
	}
}

func TestAnExistingPathIsNotSplit(t *testing.T) {
	for command, want := range map[string]string{
		"ROOT/shop/my bin/a server":             "shop/my bin/a server",
		"./my bin/a server --name 'two words'":  "./my bin/a server,--name,two words",
		"${workspaceFolder}/my bin/a server -v": "shop/my bin/a server,-v",
		"./my bin/missing":                      "./my,bin/missing",
		"sh ./my bin/a server":                  "sh,./my,bin/a,server",
	} {
		m, root := machineWith(t, map[string]string{
			"shop/.mcp.json":       fmt.Sprintf(`{"mcpServers": {"s": {"command": %q, "args": []}}}`, command),
			"shop/my bin/a server": "",
		})
		expect(t, named(m, root, "shop/.mcp.json"), "shop/.mcp.json | Claude Code | own=false | shop | "+want)
	}
}
