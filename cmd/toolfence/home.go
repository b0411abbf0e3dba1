package main

import (
	"os"
	"path/filepath"
)

// stateFolder returns where one kind of thing is kept under ~/.toolfence.
func stateFolder(name string) (string, error) {
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".toolfence", name), err
}
