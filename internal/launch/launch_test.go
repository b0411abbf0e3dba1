package launch

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolfence/toolfence/baseline"
)

var laptop = Places{Home: "/home/ann", Workspace: "/home/ann/shop", Self: "/home/ann/Downloads/tf"}

// typed takes a tilde within a word for a space.
func typed(line string, places Places) Server {
	if isURL(line) {
		return Of(Spec{URL: line})
	}
	words := strings.Fields(line)
	for i := range words {
		words[i] = words[i][:1] + strings.ReplaceAll(words[i][1:], "~", " ")
	}
	return Of(Spec{Command: words, Places: places})
}

func partsThatDiffer(approved, now Server) string {
	var parts []string
	for _, d := range now.DifferencesFrom(approved.Identity, approved.Launch) {
		parts = append(parts, d.Part)
	}
	return strings.Join(parts, ", ")
}

func TestOneServerHoweverItIsTyped(t *testing.T) {
	for identity, lines := range map[string][]string{
		"npm:@acme/cities": {
			"npx @acme/cities@1.0.0 a", "npx -y -q @acme/cities@v1.0.0 a", "npx --yes=true -- @acme/cities@=1.0.0 a",
			"npx -p @acme/cities@1.0.0 cities a", "npm exec --yes -- @acme/cities@1.0.0 a", "npm x @acme/cities@1.0.0 -y -- a",
			"bunx @acme/cities@1.0.0 a", "bun x @acme/cities@1.0.0 a", "pnpm --silent dlx @acme/cities@1.0.0 a",
			"yarn dlx @acme/cities@1.0.0 a", "cmd /c npx -y @acme/cities@1.0.0 a", "CMD.EXE /d /C npx.cmd~@acme/cities@1.0.0~a",
			"/opt/homebrew/bin/npx @acme/cities@1.0.0 a", "/home/ann/.nvm/versions/node/v22/bin/npx @acme/cities@1.0.0 a",
			`D:\nodejs\npx.cmd @acme/cities@1.0.0 a`, "toolfence guard --monitor --stdio npx @acme/cities@1.0.0 a",
			"/home/ann/Downloads/tf guard --stdio cmd /c npx @acme/cities@1.0.0 a",
		},
		"pypi:mcp-server-git": {
			"uvx mcp-server-git@1.2", "uvx -q mcp_server.Git==1.2", "uvx --from mcp-server-git==1.2 mcp-server-git",
			"uv tool run mcp-server-git@1.2", "pipx run mcp-server-git==1.2", "pipx run --spec=mcp-server-git==1.2 mcp-server-git",
		},
		"oci:mcp/github": {
			"docker run -i --rm -e TOKEN -v a:b mcp/github:1", "podman run --volume=a:b -ieTOKEN=x --name mine docker.io/mcp/github:1",
			"docker container run -itv a:b --env TOKEN=y mcp/github:1",
		},
		"oci:localhost:5000/a": {"docker run localhost:5000/a", "docker run localhost:5000/a:latest"},
		"https://mcp.example.com/mcp?a=1&b=2": {
			"https://mcp.example.com/mcp?a=1&b=2", "HTTPS://me:pw@MCP.example.com:443/mcp/?b=2&api_key=k&a=1#top",
			"https://mcp.example.com/mcp?a=1&sessionid=q7Lm2Xv9Rt4Kp8Zw1&b=2", "toolfence guard https://mcp.example.com/mcp?a=1&b=2",
			"npx -y mcp-remote@0.1.9 https://mcp.example.com/mcp?a=1&b=2 3334 --header A:b",
			"mcp-remote https://mcp.example.com/mcp?a=1&b=2",
		},
		"node ${workspaceFolder}/s.js --db=${HOME}/db /home/anna --token ****": {
			"node /home/ann/shop/s.js --db=/home/ann/db /home/anna --token hunter22",
			"node ${workspaceFolder}/s.js --db=${HOME}/db /home/anna --token ${TOKEN}",
		},
	} {
		for _, line := range lines {
			server := typed(line, laptop)
			if differing := partsThatDiffer(typed(lines[0], laptop), server); server.Identity != identity || differing != "" {
				t.Errorf("%s is %s, and differs in %q: %+v", line, server.Identity, differing, server.Launch)
			}
		}
	}
}

