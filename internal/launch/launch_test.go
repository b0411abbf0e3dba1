package launch

import (
	"fmt"
	"strings"
	"testing"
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
			"npx other@npm:cities@1 a":                 "launcher options",
			"npx --registry https://r cities@1 a":      "launcher options",
			"npx --unheard-of cities@1 a":              "launcher options",
			"npx --yes=evil cities@1 a":                "launcher options",
			"npx -p cities@1 -p evil cities a":         "launcher options",
			"npx -p cities@1 sh a":                     "launcher options",
			"npm exec cities@1 a --registry=evil":      "launcher options",
			"./npx cities@1 a":                         "launcher options",
			"/usr/../tmp/npx cities@1 a":               "launcher options",
			"/home/ann/shop/bin/npx cities@1 a":        "launcher options",
			"./toolfence guard --stdio npx cities@1 a": "launcher options",
			"env NODE_OPTIONS=-r npx cities@1 a":       "variables",
			"env npm_config_registry=r npx cities@1 a": "variables",
			"cmd /c npx cities@1 a&evil":               "identity, version, arguments",
			"npm:cities":                               "identity, version, arguments",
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
		"uv run --directory d python s.py --ro": "uv run --directory d python s.py",
	} {
		if got := typed(line, laptop).Program; got != program {
			t.Errorf("%s: got %s", line, got)
		}
	}
}
