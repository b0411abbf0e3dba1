package app

import (
	"os"
	"path/filepath"
	"testing"
)

func TestWhichLockAGuardTakes(t *testing.T) {
	root := t.TempDir()
	t.Setenv("HOME", filepath.Join(root, "home"))
	for _, step := range []struct{ created, want string }{
		{"toolfence.lock", "home/.toolfence/toolfence.lock"},
		{"project/toolfence.lock", "home/.toolfence/toolfence.lock"},
		{"project/.git", "project/toolfence.lock"},
		{"project/src/toolfence.lock", "project/src/toolfence.lock"},
		{"managed/toolfence.lock", "managed/toolfence.lock"},
	} {
		if err := os.MkdirAll(filepath.Join(root, step.created), 0o700); err != nil {
			t.Fatal(err)
		}
		want := GuardLock{Path: filepath.Join(root, step.want), IsManaged: step.want == "managed/toolfence.lock"}
		if got := findLock(filepath.Join(root, "managed"), filepath.Join(root, "project", "src")); got != want {
			t.Errorf("with %s: got %+v", step.created, got)
		}
	}
}