func TestNothingThatChangesTheCodeIsIgnored(t *testing.T) {
	for approved, changes := range map[string]map[string]string{
		"npx -y cities@1 a": {
			"npx cities@2 a": "version", "npx cities a": "version", "npx cities@github:evil/x a": "version",
			"npx cities@1 b": "arguments", "npx cities@npm:evil@1 a": "identity, launcher options",
			"npx other@npm:cities@1 a":                  "launcher options",
			"npx --registry https://r cities@1 a":       "launcher options",
			"npx --unheard-of cities@1 a":               "launcher options",
			"npx --yes=evil cities@1 a":                 "launcher options",
			"npx -p cities@1 -p evil cities a":          "launcher options",
			"npx -p cities@1 sh a":                      "launcher options",
			"npm exec cities@1 a --registry=evil":       "launcher options",
			"./npx cities@1 a":                          "launcher options",
			"/usr/../tmp/npx cities@1 a":                "launcher options",
			"/home/ann/shop/bin/npx cities@1 a":         "launcher options",
			"./toolfence guard --stdio npx cities@1 a":  "launcher options",
			"env NODE_OPTIONS=-r npx cities@1 a":        "variables",
			"env npm_config_registry=r npx cities@1 a":  "variables",
			"cmd /c npx cities@1 a&evil":                "identity, version, arguments",
			"npx --reporter evil cities@1 a":            "identity, version, launcher options, arguments",
			"bunx --loglevel silent cities@1 a":         "identity, version, launcher options, arguments",
			"yarn dlx --reporter silent cities@1 a":     "identity, version, launcher options, arguments",
			"npx --loglevel evil cities@1 a":            "launcher options",
			"npx --loglevel error --no-fund cities@1 a": "",
			"pnpm dlx --reporter=silent cities@1 a":     "",
			"~/.cache/evil/npx cities@1 a":              "launcher options",
			"c:/evil/npx cities@1 a":                    "launcher options",
			"c:/Program~Files/nodejs/npx cities@1 a":    "",
			"npm:cities":                                "identity, version, arguments",
		},
		"uvx a==1": {
			"uvx --with evil a==1": "launcher options", "uvx a[more]==1": "launcher options", "uvx a>=1": "version",
		},
		"env PATH=/a npx a@1":   {"env PATH=/b npx a@1": "variables"},
		"docker run a@sha256:1": {"docker run a@sha256:2": "digest", "docker run -v /:/host a@sha256:1": "launcher options"},
		"docker run a":          {"docker -H tcp://x run a": "launcher options", "docker run evil.test/a": "identity"},
		"https://h/mcp": {
			"npx --registry=r mcp-remote https://h/mcp":        "launcher options",
			"env NODE_OPTIONS=-r npx mcp-remote https://h/mcp": "variables",
			"npx mcp-remote@. https://h/mcp":                   "identity, version, arguments",
			"npx mcp-remote@e.tgz https://h/mcp":               "identity, version, arguments",
			"npx mcp-remote@1.0.0-a.TGZ https://h/mcp":         "identity, version, arguments",
			"npx mcp-remote@${V} https://h/mcp":                "identity, version, arguments",
			"npx mcp-remote@next https://h/mcp":                "",
			"npx mcp-remote@^0.1.2 https://h/mcp":              "",
			"npx mcp-remote@>=0.1~<1 https://h/mcp":            "",
			"npx mcp-remote@github:evil/x https://h/mcp":       "identity, version, arguments", "http://h/mcp": "identity",
		},
		"sh -c s~--token~abcd":  {"sh -c s~--token~$(evil)": "identity", "sh -c s~--token~a|evil": "identity"},
		"npx a --no-auth /data": {"npx a --no-auth /": "arguments"},
	} {
		for line, want := range changes {
			if got := partsThatDiffer(typed(approved, laptop), typed(line, laptop)); got != want {
				t.Errorf("%s: got %q, want %q", line, got, want)
			}
		}
	}
}

func TestAnotherLaptopRunsTheSame(t *testing.T) {
	approved := typed("npx files@1 /home/ann/shop/data /home/ann/notes", laptop)
	for line, places := range map[string]Places{
		"npx files@1 ./data ~/notes":                             {Home: "/Users/bo", Workspace: "/src/shop"},
		"npx files@1 /Users/bo/data /Users/bo/notes":             {Home: "/Users/bo", Workspace: "/Users/bo"},
		`npx.cmd files@1 C:\src\shop\data C:\Users\cy\notes`:     {Home: `C:\Users\cy`, Workspace: `C:\src\shop`},
		"npx files@1 ${workspaceFolder}/data /var/home/di/notes": {Home: "/var/home/di/", Workspace: "/w"},
	} {
		if differing := partsThatDiffer(approved, typed(line, places)); differing != "" {
			t.Errorf("%s differs in %s", line, differing)
		}
	}
}

