package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/toolfence/toolfence/internal/scan"
)

// checkOutputs refuses before the scan what would fail after it, or would overwrite its input.
func (a *app) checkOutputs(targets []scan.Target) error {
	_, err := a.format()
	for _, path := range a.also {
		_, unknown := formatOfFile(path)
		err = cmp.Or(err, unknown)
	}
	switch {
	case err != nil:
		return err
	case a.saveCatalog != "" && (len(targets) != 1 || a.shard.part != nil):
		return errors.New("--save-catalog keeps one catalog; scan one target with it")
	case a.saveCatalog == "-":
		return errors.New("--save-catalog needs a file; standard output is the report's")
	}
	inputs := []string{a.config.Path, a.lockPath(), a.targetList}
	for _, file := range a.clientFiles {
		inputs = append(inputs, file.Path)
	}
	for _, target := range targets {
		if !target.IsLive() {
			inputs = append(inputs, target.LockName())
		}
	}
	taken := map[string]bool{absolute(a.lockPath()): true}
	for _, path := range append([]string{a.out, a.saveCatalog}, a.also...) {
		if path == "" || path == "-" {
			continue
		}
		if taken[absolute(path)] {
			return fmt.Errorf("%s is named for two things; give each a file of its own", path)
		}
		taken[absolute(path)] = true
		if folder, err := os.Stat(filepath.Dir(path)); err != nil || !folder.IsDir() {
			return fmt.Errorf("cannot write %s: there is no folder %s; create it first", path, filepath.Dir(path))
		}
		existing, err := os.Stat(path)
		if err != nil {
			continue
		}
		if existing.IsDir() {
			return fmt.Errorf("cannot write %s: it is a folder; name a file", path)
		}
		if slices.ContainsFunc(inputs, func(input string) bool {
			info, err := os.Stat(input)
			return err == nil && info.Mode().IsRegular() && os.SameFile(info, existing)
		}) {
			return fmt.Errorf("%s is an input of this scan and would be overwritten; name another file", path)
		}
	}
	return nil
}

func absolute(path string) string {
	whole, _ := filepath.Abs(path) // without a current folder the write fails anyway
	return whole
}
