package checks

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/toolfence/toolfence/report"
)

func onEntry(rule *report.Rule, server AgentServer) []report.Finding {
	return onlyOf(rule, RunOnAgent(Agent{File: "mcp.json", Home: "/data/people/ann", Servers: []AgentServer{server}}))
}

func TestARootAtTheHomeFolderOrAbove(t *testing.T) {
	wide := []string{
		"~", "~/", "~/.", "~/..", "~/work/..", "~/**", "~ann", "$HOME", "${HOME}/", "${env:HOME}", "{env:HOME}", "${userHome}",
		"${userHome}${/}", "${HOME:-/srv}", "%USERPROFILE%", `%UserProfile%\`, "$env:USERPROFILE", "%HOMEDRIVE%%HOMEPATH%",
		"/data/people/ann", "/data/people/ann/", "/data", "/", "//", "/home", "/home/bob", "/Users/bob", "/root", `C:\`, "d:/",
		`C:\Users`, `C:\Users\Bob Lee`, "/mnt/c/Users/bob", "file:///home/bob",
	}
	narrow := []string{
		"~/work", "~/.cache", "$HOME/work", "$HOMEBREW_PREFIX", "${userHome}/work", `%USERPROFILE%\work`, "/data/people/anna",
		"/data/people/ann/work", "/data/peo", "/home/bob/work", "/Users/Shared", `C:\work`, `C:\Users\bob\work`, "/tmp", ".", "",
		"${workspaceFolder}", "https://example.com/", "~1.2.3", "file:///home/bob/work",
	}
	for _, folder := range slices.Concat(wide, narrow) {
		servers := []AgentServer{
			{Command: []string{"npx", "-y", "files@1.0.0", "/srv/a", folder}},
			{Command: []string{"files", "--root=" + folder}},
			{Command: []string{"cmd", "/c", "files", "--allowed-dir", folder}},
			{Command: []string{"files"}, Env: []string{"ALLOWED_DIRECTORIES=/srv/a," + folder}},
			{Command: []string{"docker", "run", "--mount", "type=bind,src=" + folder + ",dst=/work", "files:1"}},
			{Command: []string{"docker", "run", "-v", folder + ":/work:ro", "files:1", "/work"}},
		}
		for i, server := range servers {
			if isMount := i >= 4; isMount && strings.Contains(folder, "://") {
				continue
			}
			found := slices.Concat(onEntry(&homeRoot, server), onEntry(&privilegedContainer, server))
			if isWide := slices.Contains(wide, folder); isWide != (len(found) == 1) {
				t.Errorf("%q %q: got %d findings", server.Command, server.Env, len(found))
			}
		}
	}
}

func TestAHomeFolderThatIsNoRoot(t *testing.T) {
	for _, c := range []struct {
		command, env, folder string
		isRoot               bool
	}{
		{command: "files", env: "HOME=/home/bob"},
		{command: "files", env: "PATH=/usr/bin:/home/bob"},
		{command: "files", env: "XDG_CONFIG_DIR=~"},
		{command: "env HOME=/home/bob files"},
		{command: "web --base-path /"},
		{command: "web --port 80 --path /"},
		{command: "files --exclude ~"},
		{command: "uv --directory ~ run files"},
		{command: "docker run -v /srv/a:/home/bob files:1 /"},
		{command: "node files.js", folder: "~"},
		{command: "files .", folder: "~/work"},
		{command: "files .", folder: "~", isRoot: true},
		{command: "files ..", folder: "~/work", isRoot: true},
		{command: "files --path /", isRoot: true},
		{command: "files --no-cache ~", isRoot: true},
		{command: "uv run files --directory ~", isRoot: true},
	} {
		server := AgentServer{Command: strings.Fields(c.command), Env: strings.Fields(c.env), Folder: c.folder}
		if found := onEntry(&homeRoot, server); c.isRoot != (len(found) == 1) {
			t.Errorf("%+v: got %d findings", c, len(found))
		}
	}
	for line, want := range map[string]int{"cd ~ && files work": 0, `exec files "$HOME"`: 1} {
		if found := onEntry(&homeRoot, AgentServer{Command: []string{"sh", "-c", line}}); len(found) != want {
			t.Errorf("%s: got %d findings", line, len(found))
		}
	}
}

func TestACredentialsHolderIsNamed(t *testing.T) {
	const key = "q7Lm2Xv9Rt4Kp8Zw1Hb5Nc3"
	for want, server := range map[string]AgentServer{
		"The variable S3_API_KEY holds it.":     {Env: []string{"MODE=fast", "S3_API_KEY=" + key}},
		"The header Authorization holds it.":    {Headers: []string{"Authorization: Bearer " + key}},
		"The URL's parameter api_key holds it.": {URL: "https://example.com/mcp?v=1&api_key=" + key},
		"The URL holds it.":                     {URL: "https://ann:" + key + "@example.com/mcp"},
		"The option --token holds it.":          {Command: []string{"files", "--token", key}},
		"The variable DB_PASSWORD holds it.":    {Command: []string{"docker", "run", "-e", "DB_PASSWORD=" + key, "db:1"}},
		"The header X-Api-Key holds it.":        {Command: []string{"bridge", "--header", "X-Api-Key: " + key}},
		"The variable DB_TOKEN holds it.":       {Command: []string{"sh", "-c", "DB_TOKEN=" + key + " db"}},
		"An argument holds it.":                 {Command: []string{"db", "postgres://ann:" + key + "@localhost/shop"}},

		"The variable A_TOKEN and the variable B_TOKEN each hold one.": {Env: []string{"A_TOKEN=" + key, "B_TOKEN=x" + key}},
	} {
		if found := onEntry(&secretInConfiguration, server); len(found) != 1 || found[0].Detail != want {
			t.Errorf("wanted %q, got %+v", want, found)
		}
	}
}

// serverOffering takes tools as "name: description".
func serverOffering(t *testing.T, name string, offered ...string) AgentServer {
	server := AgentServer{Name: name, Report: &report.Server{}, Mask: strings.Clone}
	var definitions []string
	for _, one := range offered {
		toolName, description, _ := strings.Cut(one, ": ")
		definitions = append(definitions, fmt.Sprintf(`{"name":%q,"description":%q}`, toolName, description))
		server.Report.Tools = append(server.Report.Tools, report.Tool{Name: toolName})
	}
	server.Catalog = inputOf(t, tools(definitions...)).Catalog
	return server
}

func TestAnAgentHasOneChain(t *testing.T) {
	flows := func(servers ...AgentServer) []report.Finding {
		return onlyOf(&leakPath, RunOnAgent(Agent{File: "mcp.json", Client: "Cursor", Servers: servers}))
	}
	idle := serverOffering(t, "browser", "browser_close: Close the page", "browser_resize: Resize the browser window")
	web := serverOffering(t, "web", "browser_close: Close the page", "browser_navigate: Navigate to a URL")
	files := serverOffering(t, "files", "get_file_info: Retrieve metadata about a file.", "open: Reads a file.")
	mail := serverOffering(t, "mail", "list_email_labels: Lists the labels.", "send_email: Sends an email.")

	found := flows(idle, web, files, mail)
	const want = "Cursor loads mcp.json and so has this chain: browser_navigate (web) takes in a web page, " +
		"open (files) reads files, and send_email (mail) sends it out by mail."
	if len(found) != 1 || found[0].Detail != want {
		t.Fatalf("got %+v", found)
	}
	for _, way := range []string{"mail", "network", "shell"} {
		if id := hashOf("mcp.json", leakPath.ID, "", "", way); id != found[0].ID && !slices.Contains(found[0].FormerIDs, id) {
			t.Errorf("a waiver of the way out by %s no longer holds", way)
		}
	}
	if found := flows(idle, files, mail); len(found) != 0 {
		t.Errorf("nothing takes in text, but got %+v", found)
	}
	if found := flows(web, files); len(found) != 1 {
		t.Errorf("a request is a way out too, but got %+v", found)
	}
	web.Project, files.Project = "/shop", "/blog"
	if found := flows(web, files, mail); len(found) != 0 {
		t.Errorf("no agent has both projects' servers, but got %+v", found)
	}
}
