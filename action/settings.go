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
	// origins holds pairs of a temporary copy's path and the path of its original in the repository.
	origins []string
}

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
	if s.config = copied; err != nil {
		return nil, err
	}
	if copied, found, err = s.copyFromBase(pull, s.lock, folder); err == nil && found {
		s.keepApprovals(copied)
	}
	return s, err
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
		s.origins = append([]string{s.lock, input("LOCK")}, s.origins...)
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
	s.origins = append(s.origins, copied, original)
	return copied, found, os.WriteFile(copied, content, 0o600)
}
