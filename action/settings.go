package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/toolfence/toolfence/baseline"
)

const defaultConfig, defaultLock = "toolfence.yaml", "toolfence.lock"

// settings are the files that a scan reads its configuration and its lock from.
type settings struct {
	config, lock string
	copies       []temporaryCopy
}

// temporaryCopy is a file that stands in for one of the repository's.
type temporaryCopy struct{ path, original string }

// chooseSettings takes the configuration from the base branch, so that a pull request cannot waive itself.
// The lock is the pull request's, since that is how a change is approved.
func chooseSettings(pull *pullRequest, folder string) (*settings, error) {
	s := &settings{config: input("CONFIG"), lock: input("LOCK")}
	if pull == nil || input("SETTINGS_FROM") != "base" {
		return s, nil
	}
	// Even if the base branch has none, an empty one must keep the checkout's from being found.
	copied, found, err := s.copyFromBase(pull, s.config, folder)
	if err == nil && !found && s.config == defaultConfig {
		copied, _, err = s.copyFromBase(pull, "toolfence.yml", folder)
	}
	if err != nil {
		return nil, err
	}
	s.config = copied
	baseLock, found, err := s.copyFromBase(pull, s.lock, folder)
	if err != nil {
		return nil, err
	}
	if found {
		s.keepApprovals(baseLock)
	}
	return s, nil
}

// keepApprovals sees to it that deleting the lock, or a catalog file's entry in it, does not switch approval off.
func (s *settings) keepApprovals(baseLock string) {
	if !exists(s.lock) {
		s.lock = baseLock
		return
	}
	base, baseErr := baseline.ReadLock(baseLock)
	own, err := baseline.ReadLock(s.lock)
	if baseErr != nil || err != nil {
		return // the scan reports a damaged lock, and a pull request may be what repairs the base branch's
	}
	dropped := slices.DeleteFunc(base.Approvals(), func(a *baseline.Approval) bool {
		_, err := os.Stat(a.Target)
		return err != nil || own.Find(a.Target) != nil
	})
	if len(dropped) > 0 {
		s.lock = baseLock + ".merged"
		// It goes first, because its path begins with that of the base branch's lock.
		s.copies = slices.Insert(s.copies, 0, temporaryCopy{path: s.lock, original: input("LOCK")})
		_, _ = baseline.Approve(s.lock, append(own.Approvals(), dropped...)) // without the file, the scan exits 2
	}
}

func (s *settings) flags() (flags []string) {
	if s.config != defaultConfig {
		flags = append(flags, "--config="+s.config)
	}
	if s.lock != defaultLock {
		flags = append(flags, "--lock="+s.lock)
	}
	return flags
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// copyFromBase writes an empty file if the base branch has none.
func (s *settings) copyFromBase(pull *pullRequest, path, folder string) (copied string, found bool, err error) {
	original := filepath.ToSlash(filepath.Clean(path))
	content, found, err := pull.fileInBase(original)
	if err != nil {
		return "", false, fmt.Errorf("cannot read %s from the base branch; the token needs contents: read: %w", path, err)
	}
	copied = filepath.ToSlash(filepath.Join(folder, "base-"+filepath.Base(path)))
	s.copies = append(s.copies, temporaryCopy{path: copied, original: original})
	return copied, found, os.WriteFile(copied, content, 0o600)
}
