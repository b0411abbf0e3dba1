package allowlist

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"
	"github.com/pelletier/go-toml/v2"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/detect/glyph"
	"github.com/toolfence/toolfence/internal/guard/wrap"
	"github.com/toolfence/toolfence/internal/launch"
)

var (
	laptop  = launch.Places{Home: "/home/ann", Workspace: "/work/shop"}
	guarded = &Guard{Programs: []string{"toolfence"}}
)

// approve returns the approval of a URL or a command line whose server has the tools read and drop.
func approve(name, line string, env ...string) *baseline.Approval {
	spec := launch.Spec{Command: launch.Words(line), Env: env, Places: laptop}
	if strings.HasPrefix(line, "http") {
		spec = launch.Spec{URL: line}
	}
	spelling := launch.Spell(spec)
	spelling.Name = name
	return approvalOf(launch.Of(spec), spelling)
}

func approvalOf(server launch.Server, spelling baseline.Spelling) *baseline.Approval {
	server.Spellings = []baseline.Spelling{spelling}
	return &baseline.Approval{Target: server.Identity, Launch: &server.Launch, Name: spelling.Name, Baseline: withTools("read", "drop")}
}

func withTools(names ...string) *baseline.Baseline {
	c := &catalog.Catalog{}
	for _, name := range names {
		text, _ := json.Marshal(map[string]any{"tools": []any{map[string]string{"name": name}}})
		listed, _ := catalog.Parse(text)
		_ = c.Add(listed)
	}
	return baseline.ForLock(c, strings.Clone)
}

func with(a *baseline.Approval, edit func(*baseline.Approval)) *baseline.Approval {
	edit(a)
	return a
}

type settings struct {
	AllowedMcpServers []struct {
		ServerURL     string
		ServerCommand []string
	}
	Permissions struct{ Deny []string }
	MCP         struct{ Allowed, Excluded []string }
	McpServers  map[string]geminiServer
	Codex       map[string]struct {
		Identity struct {
			URL     string
			Command struct {
				Executable string
				Args       []struct{ Match, Value string }
			}
		}
	} `toml:"mcp_servers"`
}

// admitted returns each URL and command line, after its name where the client has one.
func (s settings) admitted() (lines []string) {
	for _, m := range s.AllowedMcpServers {
		lines = append(lines, m.ServerURL+launch.Line(m.ServerCommand))
	}
	for _, name := range s.MCP.Allowed {
		if slices.Contains(s.MCP.Excluded, name) {
			continue
		}
		g := s.McpServers[name]
		lines = append(lines, name+": "+g.HTTPURL+strings.TrimSpace(g.Command+" "+strings.Join(g.Args, " ")))
	}
	for name, server := range s.Codex {
		line := name + ": " + server.Identity.URL + server.Identity.Command.Executable
		for _, argument := range server.Identity.Command.Args {
			line += strings.TrimPrefix(argument.Match, "exact") + " " + argument.Value
		}
		lines = append(lines, line)
	}
	slices.Sort(lines)
	return lines
}

func unmarshalJSON(text []byte, to any) error {
	return json.Unmarshal(text, to, json.MatchCaseInsensitiveNames(true))
}

func export(t *testing.T, client Client, guard *Guard, approvals ...*baseline.Approval) (parsed settings, list List) {
	t.Helper()
	list, err := Export(approvals, Options{Client: client, Guard: guard, Places: laptop, Now: time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)})
	if err != nil {
		t.Fatal(err)
	}
	parse := unmarshalJSON
	if client == Codex {
		parse = toml.Unmarshal
	}
	if err := parse(list.Text, &parsed); err != nil {
		t.Fatalf("%v in\n%s", err, list.Text)
	}
	return parsed, list
}

func TestACommandIsExportedAsItWasTyped(t *testing.T) {
	for _, line := range []string{
		"npx --yes -q notes@v1.0.0 'two words' ''",
		"cmd /c npx -y notes@latest",
		"cmd /c 'npx -y notes'",
		"/usr/local/bin/uvx --from Notes_MCP==1.0 notes",
		"docker run -i --rm -e NOTES_KEY -e LEVEL=debug -e TOKEN=${TOKEN} -v /home/ann/notes:/data mcp/notes@sha256:abc",
		"env NODE_OPTIONS=--no-warnings node ./server.js ~/notes ${HOME}/more /work/shop/data",
		"npx notes@1.0.0 --token ${TOKEN} --api-key=${KEY}",
		"npx -y github:acme/notes",
		"sh -c 'cd $HOME && notes'",
		"npx -y mcp-remote@0.1.0 https://mcp.acme.test --header Authorization:${AUTH}",
		"npx mcp-remote https://mcp.acme.test/mcp --header 'Authorization: Bearer ${TOKEN}'",
		"https://MCP.acme.test:443/mcp/?b=2&a=1",
		"https://mcp.acme.test/mcp?auth=none",
	} {
		got, list := export(t, Claude, nil, approve("notes", line))
		if !slices.Equal(got.admitted(), []string{line}) {
			t.Errorf("%s became %q: %q", line, got.admitted(), list.Notes)
		}
	}
}

