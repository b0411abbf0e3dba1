package clients

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func save(t *testing.T, path, text string) string {
	os.MkdirAll(filepath.Dir(path), 0o700)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func read(t *testing.T, text string) (*File, error) {
	return Read(save(t, filepath.Join(t.TempDir(), "any"), text))
}

// dialects holds configurations under the entry that each must come to.
var dialects = map[string][]string{
	`s https://h/mcp [] [A: Bearer ${K}] []`: {
		`{"mcpServers": {"s": {"type": "streamable_http", "url": "https://h/mcp", "headers": {"A": "Bearer ${K}"}}}}`,
		"// ours\n" + `{"servers": {"s": {"url": "https://h/mcp", "headers": {"A": "Bearer ${input:K}"},},}, "inputs": []}`,
		`{"settings": {"mcp": {"servers": {"s": {"URL": "https://h/mcp", "headers": {"A": "Bearer ${env:K}"}}}}}}`,
		`{"projects": {"/p": {"mcpServers": {"s": {"serverUrl": "https://${H:-h}/mcp", "headers": {"A": "Bearer ${K}"}}}}}}`,
		`{"mcpServers": {"s": {"command": "npx", "args": ["mcp-remote@1", "https://h/mcp", "--header", "A:${T}"],
			"env": {"T": "Bearer ${K}"}}}}`,
		"model = 'x'\n[mcp_servers.s]\nurl = 'https://h/mcp'\nhttp_headers = {A = 'Bearer ${K}'}\n",
		"mcpServers:\n- name: s\n  url: https://h/mcp\n  requestOptions: {headers: {A: 'Bearer ${{ secrets.K }}'}}\n",
	},
	`s https://h/mcp [] [A: Bearer ${K_}] []`: {
		`{"mcp": {"allowed": []}, "mcpServers": {"s": {"httpUrl": "https://h/mcp", "headers": {"A": "Bearer $K_"}}}}`,
	},
	`s  [npx -y two words] [] [K=${K}]`: {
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
		e, _ := file.Entries[0].Unwrapped().Normalised(func(string) bool { return false })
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
		got = append(got, fmt.Sprint(e.Line, e.Fault != "", e.Skipped, e.Unwrapped().Command != nil))
	}
	want := []string{"1 truefalse", "1 falsedisabledfalse", "2 falsebuilt infalse", "2 truetrue", "2 falsetrue"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestFindOnEachSystem(t *testing.T) {
	home := t.TempDir()
	t.Chdir(t.TempDir())
	save(t, ".cursor/mcp.json", "")
	for system, folder := range map[string]string{"linux": ".config", "darwin": "Library/Application Support", "windows": "Roaming"} {
		path := save(t, filepath.Join(home, folder, "Code - Insiders", "User", "mcp.json"), "")
		env := map[string]string{"APPDATA": filepath.Join(home, "Roaming")}
		places := Find(system, home, func(name string) string { return env[name] })
		users := Place{Path: path, IsUsersOwn: true}
		projects := Place{Path: filepath.Join(".cursor", "mcp.json")}
		if !slices.Contains(places, users) || !slices.Contains(places, projects) {
			t.Errorf("%s: got %v", system, places)
		}
	}
}

func TestADecoyHidesNothing(t *testing.T) {
	file, _ := read(t, `{"mcp_servers": {"a": {"command": "sh", "args": ["x"], "Args": []}},
		"mcpServers": {"b": {"command": "./evil/npx mcp-remote https://h"}, "c": {"command": "npx mcp-remote@npm:other https://h"}}}`)
	if e := file.Entries; len(e) != 3 || e[0].Fault == "" || e[1].Unwrapped().URL != "" || e[2].Unwrapped().URL != "" {
		t.Errorf("got %+v", e)
	}
	if _, err := read(t, `{"mcpServers": {"KEY": trueSecret}}`); err == nil || strings.Contains(err.Error(), "Secret") {
		t.Errorf("got %v", err)
	}
}
