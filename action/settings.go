package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/internal/config/policy"
)

const defaultConfig, defaultLock = "toolfence.yaml", "toolfence.lock"

// settings are the flags that say where a scan's settings come from.
type settings struct {
	flags  []string
	copies []temporaryCopy
	// base is the folder for files of the base branch.
	base string
}

// temporaryCopy is a file or folder that stands in for one of the repository's.
type temporaryCopy struct{ path, original string }

// chooseSettings takes policy and signatures from the base branch, so that a pull request cannot waive itself.
// Targets and lock are the pull request's, since that is how a change is made and approved.
func chooseSettings(pull *pullRequest, folder string, log io.Writer) (*settings, error) {
	s := &settings{base: filepath.Join(folder, "base")}
	if config := input("CONFIG"); config != defaultConfig {
		s.flags = append(s.flags, "--config="+config)
	}
	if lock := input("LOCK"); lock != defaultLock {
		s.flags = append(s.flags, "--lock="+lock)
	}
	if pull == nil {
		return s, nil
	}
	if input("SETTINGS_FROM") == "base" {
		if err := s.addPolicy(pull); err != nil {
			return nil, err
		}
	}
	return s, s.addBaseLock(pull, log)
}

func (s *settings) addPolicy(pull *pullRequest) error {
	// Even if the base branch has none, an empty one must keep the checkout's policy from being used.
	copied, found, err := s.copyFromBase(pull, input("CONFIG"), "policy.yaml")
	if err == nil && !found && input("CONFIG") == defaultConfig {
		copied, _, err = s.copyFromBase(pull, "toolfence.yml", "policy.yml")
	}
	if err != nil {
		return err
	}
	s.flags = append(s.flags, "--policy="+copied)
	for _, folder := range policy.SignatureFolders(copied) {
		if !filepath.IsLocal(folder) {
			continue // it is no part of the repository
		}
		if err := s.copyFolder(pull, path.Clean(filepath.ToSlash(folder))); err != nil {
			return fmt.Errorf("cannot read the signatures in %s from the base branch: %w", folder, err)
		}
	}
	return nil
}

func (s *settings) addBaseLock(pull *pullRequest, log io.Writer) error {
	copied, found, err := s.copyFromBase(pull, input("LOCK"), "base.lock")
	if err != nil {
		return err
	}
	// The pull request may be what repairs it.
	if _, err := baseline.ReadLock(copied); found && err != nil {
		annotate(log, "warning", errors.New("the base branch's lock cannot be read, so every approval is shown as new"))
		if err := os.WriteFile(copied, []byte(`{"formatVersion": 1, "servers": []}`), 0o600); err != nil {
			return err
		}
	}
	s.flags = append(s.flags, "--base-lock="+copied)
	return nil
}

// copyFromBase writes an empty file if the base branch has none.
func (s *settings) copyFromBase(pull *pullRequest, original, name string) (copied string, found bool, err error) {
	original = filepath.ToSlash(filepath.Clean(original))
	content, found, err := pull.fileInBase(original)
	if err != nil {
		return "", false, fmt.Errorf("cannot read %s from the base branch; the token needs contents: read: %w", original, err)
	}
	copied = filepath.ToSlash(filepath.Join(s.base, name))
	s.copies = append(s.copies, temporaryCopy{path: copied, original: original})
	return copied, found, writeWithFolder(copied, content)
}

func (s *settings) copyFolder(pull *pullRequest, folder string) error {
	entries, err := pull.folderInBase(folder)
	if err != nil {
		return err
	}
	for _, e := range entries {
		original := path.Join(folder, path.Base(e.Name))
		switch {
		case e.Type == "dir":
			err = s.copyFolder(pull, original)
		case slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(path.Ext(e.Name))):
			_, _, err = s.copyFromBase(pull, original, original)
		}
		if err != nil {
			return err
		}
	}
	return os.MkdirAll(filepath.Join(s.base, folder), 0o700)
}

func writeWithFolder(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o600)
}