func TestNoCredentialIsRecordedOrExported(t *testing.T) {
	for _, line := range []string{
		"npx notes@1.0.0 --token q7Lm2Xv9Rt4Kp8Zw1",
		"env NOTES_KEY=q7Lm2 npx notes@1.0.0",
		"docker run -e DSN=ann/q7Lm2 notes:1",
		"docker run -eDSN=ann/q7Lm2 notes:1",
		"npx mcp-remote https://mcp.acme.test/mcp --header X-Team:q7Lm2",
		"cmd /c 'npx mcp-remote https://mcp.acme.test/mcp --header X-Team:q7Lm2'",
		`npx mcp-remote https://mcp.acme.test/mcp --static-oauth-client-info {"s":"q7Lm2"}`,
		"npx mcp-remote https://q7Lm2@mcp.acme.test/mcp",
		"https://ann:q7Lm2@mcp.acme.test/mcp",
		"https://mcp.acme.test/mcp?api_key=q7Lm2",
		"https://mcp.acme.test/mcp#q7Lm2",
		"https://mcp.acme.test/q7Lm2Xv9Rt4Kp8Zw1Hb5Nc3Jd6Fg/mcp",
	} {
		a := approve("notes", line)
		if s := a.Launch.Spellings[0]; strings.Contains(s.URL+launch.Line(s.Command), "q7Lm2") {
			t.Errorf("%s is recorded as %v", line, s)
		}
		for _, client := range []Client{Claude, Copilot, Codex, Gemini} {
			got, list := export(t, client, guarded, a)
			if got.admitted() != nil || !strings.Contains(list.Notes[0], "credential") || strings.Contains(list.Notes[0], "q7Lm2") {
				t.Errorf("%s, %s: %q, %q", client, line, got.admitted(), list.Notes)
			}
		}
	}
}

