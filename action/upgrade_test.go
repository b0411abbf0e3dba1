//go:build interop

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestUpgrade starts real releases with the real npx, from the cache that .ci/run fills.
func TestUpgrade(t *testing.T) {
	api := &github{base: map[string]string{"": "[]"}, comments: []storedComment{{}}}
	action, temp := startRunner(t, api)
	cache, _ := filepath.Abs("../.ci/tools/npx")
	testscript.Run(t, testscript.Params{
		Files: []string{"testdata/upgrade.txtar"},
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", filepath.Join(temp, "toolfence-bin")+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("HOME", t.TempDir())
			return os.WriteFile(filepath.Join(env.WorkDir, ".npmrc"), []byte("offline=true\ncache="+cache+"\n"+registryLine(t)), 0o600)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// merge FILE... makes the files the base branch's.
			"merge": func(ts *testscript.TestScript, _ bool, files []string) {
				for _, file := range files {
					api.base[file] = ts.ReadFile(file)
				}
			},
			// action CODE runs the action on the pull request, checks its exit code, and prints its comment.
			"action": func(ts *testscript.TestScript, _ bool, args []string) {
				log, code := action.runStep(t, action.Runs.Steps[2], ts.MkAbs("."), map[string]string{"args": "--run-stdio"})
				if strconv.Itoa(code) != args[0] {
					ts.Fatalf("exit code %d:\n%s", code, log)
				}
				ts.Stdout().Write([]byte(api.comments[len(api.comments)-1].Body))
			},
		},
	})
}

// registryLine names the registry that the cache was filled from, since npm finds a package in its cache by its address.
func registryLine(t *testing.T) string {
	registry, err := exec.Command("npm", "config", "get", "registry").Output()
	if err != nil {
		t.Fatal(err)
	}
	return "registry=" + string(registry)
}
