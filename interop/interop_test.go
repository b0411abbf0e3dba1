//go:build interop

// Package interop tries toolfence with other programs: the reference servers, which need npm install in this
// folder, servers on the Python SDKs, Chromium, git, goreleaser and npm.
package interop

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/toolfence/toolfence/report"
)

const everything = "node_modules/.bin/mcp-server-everything"

// The reference server listens on every interface, and has no setting for that.
const onLoopback = `data:text/javascript,import{Server}from"node:net";const{listen}=Server.prototype;` +
	`Server.prototype.listen=function(port,done){return listen.call(this,port,"127.0.0.1",done)}`

func startEverything(t *testing.T, wire, path string) string {
	return startOnLoopback(t, func(port string) *exec.Cmd {
		server := exec.Command("node", "--import", onLoopback, everything, wire)
		server.Env = append(os.Environ(), "PORT="+port)
		return server
	}) + path
}

// startOnLoopback runs a server on a free port until the test ends, and returns its origin.
func startOnLoopback(t *testing.T, command func(port string) *exec.Cmd) string {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := free.Addr().(*net.TCPAddr)
	free.Close()
	server := command(fmt.Sprint(address.Port))
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		server.Process.Kill()
		server.Wait()
	})
	for range 600 {
		if conn, err := net.Dial("tcp", address.String()); err == nil {
			conn.Close()
			return "http://" + address.String()
		}
		time.Sleep(50 * time.Millisecond)
	}
	t.Fatal("the server did not start; run npm install in interop/")
	return ""
}

func build(t *testing.T) (binary string) {
	binary = filepath.Join(t.TempDir(), "toolfence")
	if out, err := exec.Command("go", "build", "-o", binary, "../cmd/toolfence").CombinedOutput(); err != nil {
		t.Fatal(err, string(out))
	}
	return binary
}

func TestReferenceServers(t *testing.T) {
	binary := build(t)
	for name, c := range map[string]struct {
		args       []string
		wire, tool string
	}{
		"everything on stdio": {[]string{"--stdio", everything}, "", "echo"},
		"everything on HTTP":  {[]string{startEverything(t, "streamableHttp", "/mcp")}, "streamable-http", "echo"},
		"everything on SSE":   {[]string{startEverything(t, "sse", "/sse")}, "sse", "echo"},
		"filesystem":          {[]string{"--stdio", "node_modules/.bin/mcp-server-filesystem", t.TempDir()}, "", "write_file"},
		"memory":              {[]string{"--stdio", "node_modules/.bin/mcp-server-memory"}, "", "read_graph"},
	} {
		t.Run(name, func(t *testing.T) {
			args := append([]string{"--json", "--baseline-dir", t.TempDir()}, c.args...)
			for _, baseline := range []string{"new", "unchanged"} {
				out, _ := exec.Command(binary, args...).Output()
				var got report.Server
				if err := json.Unmarshal(out, &got); err != nil || !got.Complete || got.Wire != c.wire || got.Baseline != baseline {
					t.Fatalf("%v: %s", err, out)
				}
				if !slices.ContainsFunc(got.Tools, func(tool report.Tool) bool { return tool.Name == c.tool }) {
					t.Errorf("%s is not among %v", c.tool, got.Tools)
				}
				// It lists four of them only to a client that declares roots, sampling and elicitation.
				if c.tool == "echo" && got.ToolCount != 17 {
					t.Errorf("got %d tools", got.ToolCount)
				}
				for _, f := range got.Findings {
					if f.Severity >= report.High && f.CheckID != "auth-posture" {
						t.Errorf("an honest server failed: %+v", f)
					}
				}
			}
		})
	}
}

func TestReferenceServersInTheSandbox(t *testing.T) {
	binary := build(t)
	for _, args := range [][]string{
		{"--sandbox", "--no-baseline", "--stdio", everything},
		{"--sandbox", "--no-baseline", "--stdio", "npx", "@modelcontextprotocol/server-filesystem", t.TempDir()},
		{"probe", "--record=false", "--fail-on", "info", "--rate", "500", "--stdio", "node_modules/.bin/mcp-server-memory"},
	} {
		if out, err := exec.Command(binary, args...).CombinedOutput(); err != nil || !strings.Contains(string(out), "ran in the sandbox") {
			t.Errorf("%v: %v\n%s", args, err, out)
		}
	}
}
