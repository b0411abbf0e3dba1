// Package git reads from the repository that a file lies in.
package git

import (
	"fmt"
	"os/exec"
	"path/filepath"
)

// Stage is one of the versions that the index holds of a file in conflict.
type Stage int

// The stages, as git numbers them.
const (
	Ancestor Stage = iota + 1
	Ours
	Theirs
)

// Staged returns a version of a file in conflict. It is empty if there is no such version, no repository or no git.
func Staged(path string, stage Stage) []byte {
	command := exec.Command("git", "cat-file", "blob", fmt.Sprintf(":%d:./%s", stage, filepath.Base(path)))
	command.Dir = filepath.Dir(path)
	text, _ := command.Output()
	return text
}
