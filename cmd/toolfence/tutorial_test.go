//go:build unix && !race

// The tutorial builds its own binary, into which the race detector would not see.

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// tutorialStep is a command on the page, and what the page says that it does.
type tutorialStep struct {
	line                     int
	command, shown, exitCode string
}

// readTutorial returns the commands in a page's console blocks. Each exits 0, unless an "echo $?" after it shows another code.
func readTutorial(t *testing.T, page string) []*tutorialStep {
	var steps []*tutorialStep
	var isInBlock, isExitCode bool
	for i, line := range strings.Split(page, "\n") {
		command, isCommand := strings.CutPrefix(line, "$ ")
		switch {
		case strings.HasPrefix(line, "```"):
			if !isInBlock && line != "```console" {
				t.Fatalf("tutorial.md:%d: only console blocks are run, so this one would go untested", i+1)
			}
			isInBlock = !isInBlock
		case !isInBlock:
		case command == "echo $?":
			isExitCode = true
		case isCommand:
			steps = append(steps, &tutorialStep{line: i + 1, command: command, exitCode: "0"})
		case isExitCode:
			steps[len(steps)-1].exitCode, isExitCode = line, false
		default:
			steps[len(steps)-1].shown += line + "\n"
		}
	}
	return steps
}

// isExcerpt reports whether shown is the whole output but for its spacing, with "…" standing for any text.
func isExcerpt(shown, output string) bool {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	pattern := strings.ReplaceAll(regexp.QuoteMeta(squeeze(shown)), "…", ".*")
	return regexp.MustCompile("^" + pattern + "$").MatchString(squeeze(output))
}

func TestAnExcerptLeavesOutOnlyWhatItMarks(t *testing.T) {
	const output = "HIGH  Changed\n  share_note  id 12ab\n\nFAIL  1 high\n"
	for shown, want := range map[string]bool{
		"HIGH Changed\nshare_note id …\nFAIL 1 high": true, "…\nFAIL …": true,
		"": false, "FAIL  1 high": false, "…\nPASS …": false, "… FAIL … HIGH …": false,
	} {
		if got := isExcerpt(shown, output); got != want {
			t.Errorf("%q: got %v, want %v", shown, got, want)
		}
	}
}

// tutorialEnvironment has a scratch home, and keeps of the real one only what lets Go build offline from its caches.
func tutorialEnvironment(t *testing.T) []string {
	env := []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "TMPDIR=" + t.TempDir(), "GOPROXY=off", "GIT_CONFIG_NOSYSTEM=1"}
	names := []string{"GOCACHE", "GOMODCACHE", "GOFLAGS", "GOROOT", "CGO_ENABLED"}
	out, err := exec.Command("go", append([]string{"env"}, names...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	for i, value := range strings.Split(strings.TrimSuffix(string(out), "\n"), "\n") {
		env = append(env, names[i]+"="+value)
	}
	return env
}

func TestTheTutorialWorksAsItIsWritten(t *testing.T) {
	page, err := os.ReadFile("../../docs/tutorial.md")
	if err != nil {
		t.Fatal(err)
	}
	steps := readTutorial(t, string(page))
	if len(steps) == 0 {
		t.Fatal("the tutorial has no commands")
	}

	// One shell runs them all, as a reader's would. It stops at a wrong exit code, since each step builds on those before it.
	var script strings.Builder
	for i, step := range steps {
		fmt.Fprintf(&script, "{ %s\n} >\"$RESULTS/%d\" 2>&1\n", step.command, i)
		fmt.Fprintf(&script, "code=$?; printf %%s $code >\"$RESULTS/%d.code\"; [ $code = %s ] || exit 0\n", i, step.exitCode)
	}
	results := t.TempDir()
	shell := exec.CommandContext(t.Context(), "sh", "-c", script.String())
	shell.Dir, shell.Env = "../..", append(tutorialEnvironment(t), "RESULTS="+results)
	if out, err := shell.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}

	for i, step := range steps {
		output, _ := os.ReadFile(filepath.Join(results, strconv.Itoa(i)))
		code, _ := os.ReadFile(filepath.Join(results, strconv.Itoa(i)+".code"))
		if string(code) != step.exitCode {
			t.Fatalf("tutorial.md:%d: %s\nexited with %q, want %s:\n%s", step.line, step.command, code, step.exitCode, output)
		}
		if !isExcerpt(step.shown, string(output)) {
			t.Errorf("tutorial.md:%d: %s\nThe page shows:\n%s\nThe output is:\n%s", step.line, step.command, step.shown, output)
		}
	}
}
