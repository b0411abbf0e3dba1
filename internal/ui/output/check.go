package output

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// Check refuses before the work what would fail after it, or would overwrite the lock or an input.
func (o *Options) Check(lock string, inputs []string) error {
	if _, err := o.format(); err != nil {
		return err
	}
	for _, path := range o.Also {
		if _, err := formatOfFile(path); err != nil {
			return err
		}
	}
	if o.Catalog == stdout {
		return errors.New("--save-catalog needs a file; standard output is the report's")
	}
	return o.checkDestinations(lock, inputs)
}

func (o *Options) checkDestinations(lock string, inputs []string) error {
	inputs = append(slices.Clip(inputs), lock)
	taken := map[string]bool{absolute(lock): true}
	for _, path := range append([]string{o.Out, o.Catalog}, o.Also...) {
		if path == "" || path == stdout {
			continue
		}
		if taken[absolute(path)] {
			return fmt.Errorf("%s is named for two things; give each a file of its own", path)
		}
		taken[absolute(path)] = true
		if err := checkDestination(path, inputs); err != nil {
			return err
		}
	}
	return nil
}

func checkDestination(path string, inputs []string) error {
	if folder, err := os.Stat(filepath.Dir(path)); err != nil || !folder.IsDir() {
		return fmt.Errorf("cannot write %s: there is no folder %s; create it first", path, filepath.Dir(path))
	}
	existing, err := os.Stat(path)
	if err != nil {
		return nil // there is nothing to overwrite
	}
	if existing.IsDir() {
		return fmt.Errorf("cannot write %s: it is a folder; name a file", path)
	}
	for _, input := range inputs {
		if info, err := os.Stat(input); err == nil && info.Mode().IsRegular() && os.SameFile(info, existing) {
			return fmt.Errorf("%s is an input of this scan and would be overwritten; name another file", path)
		}
	}
	return nil
}

func absolute(path string) string {
	whole, _ := filepath.Abs(path) // without a current folder the write fails anyway
	return whole
}