func TestWhatCannotBeExpressedIsNarrowedOrLeftOut(t *testing.T) {
	const line = "npx notes@1.0.0"
	notes := func(edit func(*baseline.Approval)) *baseline.Approval { return with(approve("notes", line), edit) }
	denying := notes(func(a *baseline.Approval) { a.Tools = &baseline.ToolRules{Deny: []string{"DR*"}} })
	steered := approve("notes", line, "NPM_CONFIG_REGISTRY=https://npm.acme.test")
	retyped := func(s baseline.Spelling) *baseline.Approval {
		return notes(func(a *baseline.Approval) { a.Launch.Spellings = []baseline.Spelling{s} })
	}
	first := func(target string) *baseline.Approval {
		return &baseline.Approval{Target: target, Baseline: withTools()}
	}
	for _, c := range []struct {
		client     Client
		guard      *Guard
		approval   *baseline.Approval
		want, note string
	}{
		{Claude, guarded, notes(func(a *baseline.Approval) { a.Expires = "2026-12-31" }), "", "expired on 2026-12-31"},
		{Claude, nil, notes(func(a *baseline.Approval) { a.Expires = "2027-01-01" }), line, "export again after 2027-01-01"},
		{Codex, nil, notes(func(a *baseline.Approval) { a.Launch.AnyArguments = true }), "notes: " + line, "narrowed"},
		{Claude, nil, notes(func(a *baseline.Approval) { a.Launch.Folder = "/srv" }), "", "folder /srv"},
		{Claude, nil, notes(func(a *baseline.Approval) { a.Launch.Spellings = nil }), "", "approve it again"},
		{Claude, nil, retyped(baseline.Spelling{Command: []string{"npx", "other@1.0.0"}}), "", "not the approved launch"},
		{Claude, nil, retyped(baseline.Spelling{Command: launch.Words("env PATH=. " + line)}), "", "not the approved launch"},
		{Claude, guarded, retyped(baseline.Spelling{Command: launch.Words(line), GuardFlags: []string{"--monitor"}}), "", "flags"},
		{Claude, guarded, retyped(baseline.Spelling{Command: launch.Words(line), GuardFlags: []string{"--stdio", "sh"}}), "", "flags"},
		{Copilot, nil, denying, "", "cannot deny drop"},
		{Codex, nil, denying, "", "cannot deny drop"},
		{Codex, guarded, denying, "notes: toolfence guard --stdio " + line, "guard enforces"},
		{Codex, &Guard{Programs: guarded.Programs, Monitors: true}, denying, "", "--monitor"},
		{Claude, nil, with(approve("", line), func(a *baseline.Approval) { a.Tools = denying.Tools }), "", "entry's name"},
		{Claude, nil, steered, "", "NPM_CONFIG_REGISTRY"},
		{Claude, guarded, steered, "toolfence guard --stdio " + line, "guard enforces"},
		{Claude, nil, approve("notes", "npx notes"), "npx notes", "not pinned"},
		{Copilot, nil, approve("notes", "notes ${DIR}"), "notes ${DIR}", "does not expand"},
		{Claude, nil, approve("notes", "node /work/shop/a.js"), "node /work/shop/a.js", "matches only there"},
		{Claude, nil, approve("a", "https://mcp.acme.test"), "", "no path"},
		{Copilot, nil, approve("a", "https://mcp.acme.test/?x=1"), "", "no path"},
		{Claude, nil, approve("a", "https://mcp.acme.test/*"), "", "wildcard"},
		{Claude, nil, approve("a", "https://${HOST}/mcp"), "", "variable"},
		{Codex, nil, approve("", "https://mcp.acme.test"), "mcp-acme-test: https://mcp.acme.test", "must be called mcp-acme-test"},
		{Gemini, nil, approve("$ANY", line), "notes: " + line, "must be called notes"},
		{Claude, nil, first("npx -y notes@1.0.0"), "npx -y notes@1.0.0", "version 1"},
		{Claude, nil, first("https://mcp.acme.test/mcp"), "https://mcp.acme.test/mcp", "version 1"},
		{Claude, nil, first("npx notes --token q7Lm2Xv9Rt4Kp8Zw1"), "", "credential"},
		{Claude, nil, first("my tools.json"), "", "no launch"},
		{Claude, nil, with(first("skills/pdf"), func(a *baseline.Approval) { a.Files = &baseline.Files{} }), "", "no launch"},
	} {
		got, list := export(t, c.client, c.guard, c.approval)
		if strings.Join(got.admitted(), "\n") != c.want || !strings.Contains(strings.Join(list.Notes, "\n"), c.note) {
			t.Errorf("%s admits %q with %q; want %q with %q", c.client, got.admitted(), list.Notes, c.want, c.note)
		}
	}
}

func TestToolRulesOfOneLaunchApplyTogether(t *testing.T) {
	earlier := with(approve("my.notes", "npx notes"), func(a *baseline.Approval) { a.Baseline = withTools("read", "old*", "read(x)") })
	later := with(approve("my.notes", "npx notes"), func(a *baseline.Approval) { a.Tools = &baseline.ToolRules{Only: []string{"read*"}} })
	claude, _ := export(t, Claude, nil, earlier, later)
	if diff := cmp.Diff([]string{"mcp__my_notes__drop", "mcp__my_notes__old_"}, claude.Permissions.Deny); diff != "" {
		t.Error(diff)
	}
	gemini, _ := export(t, Gemini, nil, earlier, later)
	if diff := cmp.Diff([]string{"read"}, gemini.McpServers["my.notes"].IncludeTools); diff != "" {
		t.Error(diff)
	}
}

func TestGeminiDefinesVariablesAndFolder(t *testing.T) {
	a := approve("notes", "docker run -e PATH=/app -e KEY notes:1", "KEY=q7Lm2", "DOCKER_CONFIG=/home/ann/.docker")
	a.Launch.Folder = "${workspaceFolder}/sub"
	got, _ := export(t, Gemini, nil, a)
	want := map[string]string{"KEY": "${KEY}", "DOCKER_CONFIG": "${HOME}/.docker"}
	if g := got.McpServers["notes"]; !cmp.Equal(g.Env, want) || g.Folder != "/work/shop/sub" {
		t.Errorf("got %+v", g)
	}
}

func TestGeminiTakesEachServersHeadersFromItsOwnVariables(t *testing.T) {
	withHeader := func(a *baseline.Approval) {
		a.Launch.Spellings[0].GuardFlags = []string{"--header-env", "Authorization=AUTH"}
	}
	a, b := with(approve("a", "https://a.test/mcp"), withHeader), with(approve("b", "https://b.test/mcp"), withHeader)
	bare, list := export(t, Gemini, nil, a, b)
	behind, _ := export(t, Gemini, guarded, a, b)
	reference := bare.McpServers["a"].Headers["Authorization"]
	if reference == bare.McpServers["b"].Headers["Authorization"] || reference != behind.McpServers["a"].Env["AUTH"] {
		t.Errorf("got %+v and %+v", bare.McpServers, behind.McpServers)
	}
	if !strings.Contains(list.Notes[0], strings.Trim(reference, "${}")) {
		t.Errorf("%q does not name %s", list.Notes, reference)
	}
}

