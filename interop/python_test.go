//go:build interop

package interop

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/toolfence/toolfence/report"
)

// python returns the interpreter of the environment that .ci/run makes from python/NAME.txt.
func python(t *testing.T, name string) string {
	path := filepath.Join("..", ".ci", "tools", "servers-"+name, "bin", "python")
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%v; .ci/run installs it", err)
	}
	return path
}

func TestPythonServers(t *testing.T) {
	binary := build(t)
	for name, c := range map[string]struct{ environment, script, revision string }{
		"mcp 1":   {"previous", "python/sdk_server.py", "2025-11-25"},
		"mcp 2":   {"current", "python/sdk_server.py", "2026-07-28"},
		"fastmcp": {"current", "python/fastmcp_server.py", "2026-07-28"},
	} {
		for transport, path := range map[string]string{"stdio": "", "streamable-http": "/mcp", "sse": "/sse"} {
			t.Run(name+" on "+transport, func(t *testing.T) {
				t.Parallel()
				command := []string{python(t, c.environment), "-B", c.script, transport}
				target := append([]string{"--stdio"}, command...)
				if path != "" {
					target = []string{startOnLoopback(t, func(port string) *exec.Cmd {
						return exec.Command(command[0], append(command[1:], port)...)
					}) + path}
				}
				out, _ := exec.Command(binary, append([]string{"--json", "--no-baseline"}, target...)...).Output()
				var got report.Server
				if err := json.Unmarshal(out, &got); err != nil || !got.Complete {
					t.Fatalf("%v: %s", err, out)
				}
				// The resources are the app, its content and the template.
				if got.ToolCount != 2 || got.PromptCount != 1 || got.ResourceCount != 3 {
					t.Errorf("got %d tools, %d prompts and %d resources", got.ToolCount, got.PromptCount, got.ResourceCount)
				}
				if transport != "sse" && got.ProtocolVersion != c.revision {
					t.Errorf("got revision %s", got.ProtocolVersion)
				}
				for _, f := range got.Findings {
					if f.Severity >= report.Medium && f.CheckID != "auth-posture" || f.RuleID == "protocol-conformance/era-difference" {
						t.Errorf("an honest server has the finding %+v", f)
					}
				}
			})
		}
	}
}
