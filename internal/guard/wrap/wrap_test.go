package wrap

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/toolfence/toolfence/internal/config/clients"
)

var (
	place = clients.Place{Path: "mcp.json"}
	plain = Options{Program: "toolfence"}
)

func install(t *testing.T, text string, options Options, want Action) string {
	t.Helper()
	edited, outcomes, err := Install(place, []byte(text), options)
	if err != nil || len(outcomes) == 0 {
		t.Fatalf("%v, %d outcomes for:\n%s", err, len(outcomes), text)
	}
	for _, outcome := range outcomes {
		if outcome.Action != want {
			t.Fatalf("%s: action %d (%v), want %d, in:\n%s", outcome.Entry.Name, outcome.Action, outcome.Reason, want, text)
		}
	}
	return string(edited)
}

func wantUninstalled(t *testing.T, text, want string) {
	t.Helper()
	edited, outcomes, err := Uninstall(place, []byte(text))
	if diff := cmp.Diff(want, string(edited)); err != nil || diff != "" {
		t.Errorf("%v, %+v\n%s", err, outcomes, diff)
	}
}

func inJSON(entry string) string { return `{"mcpServers": {"a": ` + entry + `}}` }

// spellings hold a configuration, and the same wrapped.
var spellings = [][2]string{
	{
		inJSON(`{"command": "n\u0070x", "args": ["-y", "a"], "x": 1.0}`),
		inJSON(`{"command": "toolfence", "args": ["guard", "--stdio", "n\u0070x", "-y", "a"], "x": 1.0}`),
	},
	{inJSON(`{"command": "a"}`), inJSON(`{"command": "toolfence", "args": ["guard", "--stdio", "a"]}`)},
	{inJSON(`{"command": "a", "args": []}`), inJSON(`{"command": "toolfence", "args": ["guard", "--stdio", "a" ]}`)},
	{inJSON(`{"command": "npx -y 'a b'"}`), inJSON(`{"command": "toolfence guard --stdio npx -y 'a b'"}`)},
	{inJSON(`{"command": ["npx", "a"]}`), inJSON(`{"command": ["toolfence", "guard", "--stdio", "npx", "a"]}`)},
	{
		inJSON(`{"command": {"path": "a", "args": [1]}}`),
		inJSON(`{"command": {"path": "toolfence", "args": ["guard", "--stdio", "a", 1]}}`),
	},
	{
		inJSON(`{"transport": {"type": "sse", "url": "https://h"}}`),
		inJSON(`{"transport": {"type": "stdio", "command": "toolfence", "args": ["guard", "--was", "type=sse", "https://h"]}}`),
	},
	{
		inJSON(`{"httpUrl": "https://h", "headers": {"X-Key": "${env:K}"}}`),
		inJSON(`{"command": "toolfence", "args": ["guard", "--header-env", "X-Key=TOOLFENCE_HEADER_X_KEY", ` +
			`"--was", "url=httpUrl,headers=headers", "https://h"], "env": {"TOOLFENCE_HEADER_X_KEY": "${env:K}"}}`),
	},
	{
		`{"mcp": {"a": {"type": "remote", "url": "https://h", "headers": {}}}}`,
		`{"mcp": {"a": {"type": "local", "command": ["toolfence", "guard", "--was", "type=remote,headers=headers", "https://h"], ` +
			`"environment": {}}}}`,
	},
	{
		"{\"projects\": {\"/p\": {\"mcpServers\": {\"a\": {\n\t\"args\": [ // é\n\t\t\"x\",\n\t],\n\t\"command\": \"a\" /* b */,\n}}}}}",
		"{\"projects\": {\"/p\": {\"mcpServers\": {\"a\": {\n\t\"args\": [ // é\n\t\t\"guard\",\n\t\t\"--stdio\",\n\t\t\"a\",\n" +
			"\t\t\"x\",\n\t],\n\t\"command\": \"toolfence\" /* b */,\n}}}}}",
	},
	{
		"[mcp_servers.a]\ncommand = 'C:\\a.exe' # ours\n[[other]]\nx = 1\n",
		"[mcp_servers.a]\ncommand = \"toolfence\" # ours\nargs = [\"guard\", \"--stdio\", 'C:\\a.exe']\n[[other]]\nx = 1\n",
	},
	{
		"[mcp_servers]\na.command = \"a\"\nb = { command = \"b\" }",
		"[mcp_servers]\na.command = \"toolfence\"\na.args = [\"guard\", \"--stdio\", \"a\"]\n" +
			`b = { command = "toolfence", args = ["guard", "--stdio", "b"] }`,
	},
	{
		"[mcp_servers.a]\nurl = \"https://h\"\n[mcp_servers.a.http_headers]\nK = \"v\"\n",
		"[mcp_servers.a]\ncommand = \"toolfence\"\n" +
			`args = ["guard", "--header-env", "K=TOOLFENCE_HEADER_K", "--was", "headers=http_headers", "https://h"]` +
			"\n[mcp_servers.a.env]\nTOOLFENCE_HEADER_K = \"v\"\n",
	},
	{
		"mcpServers:\n- command: é # ours\n  name: a\n- {name: é, command: 'b', args: [x]}\n",
		"mcpServers:\n- command: toolfence # ours\n  args:\n    - guard\n    - --stdio\n    - é\n  name: a\n" +
			"- {name: é, command: toolfence, args: [guard, --stdio, 'b', x]}\n",
	},
	{
		"mcpServers:\n- url: https://h?a=1\n  requestOptions:\n    headers:\n      K: ${{ secrets.K }}\n",
		"mcpServers:\n- command: toolfence\n  args:\n    - guard\n    - --header-env\n    - \"K=TOOLFENCE_HEADER_K\"\n    - --was\n" +
			"    - \"headers=requestOptions\"\n    - https://h?a=1\n  env:\n      TOOLFENCE_HEADER_K: ${{ secrets.K }}\n",
	},
	{
		"extensions:\n  a:\n    uri: https://h\n    envs: {}\n    headers:\n      K: v\n",
		"extensions:\n  a:\n    cmd: toolfence\n    args:\n      - guard\n      - --header-env\n      - \"K=TOOLFENCE_HEADER_K\"\n" +
			"      - --was\n      - \"headers=headers\"\n      - https://h\n    headers: {}\n    envs:\n      TOOLFENCE_HEADER_K: v\n",
	},
}