func TestNoCredentialIsKept(t *testing.T) {
	const key = "q7Lm2Xv9Rt4Kp8Zw1"
	for _, line := range []string{
		"npx a --api-key KEY", "npx a --token=KEY", "npx a --token -KEY", "npx a postgres://u:KEY@h/db", "npx --registry=https://u:KEY@r a",
		"npx --//r/:_authToken=KEY a", "npx a@https://u:KEY@h/a.tgz", "docker run -e A=KEY a", "env HTTPS_PROXY=http://u:KEY@p npx a",
		"env UV_INDEX_A_PASSWORD=KEY uvx a", "env npm_config__auth=KEY npx a", "sh -c s~--token~KEY", "https://KEY:x-oauth-basic@h/?x=KEY",
		"npx mcp-remote https://h --header Authorization:KEY", "npx mcp-remote https://h --client-secret KEY",
	} {
		s := typed(strings.ReplaceAll(line, "KEY", key), laptop)
		if all := fmt.Sprint(s.Identity, s.Launch); strings.Contains(all, key) {
			t.Errorf("%s: %s", line, all)
		}
	}
}

func TestOnlyTheServersOwnArgumentsCanBeLeftOpen(t *testing.T) {
	for line, program := range map[string]string{
		"notes-server --dir a":                  "notes-server",
		"python3.12 -B s.py a.json":             "python3.12 -B s.py",
		"python -m notes a":                     "python -m notes",
		"node --require first.js s.js a":        "node --require first.js s.js",
		"node --require first.js dist a":        "node --require first.js dist a",
		"sh -c notes a":                         "sh -c notes a",
		"wsl node.exe s.js a":                   "wsl node.exe s.js",
		"ssh h node s.js ;evil":                 "ssh h node s.js ;evil",
		"npx -y github:a/b#1 a":                 "npx github:a/b#1",
		"uv run --directory d python s.py --ro": "uv run --directory d python s.py",
	} {
		if got := typed(line, laptop).Program; got != program {
			t.Errorf("%s: got %s", line, got)
		}
	}
}

func TestAnyArgumentsFreeNoCode(t *testing.T) {
	for approved, passes := range map[string]map[string]bool{
		"npx c@1 a":                      {"npx c@1 b --port 1": true, "npx --no-fund c@1 b --port": true},
		"npx c@1":                        {"npx c@1 --node-options=-r": true, "npx --no-fund c@1 --node-options=-r": false},
		"npx -p c@1 node s.js a":         {"npx -p c@1 node s.js b.js": true, "npx -p c@1 node -e evil": false},
		"npx tsx@4 s.ts":                 {"npx tsx@4 s.ts a": true, "npx tsx@4 evil.ts": false},
		"npx tsx@4":                      {"npx tsx@4 evil.ts": false},
		"npx @playwright/mcp@1 a":        {"npx @playwright/mcp@1 b": true},
		"pnpm -c dlx c@1 a":              {"pnpm -c dlx c@1 ;evil": false},
		"uvx --unheard-of x c@1":         {"uvx --unheard-of x evil@1": false},
		"docker run kit python s.py a":   {"docker run kit python s.py b": true, "docker run kit python -c evil": false},
		"docker run mcp/docker a":        {"docker run mcp/docker b": true, "docker run mcp/docker sh -c evil": false},
		"docker run --entrypoint sh k a": {"docker run --entrypoint sh k evil": false},
		"node s.js a":                    {"node s.js conf.js": true, "node ./s.js": true, "node evil.js s.js": false},
		"node tsx.mjs s.ts":              {"node tsx.mjs evil.ts": false},
		"go run main.go a":               {"go run main.go b": true, "go run main.go evil.go": false},
	} {
		identity, open := typed(approved, laptop).WithAnyArguments("", baseline.Launch{})
		for line, want := range passes {
			if differences := typed(line, laptop).DifferencesFrom(identity, open); (len(differences) == 0) != want {
				t.Errorf("%s under %s: %v", line, approved, differences)
			}
		}
	}
}