func TestANameHoldsOneLaunch(t *testing.T) {
	approvals := []*baseline.Approval{
		approve("notes", "npx notes@1.9.0"), approve("notes", "npx notes@1.10.0"), approve("notes", "uvx pad@1.0"),
		approve("notes-2", "npx two@1.0.0"), approve("", "bunx notes@3.0.0 data"),
	}
	want := []string{"notes-2: npx two@1.0.0", "notes-3: uvx pad@1.0", "notes-4: bunx notes@3.0.0 data", "notes: npx notes@1.10.0"}
	for _, client := range []Client{Codex, Gemini} {
		got, list := export(t, client, nil, approvals...)
		if diff := cmp.Diff(want, got.admitted()); diff != "" || !strings.Contains(list.Notes[0], "not npx notes@1.9.0") {
			t.Error(client, diff, list.Notes)
		}
		slices.Reverse(approvals)
		if _, again := export(t, client, nil, approvals...); !cmp.Equal(list, again) {
			t.Errorf("%s depends on the order of the lock: %s", client, cmp.Diff(list, again))
		}
	}
}

func TestHostileNamesStayText(t *testing.T) {
	const name = "a\".identity]\nurl = 'x' # \\ \x1b[2J\x7f\u202e\U000E0041"
	for _, client := range []Client{Codex, Gemini} {
		got, list := export(t, client, nil, approve(name, "notes "+launch.Line([]string{name}), "KEY=x"))
		if !slices.Equal(got.admitted(), []string{name + ": notes " + name}) {
			t.Errorf("%s: %q", client, got.admitted())
		}
		shown := strings.ReplaceAll(string(list.Text), "\n", "") + strings.Join(list.Notes, "")
		if strings.ContainsFunc(shown, glyph.IsUnseen) {
			t.Errorf("%s: %q", client, shown)
		}
	}
}

func TestAnEmptyListIsStillThere(t *testing.T) {
	for client, want := range map[Client]string{
		Claude: `"allowedMcpServers": []`, Copilot: `"allowedMcpServers": []`, Codex: "[mcp_servers]\n",
	} {
		if _, list := export(t, client, nil); !strings.Contains(string(list.Text), want) {
			t.Errorf("%s: %s", client, list.Text)
		}
	}
	if got, list := export(t, Gemini, nil); len(got.MCP.Allowed) == 0 || got.admitted() != nil {
		t.Errorf("Gemini CLI would admit a server: %s", list.Text)
	}
}

func TestGuardedCommandsAreThoseThatInstallWrites(t *testing.T) {
	const remote = `"url": "https://mcp.acme.test", "headers": {"Authorization": "Bearer q7Lm2", "X-Team": "a"}`
	options := wrap.Options{Program: "/usr/bin/toolfence", Flags: []string{"--lock", "/etc/a.lock", "--sandbox"}}
	for _, entry := range []string{
		`"command": "npx", "args": ["-y", "notes@1.0.0", "--stdio"]`,
		`"command": "toolfence", "args": ["guard", "--monitor", "--timeout", "9s", "--stdio", "notes"]`,
		`"type": "sse", ` + remote, `"httpUrl": "https://mcp.acme.test/mcp"`, remote,
	} {
		text := []byte(`{"mcpServers": {"notes": {` + entry + `}}}`)
		wrapped, _, err := wrap.Install(clients.Place{Path: "mcp.json"}, text, options)
		if err != nil {
			t.Fatal(err)
		}
		var installed settings
		if err := unmarshalJSON(wrapped, &installed); err != nil {
			t.Fatal(err)
		}
		want := launch.Line(append([]string{installed.McpServers["notes"].Command}, installed.McpServers["notes"].Args...))
		for _, approved := range [][]byte{text, wrapped} {
			source, _ := clients.ParseSource(clients.Place{Path: "mcp.json"}, approved)
			e := source.Entries[0]
			spelling := launch.Spell(source.Spec(e, clients.NoVariables))
			spelling.GuardFlags = wrap.OwnFlags(source.File, e)
			guard := &Guard{Programs: []string{options.Program}, Flags: options.Flags}
			got, list := export(t, Claude, guard, approvalOf(source.Server(e), spelling))
			if !slices.Contains(got.admitted(), want) {
				t.Errorf("%s is not among %q: %q", want, got.admitted(), list.Notes)
			}
		}
	}
}