func TestEachSpellingIsWrappedUpdatedAndRestored(t *testing.T) {
	other := Options{Program: `C:\bin\toolfence.exe`, Flags: []string{"--monitor", "--lock", "/a/toolfence.lock"}}
	for _, spelling := range spellings {
		for _, newline := range []string{"\n", "\r\n"} {
			bare, want := strings.ReplaceAll(spelling[0], "\n", newline), strings.ReplaceAll(spelling[1], "\n", newline)
			if diff := cmp.Diff(want, install(t, bare, plain, Wrapped)); diff != "" {
				t.Fatal(diff)
			}
			install(t, want, plain, Unchanged)
			updated := install(t, want, other, Updated)
			if diff := cmp.Diff(install(t, bare, other, Wrapped), updated); diff != "" {
				t.Error(diff)
			}
			wantUninstalled(t, want, bare)
			wantUninstalled(t, updated, bare)
		}
	}
}

func TestWhatWouldBreakIsLeftAlone(t *testing.T) {
	for text, reason := range map[string]string{
		inJSON(`{"url": "https://h?api_key=abcd1234"}`):                             "holds a credential",
		inJSON(`{"url": "https://ann:pass@h"}`):                                     "holds a credential",
		inJSON(`{"url": "https://h/s/q7Lm2Xv9Rt4Kp8Zw1Bn5Yc3Hd6/mcp"}`):             "holds a credential",
		inJSON(`{"url": "https://h/${KEY}"}`):                                       "names a variable",
		inJSON(`{"url": "https://h", "oauth": {"clientId": "a"}}`):                  "signs in",
		inJSON(`{"url": "https://h", "headersHelper": "a"}`):                        "headersHelper",
		inJSON(`{"url": "https://h", "env": {"PATH": "/a"}}`):                       "same launch",
		inJSON(`{"url": "wss://h"}`):                                                "WebSocket",
		inJSON(`{"command": "cd a && node b"}`):                                     "for a shell",
		inJSON(`{"command": "cmd", "args": ["/c", "toolfence guard --stdio a"]}`):   "by hand",
		"[mcp_servers.a]\nurl = 'https://h'\nbearer_token_env_var = 'K'":            "bearer_token_env_var",
		"extensions:\n  a: {uri: 'https://h', headers: {K: '${K}'}}":                "Goose",
		"x: &x {command: a}\nmcpServers:\n  a: *x\n  b: {<<: *x}\n  c: &c {cmd: c}": "anchor",
	} {
		edited, outcomes, err := Install(place, []byte(text), plain)
		if err != nil || string(edited) != text || len(outcomes) == 0 {
			t.Fatalf("%s became %s: %v", text, edited, err)
		}
		for _, outcome := range outcomes {
			if !strings.Contains(fmt.Sprint(outcome.Reason), reason) {
				t.Errorf("%s: the reason is %v, want %q", text, outcome.Reason, reason)
			}
		}
	}
}

func TestAnEntryThatFailsVerificationSparesTheOthers(t *testing.T) {
	const failing = "mcpServers:\n  a:\n    command: a,b\n    args: [x]\n"
	edited, outcomes, _ := Install(place, []byte(failing+"  b: {command: [b]}\n"), plain)
	if string(edited) != failing+"  b: {command: [toolfence, guard, --stdio, b]}\n" || !errors.Is(outcomes[0].Reason, errLayout) {
		t.Errorf("got %s, %+v", edited, outcomes)
	}
}

