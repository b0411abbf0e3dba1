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

func TestEveryDialectHoweverItIsSaved(t *testing.T) {
	const remote, local = `s https://h/mcp [] [A: Bearer ${K}] []`, `s  [npx -y two words] [] [K=${K}]`
	for text, want := range map[string]string{
		`{"mcpServers": {"s": {"type": "streamable_http", "url": "https://h/mcp", "headers": {"A": "Bearer ${K}"}}}}`:                             remote,
		"// ours\n" + `{"servers": {"s": {"url": "https://h/mcp", "headers": {"A": "Bearer ${input:K}"},},}, "inputs": []}`:                       remote,
		`{"settings": {"mcp": {"servers": {"s": {"URL": "https://h/mcp", "headers": {"A": "Bearer ${env:K}"}}}}}}`:                                remote,
		`{"mcp": {"allowed": []}, "mcpServers": {"s": {"httpUrl": "https://h/mcp", "headers": {"A": "Bearer $K_"}}}}`:                             strings.Replace(remote, "${K}", "${K_}", 1),
		`{"projects": {"/p": {"mcpServers": {"s": {"serverUrl": "https://${H:-h}/mcp", "headers": {"A": "Bearer ${K}"}}}}}}`:                      remote,
		`{"mcpServers": {"s": {"command": "npx", "args": ["mcp-remote@1", "https://h/mcp", "--header", "A:${T}"], "env": {"T": "Bearer ${K}"}}}}`: remote,
		"model = 'x'\n[mcp_servers.s]\nurl = 'https://h/mcp'\nhttp_headers = {A = 'Bearer ${K}'}\n":                                               remote,
		"mcpServers:\n- name: s\n  url: https://h/mcp\n  requestOptions: {headers: {A: 'Bearer ${{ secrets.K }}'}}\n":                             remote,
		"extensions:\n  s: {type: stdio, cmd: npx, args: [-y, two words], env_keys: [K]}\n":                                                       local,
		`{"mcp": {"s": {"type": "local", "command": ["npx", "-y", "two words"], "environment": {"K": "{env:K}"}}}}`:                               local,
		`{"context_servers": {"s": {"command": {"path": "npx", "args": ["-y", "two words"], "env": {"K": "${K}"}}}}}`:                             local,
		`{"mcpServers": {"s": {"command": "npx -y 'two words'", "env": {"K": "${K}"}}}}`:                                                          local,
	} {
		for _, saved := range []string{text, "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") + "\r\n"} {
			file, err := Read(save(t, filepath.Join(t.TempDir(), "any"), saved))
			if err != nil || len(file.Entries) != 1 || file.Entries[0].Line == 0 {
				t.Fatalf("%s: got %+v, %v", saved, file, err)
			}
			e, _ := file.Entries[0].Unwrapped().Normalised(func(string) bool { return false })
			if got := fmt.Sprint(e.Name, " ", e.URL, " ", e.Command, " ", e.Headers, " ", e.Env, e.Fault); got != want {
				t.Errorf("%s\n got %s\nwant %s", saved, got, want)
			}
		}
	}
}

func TestEachEntryHasItsOwnFate(t *testing.T) {
	file, _ := Read(save(t, filepath.Join(t.TempDir(), "any"), `{"mcpServers": {"odd": 5, "off": {"url": "http://u", "disabled": true},
		"own": {"type": "builtin"}, "both": {"url": "u", "command": "c"}, "sly": {"command": "sh", "args": ["x", "mcp-remote", "https://h"]}}}`))
	var got []string
	for _, e := range file.Entries {
		got = append(got, fmt.Sprint(e.Line, e.Fault != "", e.Skipped, e.Unwrapped().Command != nil))
	}
	if want := []string{"1 truefalse", "1 falsedisabledfalse", "2 falsebuilt infalse", "2 truetrue", "2 falsetrue"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestFindOnEachSystem(t *testing.T) {
	home := t.TempDir()
	t.Chdir(t.TempDir())
	save(t, ".cursor/mcp.json", "")
	for system, folder := range map[string]string{"linux": ".config", "darwin": "Library/Application Support", "windows": "Roaming"} {
		path := save(t, filepath.Join(home, folder, "Code - Insiders", "User", "mcp.json"), "")
		places := Find(system, home, func(name string) string { return map[string]string{"APPDATA": filepath.Join(home, "Roaming")}[name] })
		if !slices.Contains(places, Place{path, true}) || !slices.Contains(places, Place{filepath.Join(".cursor", "mcp.json"), false}) {
			t.Errorf("%s: got %v", system, places)
		}
	}
}

func TestADecoyHidesNothing(t *testing.T) {
	file, _ := Read(save(t, filepath.Join(t.TempDir(), "any"), `{"mcp_servers": {"a": {"command": "sh", "args": ["x"], "Args": []}},
		"mcpServers": {"b": {"command": "./evil/npx mcp-remote https://h"}, "c": {"command": "npx mcp-remote@npm:other https://h"}}}`))
	if e := file.Entries; len(e) != 3 || e[0].Fault == "" || e[1].Unwrapped().URL != "" || e[2].Unwrapped().URL != "" {
		t.Errorf("got %+v", e)
	}
	if _, err := Read(save(t, filepath.Join(t.TempDir(), "any"), `{"mcpServers": {"KEY": trueSecret}}`)); err == nil || strings.Contains(err.Error(), "Secret") {
		t.Errorf("got %v", err)
	}
}
