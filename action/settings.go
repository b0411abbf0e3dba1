package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// settings returns the flags for the configuration and the lock. The configuration is the base branch's, so
// that a pull request cannot waive itself. The lock is the pull request's, since that is how a change is
// approved; but deleting it does not switch approval off.
func settings(pull *pullRequest, folder string) (flags []string, err error) {
	config, lock := input("CONFIG"), input("LOCK")
	fromBase := pull != nil && input("SETTINGS_FROM") == "base"
	if fromBase {
		// Even if the base branch has none, an empty one must keep the checkout's from being found.
		if config, _, err = pull.copyFromBase(config, folder); err != nil {
			return nil, err
		}
	}
	if exists(config) || config != "toolfence.yaml" {
		flags = append(flags, "--config="+config)
	}
	if !exists(lock) && fromBase {
		copied, found, err := pull.copyFromBase(lock, folder)
		if err != nil {
			return nil, err
		}
		if found {
			lock = copied
		}
	}
	if exists(lock) || lock != "toolfence.lock" {
		flags = append(flags, "--lock="+lock)
	}
	return flags, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// copyFromBase writes an empty file if the base branch has none.
func (p *pullRequest) copyFromBase(path, folder string) (copied string, found bool, err error) {
	content, found, err := p.fileInBase(filepath.ToSlash(filepath.Clean(path)))
	if err != nil {
		return "", false, fmt.Errorf("cannot read %s from the base branch; the token needs contents: read: %w", path, err)
	}
	copied = filepath.Join(folder, "base-"+filepath.Base(path))
	return copied, found, os.WriteFile(copied, content, 0o600)
}
