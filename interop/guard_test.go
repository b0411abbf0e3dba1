//go:build interop

package interop

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// varying is what differs between two direct runs: ids, times, and blobs that begin "Resource " and go on to hold a time.
var varying = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b[0-9a-f]{32}\b|` +
	`\d{4}-\d\d-\d\dT[\d:.]+Z|\d+:\d\d:\d\d.[AP]M|"UmVzb3VyY2Ug[^"]*"`)

// useEverything runs the TypeScript SDK's client, and returns what it saw at each step.
func (u user) useEverything(t *testing.T, args ...string) map[string]string {
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	script, _ := filepath.Abs("testdata/everything_client.mjs")
	client := exec.CommandContext(ctx, "node", append([]string{script}, args...)...)
	var stderr bytes.Buffer
	client.Dir, client.Env, client.Stderr = u.home, append([]string{"HOME=" + u.home}, u.env...), &stderr
	out, err := client.Output()
	var steps map[string]jsontext.Value
	if err != nil || json.Unmarshal(out, &steps) != nil {
		t.Fatalf("%v: %v\n%s%s", args, err, out, &stderr)
	}
	seen := map[string]string{}
	for step, value := range steps {
		seen[step] = varying.ReplaceAllString(string(value), "*")
	}
	return seen
}

func (u user) approve(t *testing.T, target ...string) {
	if _, err := u.run(append([]string{"approve"}, target...)...); err != nil {
		t.Fatal(err)
	}
}

func TestEverythingThroughTheGuard(t *testing.T) {
	binary := build(t)
	program, _ := filepath.Abs(everything)
	for wire, path := range map[string]string{"stdio": "", "streamableHttp": "/mcp", "sse": "/sse"} {
		t.Run(wire, func(t *testing.T) {
			t.Parallel()
			u := user{binary: binary, home: t.TempDir(), env: []string{"PATH=" + os.Getenv("PATH")}}
			address, target := program, []string{"--stdio", program}
			if path != "" {
				address = startEverything(t, wire, path)
				target = []string{address}
			}
			guarded := func(mode string, flags ...string) map[string]string {
				return u.useEverything(t, slices.Concat([]string{mode, "stdio", binary, "guard"}, flags, target)...)
			}
			direct := u.useEverything(t, "use", wire, address)
			checkDirectRun(t, direct)

			// The server lists two tools only to a client that runs tasks, so they are approved once the guard has seen them.
			u.approve(t, target...)
			if tools := guarded("list")["tools"]; strings.Contains(tools, "-async") || !strings.Contains(tools, "get-roots-list") {
				t.Errorf("at first the guard listed %s", tools)
			}
			u.approve(t, target...)

			for _, results := range []string{"warn", "block"} {
				log := filepath.Join(t.TempDir(), "log")
				if diff := cmp.Diff(direct, guarded("use", "--results", results, "--log", log)); diff != "" {
					t.Errorf("with --results %s (-direct +guarded):\n%s", results, diff)
				}
				// A resource that a tool has just made can be read, but is in no approved list.
				const hidden = `"name":"demo://resource/session/a.gz"`
				events, _ := os.ReadFile(log)
				if bytes.Count(events, []byte("ruleId")) != 1 || !bytes.Contains(events, []byte(hidden)) {
					t.Errorf("with --results %s the log is:\n%s", results, events)
				}
			}
		})
	}
}

// checkDirectRun keeps two runs that fail alike from passing as the same.
func checkDirectRun(t *testing.T, seen map[string]string) {
	for step, outcome := range seen {
		shouldFail := step == "cancelled" || strings.Contains(step, "errorPath") || step == `echo {"message":7}`
		if failed := strings.Contains(outcome, `"failed":`) || strings.Contains(outcome, `"isError":true`); failed != shouldFail {
			t.Errorf("%s: %s", step, outcome)
		}
	}
	for step, want := range map[string]string{
		"unused": "[]", "tools": "trigger-sampling-request-async", "progress": `"progress":2`,
		"task result": "python (snake)", "changed roots": "file:///other",
	} {
		if !strings.Contains(seen[step], want) {
			t.Errorf("%s lacks %s: %s", step, want, seen[step])
		}
	}
}

func TestPythonServersThroughTheGuard(t *testing.T) {
	binary := build(t)
	for name, c := range map[string]struct{ environment, script string }{
		"mcp 1":   {"previous", "python/sdk_server.py"},
		"mcp 2":   {"current", "python/sdk_server.py"},
		"fastmcp": {"current", "python/fastmcp_server.py"},
	} {
		for transport, path := range map[string]string{"streamable-http": "/mcp", "sse": "/sse"} {
			t.Run(name+" on "+transport, func(t *testing.T) {
				t.Parallel()
				u := user{binary: binary, home: t.TempDir()}
				address := startOnLoopback(t, func(port string) *exec.Cmd {
					return exec.Command(python(t, c.environment), "-B", c.script, transport, port)
				}) + path
				u.approve(t, address)
				for _, revision := range []string{"2026-07-28", "2025-11-25"} {
					useCities(t, u.command("guard", "--results", "block", address), revision)
				}
			})
		}
	}
}

func useCities(t *testing.T, guard *exec.Cmd, revision string) {
	client := mcp.NewClient(&mcp.Implementation{Name: "agent", Version: "1"}, nil)
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: guard}, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		t.Fatal(revision, err)
	}
	oslo := map[string]string{"name": "Oslo"}
	check := func(result mcp.Result, err error) {
		text, _ := json.Marshal(result)
		if err != nil || !bytes.Contains(text, []byte("Oslo")) || bytes.Contains(text, []byte(`"isError":true`)) {
			t.Errorf("%s: %v: %s", revision, err, text)
		}
	}
	check(session.CallTool(t.Context(), &mcp.CallToolParams{Name: "find_city", Arguments: oslo}))
	check(session.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "plan_trip", Arguments: oslo}))
	check(session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "city://Oslo"}))
	if err := session.Close(); err != nil {
		t.Error(revision, err)
	}
}