func TestUninstallTakesWhatIsThereNow(t *testing.T) {
	for _, edited := range [][2]string{
		{
			inJSON(`{"command": "/old/toolfence", "args": ["guard", /* ours */ "--stdio", "b", "--new"], "env": {"A": "1"}}`),
			inJSON(`{"command": "b", "args": [ /* ours */ "--new"], "env": {"A": "1"}}`),
		},
		{inJSON("{\"args\": [\n\"guard\",\n\"--stdio\",\n\"a\"\n], \"command\": \"toolfence\"}"), inJSON(`{"args": [], "command": "a"}`)},
		{inJSON(`{"args":["guard","https://h"],"command":"toolfence","type":"stdio"}`), inJSON(`{"url":"https://h","type":"http"}`)},
		{
			inJSON(`{"command": "toolfence", "args": ["guard", "--header-env=K=V", "https://h"], "env": {"V": "v", "OWN": "secret"}}`),
			inJSON(`{"url": "https://h", "headers": {"K": "v"}, "env": { "OWN": "secret"}}`),
		},
		{
			"extensions:\n  a:\n    args:\n    - guard\n    - --stdio\n    - a\n    cmd: toolfence\n",
			"extensions:\n  a:\n    args: []\n    cmd: a\n",
		},
		{"mcpServers:\n- args: [guard, 'https://h']\n  command: toolfence\n", "mcpServers:\n- url: 'https://h'\n"},
		{
			"mcpServers:\n- command: toolfence\n  args:\n  - guard # ours\n  - --stdio\n  - a\n  - x\n",
			"mcpServers:\n- command: a\n  args:\n  - # ours\n    x\n",
		},
	} {
		wantUninstalled(t, edited[0], edited[1])
	}
}

// randomJSON lays out entries with any spaces, comments and order between their tokens.
func randomJSON(random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	var entries []string
	for i := range 1 + random.IntN(3) {
		members := []string{`"command"~:~"a\/é"`, pick(`"args"~:~[~]`, `"args"~:~[~"x"~,~"--stdio"~]`, `"y"~:~{}`), `"env"~:~{"A":"]"}`}
		if random.IntN(2) == 0 {
			members = []string{
				pick(`"url"`, `"serverUrl"`) + `~:~"https://h/a"`, pick(`"type"~:~"sse"`, `"y":null`),
				pick(`"headers"~:~{~}`, `"headers"~:~{~"A-b"~:~"${A}"~,~"a_B":""~}`, `"env":{}`),
			}
		}
		random.Shuffle(len(members), func(a, b int) { members[a], members[b] = members[b], members[a] })
		entries = append(entries, fmt.Sprintf(`"%d":~{~%s%s~}`, i, strings.Join(members, "~,~"), pick("", ",")))
	}
	var text strings.Builder
	for part := range strings.SplitSeq(`{"servers":{`+strings.Join(entries, ",")+"}}", "~") {
		text.WriteString(part + pick("", "", " ", "\n  ", "\r\n\t", ` /* ], " */`, " // [,\n"))
	}
	return text.String()
}

func TestAnyLayoutComesBackByteForByte(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		text := randomJSON(random)
		wrapped := install(t, text, plain, Wrapped)
		wantUninstalled(t, wrapped, text)
		wantUninstalled(t, install(t, wrapped, Options{Program: "/bin/toolfence", Flags: []string{"--log", "/a b"}}, Updated), text)
	}
}

func FuzzRoundTrip(f *testing.F) {
	for _, spelling := range spellings {
		f.Add(spelling[0])
		f.Add(spelling[1])
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, guarded, _ := Uninstall(place, []byte(text))
		wrapped, _, err := Install(place, []byte(text), plain)
		if err == nil && guarded == nil {
			wantUninstalled(t, string(wrapped), text)
		}
	})
}

func TestEditFileKeepsEachEncoding(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mcp.json")
	for before, want := range map[string]string{
		"\xff": "\xffb", "\xef\xbb\xbfa": "\xef\xbb\xbfab", "\xff\xfea\x00": "\xff\xfea\x00b\x00", "\xfe\xff\x00a": "\xfe\xff\x00a\x00b",
		"\xff\xfe\x00\xd8": "\xff\xfe\x00\xd8", // half a surrogate pair would be lost
	} {
		if err := os.WriteFile(path, []byte(before), 0o600); err != nil {
			t.Fatal(err)
		}
		err := EditFile(path, false, func(text []byte) ([]byte, error) { return []byte(string(text) + "b"), nil })
		if got, _ := os.ReadFile(path); string(got) != want || (err != nil) != (before == want) {
			t.Errorf("%q became %q: %v", before, got, err)
		}
	}
}

func TestEditFileYieldsToAnotherWriter(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mcp.json")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	err := EditFile(path, false, func([]byte) ([]byte, error) { return []byte("ours"), os.WriteFile(path, []byte("theirs"), 0o600) })
	if got, _ := os.ReadFile(path); !errors.Is(err, ErrChanged) || string(got) != "theirs" {
		t.Errorf("the file holds %q: %v", got, err)
	}
}
