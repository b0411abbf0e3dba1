//go:build interop

package interop

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// startOIDC returns the URL of an MCP server behind oidc-provider.
func startOIDC(t *testing.T) string {
	server := exec.Command("node", "testdata/oidc.mjs")
	stdout, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		server.Process.Kill()
		server.Wait()
	})
	return firstURL(t, stdout)
}

// firstURL waits for a program to print a URL on a line of its own.
func firstURL(t *testing.T, output io.Reader) string {
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if line := strings.TrimSpace(lines.Text()); strings.HasPrefix(line, "http://") {
			return line
		}
	}
	t.Fatal("no URL was printed; was npm install run in interop/?")
	return ""
}

func countRefreshes(t *testing.T, address string) int {
	response, err := http.Get(strings.TrimSuffix(address, "/mcp") + "/refreshes")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	count, _ := strconv.Atoi(string(body))
	return count
}

func TestSignInAndRefreshAtOIDCProvider(t *testing.T) {
	const scansAtOnce = 4
	binary := build(t)
	address := startOIDC(t)
	for name, flags := range map[string][]string{
		"a new client":           nil,
		"a secret in the header": {"--client-id", "client_secret_basic"},
		"a secret in the form":   {"--client-id", "client_secret_post"},
	} {
		t.Run(name, func(t *testing.T) {
			me := user{binary: binary, home: t.TempDir(), env: []string{"TOOLFENCE_CLIENT_SECRET=a secret+with/odd=signs"}}
			if _, err := me.run(append([]string{"login", address}, flags...)...); err != nil {
				t.Fatal(err)
			}
			me.env = nil
			before := countRefreshes(t, address)
			var scans sync.WaitGroup
			for range scansAtOnce {
				scans.Go(func() {
					out, err := me.run("--json", "--no-baseline", address)
					if err != nil || !strings.Contains(out, "get_forecast") || !strings.Contains(out, "oauth-posture/issuer-slash") {
						t.Errorf("%v\n%s", err, out)
					}
				})
			}
			scans.Wait()
			if refreshes := countRefreshes(t, address) - before; refreshes != scansAtOnce {
				t.Errorf("%d scans refreshed %d times", scansAtOnce, refreshes)
			}
			me.run("logout", address)
			_, err := me.run(address)
			if err := mustFail(err, "sign in with toolfence login"); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestSignInWithoutABrowser(t *testing.T) {
	me := user{binary: build(t), home: t.TempDir(), env: []string{"BROWSER=/bin/sh -c '>opened'"}}
	login := me.command("login", "--no-browser", startOIDC(t))
	stderr, _ := login.StderrPipe()
	if err := login.Start(); err != nil {
		t.Fatal(err)
	}
	defer login.Process.Kill()
	if err := browse([]string{firstURL(t, stderr)}); err != nil {
		t.Fatal(err)
	}
	if err := login.Wait(); err != nil {
		t.Error(err)
	}
	if _, err := os.Stat(filepath.Join(me.home, "opened")); err == nil {
		t.Error("a browser was opened")
	}
}
