// Package scratch makes private temporary folders for use by a child process.
package scratch

import (
	"os"
	"path/filepath"
)

// Folder makes a folder in TMPDIR. Its path is absolute even if TMPDIR is not, since the child may run elsewhere.
func Folder(prefix string) (string, error) {
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return "", err
	}
	return os.MkdirTemp(parent, prefix)
}