func TestOnlyWhatRunsTheSameIsEqual(t *testing.T) {
	for _, pair := range []struct {
		a, b    string
		isEqual bool
	}{
		{"npx github:a/b#1 x", "/usr/bin/npx -y github:a/b#1 x", true},
		{"npx github:a/b#1", "npx --registry=r github:a/b#1", false},
		{"uvx --from mcp_git==1.0 mcp-git", "uvx mcp-git==1.0", true},
		{"node ./s.js", "node s.js", true},
		{"python -u s.py ./a", "python -u /home/ann/shop/s.py ${workspaceFolder}/a", true},
		{"./srv", "srv", false},
		{"uv run --directory d ./s.py", "uv run --directory d ${workspaceFolder}/s.py", false},
		{"ruby -Cd s.rb", "ruby -Cd ${workspaceFolder}/s.rb", false},
		{"sh -c s~$HOME/a", "sh -c s~/home/ann/a", true},
		{"node $HOME/s.js", "node /home/ann/s.js", false},
		{"npx c sqlite:////home/ann/db", "npx c sqlite:///${HOME}/db", true},
		{"docker run -v/home/ann/d:/d i", "docker run -v ${HOME}/d:/d i", true},

		{"s --auth oauth", "s --auth none", false},
		{"s --auth=oauth2", "s --auth=basic", false},
		{"s --require-token true", "s --require-token false", false},
		{"s --no-password data", "s --no-password etc", false},
		{"s --credentials ro.json", "s --credentials admin.json", false},
		{"https://h/?auth=oauth", "https://h/?auth=none", false},
		{"s --password hunter", "s --password tiger", true},
		{"s --auth me:hunter2", "s --auth you:tiger3", true},
		{"s --header Authorization:~Bearer~abc123", "s --header Authorization:~Bearer~xyz789", true},
		{"sh -c s~https://u:pw12345@h", "sh -c s~https://u:other678@h", true},
		{"sh -c s~https://u:pw12345@h", "sh -c s~https://u:$(id>ran)@h", false},
		{"sh -c s~https://u:pw12345@h", "sh -c s~https://$(id):pw12345@h", false},
		{"sh -c s~h://h?token=pw12345", "sh -c s~h://h?token=a$(id)", false},
		{"sh -c TOKEN=abc123~s", "sh -c TOKEN=Bearer~evil~s", false},
		{"ssh h s --token abc123", "ssh h s --token a;evil", false},
	} {
		if differing := partsThatDiffer(typed(pair.a, laptop), typed(pair.b, laptop)); (differing == "") != pair.isEqual {
			t.Errorf("%s and %s differ in %q", pair.a, pair.b, differing)
		}
	}
}

func TestARelativePathIsNotTheWorkspacesInAnotherFolder(t *testing.T) {
	for _, program := range []string{"node", "npx tsx"} {
		in := func(script string) Server {
			return Of(Spec{Command: append(strings.Fields(program), script), Folder: "sub", Places: laptop})
		}
		if partsThatDiffer(in("./s.js"), in("${workspaceFolder}/s.js")) == "" {
			t.Errorf("%s runs the same in both", program)
		}
	}
}

func TestVariablesGiveAwayNoCredential(t *testing.T) {
	const key = "q7Lm2Xv9Rt4Kp8Zw1"
	hidden := "****" + digest(key)
	for line, want := range map[string]string{
		"env HTTPS_PROXY=u:hunter@h:3128 npx a":             "[] [HTTPS_PROXY=u:****@h:3128]",
		"env HTTPS_PROXY=http://u:hunter@h npx a":           "[] [HTTPS_PROXY=http://u:****@h]",
		"env BUNDLE_GEMS__EXAMPLE__COM=me:hunter npx a":     "[] [BUNDLE_GEMS__EXAMPLE__COM]",
		"env YARN_NPM_AUTH_IDENT=me:hunter npx a":           "[] [YARN_NPM_AUTH_IDENT]",
		"env BUNDLE_MIRROR__ALL=https://m npx a":            "[] [BUNDLE_MIRROR__ALL=https://m]",
		"env DOCKER_LOGIN=me:KEY npx a":                     "[] [DOCKER_LOGIN=me:" + hidden + "]",
		"env MY_TOKEN=KEY npx a --conn=x:KEY":               "[--conn=x:****] [MY_TOKEN]",
		"env ID=KEY npx a --conn=x:KEY":                     "[--conn=x:" + hidden + "] [ID]",
		"env DB_PASSWORD=postgres npx a postgres://db/shop": "[postgres://db/shop] [DB_PASSWORD]",
	} {
		s := typed(strings.ReplaceAll(line, "KEY", key), laptop)
		if got := fmt.Sprint(s.Arguments, s.Variables); got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}
