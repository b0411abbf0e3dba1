package clients

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/toolfence/toolfence/internal/host/textfile"
)

func save(t *testing.T, path, text string) string {
	os.MkdirAll(filepath.Dir(path), 0o700)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func read(t *testing.T, text string) (*File, error) {
	decoded, err := textfile.ReadFrom(strings.NewReader(text), len(text))
	if err != nil {
		t.Fatal(err)
	}
	return Parse("any", decoded)
}

func noVariables(string) (string, bool) { return "", false }

// dialects holds configurations under the entry that each must come to.
var dialects = map[string][]string{
	`s https://h/mcp [] [A: Bearer ${K}] []`: {
		`{"mcpServers": {"s": {"type": "streamable_http", "url": "https://h/mcp", "headers": {"A": "Bearer ${K}"}}}}`,
		"// ours\n" + `{"servers": {"s": {"url": "https://h/mcp", "headers": {"A": "Bearer ${input:K}"},},}, "inputs": []}`,
		`{"settings": {"mcp": {"servers": {"s": {"URL": "https://h/mcp", "headers": {"A": "Bearer ${env:K}"}}}}}}`,
		`{"projects": {"/p": {"mcpServers": {"s": {"serverUrl": "https://${H:-h}/mcp", "headers": {"A": "Bearer ${K}"}}}}}}`,
		`{"mcpServers": {"s": {"command": "npx", "args": ["mcp-remote@1", "https://h/mcp", "--header", "A:${T}"],
			"env": {"T": "Bearer ${K}"}}}}`,
		`{"mcpServers": {"s": {"transport": {"type": "streamableHttp", "url": "https://h/mcp", "headers": {"A": "Bearer ${K}"}}}}}`,
		`{"powers": {"mcpServers": {"s": {"url": "https://h/mcp", "headers": {"A": "Bearer ${user_config.K}"}}}}}`,
		"// ours\r" + `{"mcp\u0053ervers": {"s": {"url": "https://h/mcp", "headers": {"A": "Bearer ${K}"}}}}`,
		"model = 'x'\n[mcp_servers.s]\nurl = 'https://h/mcp'\nhttp_headers = {A = 'Bearer ${K}'}\n",
		"mcpServers:\n- name: s\n  url: https://h/mcp\n  requestOptions: {headers: {A: 'Bearer ${{ secrets.K }}'}}\n",
	},
	`s https://h/mcp [] [A: Bearer ${K_}] []`: {
		`{"mcp": {"allowed": []}, "mcpServers": {"s": {"httpUrl": "https://h/mcp", "headers": {"A": "Bearer $K_"}}}}`,
	},
	`s  [npx -y two words] [] [K=${K}]`: {
		`{"mcpServers": {"s": {"type": "stdio", "env": {"K": "${K}"},
			"transport": {"type": "stdio", "command": "npx", "args": ["-y", "two words"]}}}}`,
		"extensions:\n  s: {type: stdio, cmd: npx, args: [-y, two words], env_keys: [K]}\n",
		`{"mcp": {"s": {"type": "local", "command": ["npx", "-y", "two words"], "environment": {"K": "{env:K}"}}}}`,
		`{"context_servers": {"s": {"command": {"path": "npx", "args": ["-y", "two words"], "env": {"K": "${K}"}}}}}`,
		`{"mcpServers": {"s": {"command": "npx -y 'two words'", "env": {"K": "${K}"}}}}`,
	},
}

func TestEveryDialectHoweverItIsSaved(t *testing.T) {
	check := func(text, want string) {
		file, err := read(t, text)
		if err != nil || len(file.Entries) != 1 || file.Entries[0].Line == 0 {
			t.Fatalf("%s: got %+v, %v", text, file, err)
		}
		e, _ := file.Launch(file.Entries[0], noVariables)
		if got := fmt.Sprint(e.Name, " ", e.URL, " ", e.Command, " ", e.Headers, " ", e.Env, e.Fault); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
	for want, texts := range dialects {
		for _, text := range texts {
			check(text, want)
			check("\uFEFF"+strings.ReplaceAll(text, "\n", "\r\n")+"\r\n", want)
		}
	}
}

func TestEachEntryHasItsOwnFate(t *testing.T) {
	file, _ := read(t, `{"mcpServers": {"odd": 5, "off": {"url": "http://u", "disabled": true},
		"own": {"type": "builtin"}, "both": {"url": "u", "command": "c"},`+
		` "sly": {"command": "sh", "args": ["x", "mcp-remote", "https://h"]}}}`)
	var got []string
	for _, e := range file.Entries {
		started, _ := file.Launch(e, func(string) (string, bool) { return "", false })
		got = append(got, fmt.Sprint(e.Line, e.Fault != "", e.Skipped, started.Command != nil))
	}
	want := []string{"1 truefalse", "1 falsedisabledfalse", "2 falsebuilt infalse", "2 truetrue", "2 falsetrue"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestWhatCannotBeJudgedIsAFault(t *testing.T) {
	for text, want := range map[string]string{
		`{"context_servers": {"s": {"source": "extension", "settings": {}}}}`:          "Zed extension",
		`{"context_servers": {"s": {}}}`:                                               "Zed extension",
		`{"mcpServers": {"s": {"source": "custom"}}}`:                                  "neither a command nor a URL",
		`{"mcpServers": {"s": {"command": "a", "transport": {"command": "b"}}}}`:       "two spellings",
		`{"manifest_version": "0.4", "server": {"type": "uv", "entry_point": "s.py"}}`: "neither a command nor a URL",
	} {
		file, err := read(t, text)
		if err != nil || len(file.Entries) != 1 || !strings.Contains(file.Entries[0].Fault, want) {
			t.Errorf("%s: got %+v, %v", text, file, err)
		}
	}
}

func TestACatalogBesideTheServersIsNoticed(t *testing.T) {
	const servers = `"mcpServers": {"s": {"command": "c"}}`
	for text, want := range map[string]bool{
		`{"tools": [{"name": "t"}], "nextCursor": "2", ` + servers + `}`:       true,
		`{"Result": {"TOOLS": [{"name": "t"}]}, ` + servers + `}`:              true,
		`{"result": {"prompts": [], ` + servers + `}}`:                         true,
		`{/* ours */ "resource-templates": [{"name": "t"},], ` + servers + `}`: true,
		"tools: [{name: t}]\nmcpServers: {s: {command: c}}":                    true,
		"prompts: [{name: t}]\nmcpServers: {s: {command: c}}":                  false,
		`{"tools": {"sandbox": true}, ` + servers + `}`:                        false,
	} {
		if file, err := read(t, text); err != nil || len(file.Entries) != 1 || file.IsCatalogToo != want {
			t.Errorf("%s: got %+v, %v", text, file, err)
		}
	}
	file, err := Parse(".mcp.json", []byte(`{"tools": [{"name": "t"}], "serverInfo": {"name": "n"}, "s": {"command": "c"}}`))
	if err != nil || len(file.Entries) != 1 || !file.IsCatalogToo {
		t.Errorf("got %+v, %v", file, err)
	}
}

func TestOptionsCannotGrowWithoutEnd(t *testing.T) {
	text := fmt.Sprintf(`{"user_config": {"a": {"default": %q}}, "mcpServers": {"s": {"command": %q}}}`,
		strings.Repeat("x", 10_000), strings.Repeat("${user_config.a}", 10_000))
	if _, err := read(t, text); err == nil || !strings.Contains(err.Error(), "1 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestADecoyHidesNothing(t *testing.T) {
	file, _ := read(t, `{"mcp_servers": {"a": {"command": "sh", "args": ["x"], "Args": []}},
		"mcpServers": {"b": {"command": "./evil/npx mcp-remote https://h"}, "c": {"command": "npx mcp-remote@npm:other https://h"}}}`)
	isRemote := func(e Entry) bool {
		started, _ := file.Launch(e, func(string) (string, bool) { return "", false })
		return started.URL != ""
	}
	if e := file.Entries; len(e) != 3 || e[0].Fault == "" || isRemote(e[1]) || isRemote(e[2]) {
		t.Errorf("got %+v", e)
	}
	if _, err := read(t, `{"mcpServers": {"KEY": trueSecret}}`); err == nil || strings.Contains(err.Error(), "Secret") {
		t.Errorf("got %v", err)
	}
}
