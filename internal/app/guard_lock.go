package app

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// GuardLock is the lock that a guard holds its server to. It need not exist.
type GuardLock struct {
	Path string
	// IsManaged is set if the machine's administrator keeps it.
	IsManaged bool
}

// managedFolder is where only an administrator can write. No variable moves it, since a project's entry can set any.
func managedFolder() string {
	switch runtime.GOOS {
	case "windows":
		return `C:\Program Files\toolfence`
	case "darwin":
		return "/Library/Application Support/toolfence"
	}
	return "/etc/toolfence"
}

// GuardLock returns the lock of a guard that is started in a folder: the one that was named, the machine's, the project's or the user's.
func (s Settings) GuardLock(folder string) GuardLock {
	if s.Lock != "" {
		path, _ := filepath.Abs(s.Lock) // without a current folder, no file has the empty name
		return GuardLock{Path: path}
	}
	return findLock(managedFolder(), folder)
}

func findLock(managed, folder string) GuardLock {
	if path := filepath.Join(managed, defaultLock); mayExist(path) {
		return GuardLock{Path: path, IsManaged: true}
	}
	// A folder above the repository is not the project's, and may be anybody's.
	root := repositoryOf(folder)
	for ; folder != ""; folder = filepath.Dir(folder) {
		if path := filepath.Join(folder, defaultLock); mayExist(path) {
			return GuardLock{Path: path}
		}
		if root == "" || folder == root {
			break
		}
	}
	path, _ := stateFolder(defaultLock) // without a home folder there is no such lock
	return GuardLock{Path: path}
}

// repositoryOf returns the root of the repository that holds a folder, or "".
func repositoryOf(folder string) string {
	for above := ""; folder != above; above, folder = folder, filepath.Dir(folder) {
		if mayExist(filepath.Join(folder, ".git")) {
			return folder
		}
	}
	return ""
}

// mayExist is true of a lock that cannot be reached too, which must not give way to a lesser one.
func mayExist(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}
