//go:build interop && unix

package interop

import (
	"bytes"

	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/toolfence/toolfence/report"
)

// run returns what a command printed on both streams, and fails the test unless it exits with the code.
func run(t *testing.T, code int, folder string, args ...string) string {
	t.Helper()
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = folder
	cmd.Env = append(cmd.Environ(), "npm_config_loglevel=error") // npm warns of settings that it does not know
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != code {
		t.Fatalf("%v: %v, want exit %d\n%s", args, err, code, out)
	}
	return string(out)
}

// clone commits the working tree to a repository of its own, tags it, and clones that by its URL.
func clone(t *testing.T) string {
	origin, folder := t.TempDir(), t.TempDir()
	run(t, 0, origin, "git", "init", "--quiet", "--bare")
	git := []string{
		"git", "--git-dir", origin, "--work-tree", ".",
		"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgSign=false", "-c", "tag.gpgSign=false",
	}
	for _, args := range [][]string{{"add", "--all"}, {"commit", "--quiet", "--message", "Test"}, {"tag", "v0.4.2"}} {
		run(t, 0, "..", append(git, args...)...)
	}
	run(t, 0, folder, "git", "clone", "--quiet", "file://"+origin, ".")
	return folder
}

// scanRealServer holds an installed command to all three exit codes.
func scanRealServer(t *testing.T, folder string, command ...string) {
	memory, _ := filepath.Abs("node_modules/.bin/mcp-server-memory")
	poisoned, _ := filepath.Abs("../examples/poisoned.json")
	var got report.Server
	out := run(t, 0, folder, append(command, "--json", "--no-baseline", "--stdio", memory, "two words", "$HOME")...)
	err := json.Unmarshal([]byte(out), &got)
	if err != nil || !got.Complete || got.ToolCount == 0 || !strings.HasSuffix(got.Target, " 'two words' $HOME") {
		t.Errorf("%v: %s", err, out)
	}
	run(t, 1, folder, append(command, poisoned)...)
	run(t, 2, folder, append(command, "missing.json")...)
}

func TestGoInstallFromAClone(t *testing.T) {
	bin := t.TempDir()
	t.Setenv("GOBIN", bin)
	t.Setenv("GOFLAGS", "-buildvcs=auto") // the default, whatever this machine has set
	run(t, 0, clone(t), "go", "install", "./cmd/toolfence")
	binary := filepath.Join(bin, "toolfence")
	if version := run(t, 0, bin, binary, "--version"); version != "toolfence 0.4.2\n" {
		t.Errorf("the version is %q", version)
	}
	scanRealServer(t, t.TempDir(), binary)
}

func TestNpmPackages(t *testing.T) {
	source, project := clone(t), t.TempDir()
	run(t, 0, source, "goreleaser", "build", "--snapshot", "--single-target")
	run(t, 0, source, "go", "run", "./tools/release/npm")
	platforms, _ := filepath.Glob(filepath.Join(source, "dist/npm/platforms/*"))
	// Offline, npx cannot fall back on another's package of this name.
	t.Setenv("npm_config_offline", "true")
	t.Setenv("npm_config_cache", t.TempDir())
	run(t, 0, project, "npm", "pack", platforms[0], filepath.Join(source, "dist/npm/launcher"))
	tarballs, _ := filepath.Glob(filepath.Join(project, "*.tgz"))
	os.WriteFile(filepath.Join(project, "package.json"), []byte("{}"), 0o600)
	run(t, 0, project, append([]string{"npm", "install", "--ignore-scripts", "--no-audit"}, tarballs...)...)
	os.RemoveAll(source)

	scanRealServer(t, project, "npx", "--no", "--", "toolfence")
	launcher := filepath.Join(project, "node_modules/.bin/toolfence")
	if version := run(t, 0, project, launcher, "--version"); !strings.HasPrefix(version, "toolfence 0.4.2-SNAPSHOT") {
		t.Errorf("the version is %q", version)
	}
	const writeToDescriptor = `echo [] | "$0" --json -o /dev/fd/3 - 3>&1 >/dev/null`
	if out := run(t, 0, project, "sh", "-c", writeToDescriptor, launcher); !strings.Contains(out, `"complete": true`) {
		t.Errorf("a descriptor was not passed on: %s", out)
	}

	// The silent server tells whose child it is, which is the binary.
	whileScanning := func(send func(launcher, binary int)) string {
		var out strings.Builder
		fifo := filepath.Join(t.TempDir(), "parent")
		syscall.Mkfifo(fifo, 0o600)
		cmd := exec.Command(launcher, "--no-baseline", "--stdio", "sh", "-c", "echo $PPID >"+fifo+"; cat >/dev/null")
		cmd.Stdout, cmd.Stderr = &out, &out
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		parent, _ := os.ReadFile(fifo)
		binary, _ := strconv.Atoi(string(bytes.TrimSpace(parent)))
		if binary <= 1 {
			t.Fatalf("the server's parent is %q", parent)
		}
		send(cmd.Process.Pid, binary)
		cmd.Wait()
		if cmd.ProcessState.ExitCode() != 2 {
			t.Errorf("%v\n%s", cmd.ProcessState, &out)
		}
		return out.String()
	}
	if out := whileScanning(func(launcher, _ int) { syscall.Kill(launcher, syscall.SIGTERM) }); !strings.Contains(out, "INCOMPLETE") {
		t.Errorf("the signal did not reach the scan: %s", out)
	}
	if out := whileScanning(func(_, binary int) { syscall.Kill(binary, syscall.SIGKILL) }); !strings.Contains(out, "ended by SIGKILL") {
		t.Errorf("the death of the binary went unsaid: %s", out)
	}

	binary := strings.TrimSpace(run(t, 0, project, "find", "node_modules", "-type", "f", "-name", "toolfence"))
	os.Chmod(filepath.Join(project, binary), 0o600)
	if out := run(t, 2, project, launcher, "--version"); !strings.Contains(out, "cannot start the binary") {
		t.Error(out)
	}
	os.Remove(filepath.Join(project, binary))
	if out := run(t, 2, project, launcher, "--version"); !strings.Contains(out, "--omit=optional") {
		t.Error(out)
	}
}
