package app

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/inventory"
	"github.com/toolfence/toolfence/internal/runs/merge"
	"github.com/toolfence/toolfence/internal/vocab/problem"
	"github.com/toolfence/toolfence/report"
)

// Reports are the files that are to be merged: all of them scans, or all inventories.
type Reports struct {
	// Paths are those of the files, with each folder's in its place.
	Paths []string

	scans       []*report.Run
	inventories []*inventory.Inventory
	// unread names the files that could not be read.
	unread []report.Problem
}

// ReadReports reads each file once, since it may be a pipe. A folder stands for the JSON files in it.
// Among inventories, a file that cannot be read does not keep the others from being merged.
func ReadReports(paths []string) (*Reports, error) {
	r := &Reports{}
	for _, path := range paths {
		files, err := filesAt(path)
		if err != nil {
			return nil, err
		}
		r.Paths = append(r.Paths, files...)
	}
	var firstScan, firstInventory string
	var firstFailure error
	for _, path := range r.Paths {
		if err := r.read(path); err != nil {
			err = fmt.Errorf("%s: %w", path, err)
			if errors.Is(err, inventory.ErrNewer) {
				return nil, err
			}
			firstFailure = cmp.Or(firstFailure, err)
			cause, _, _ := strings.Cut(err.Error(), "; ")
			r.noteUnread(report.Problem{Code: problem.Unreadable, Message: cause, Remediation: takeAgain})
		}
		if firstScan == "" && r.scans != nil {
			firstScan = path
		}
		if firstInventory == "" && r.AreInventories() {
			firstInventory = path
		}
		if firstScan != "" && firstInventory != "" {
			return nil, fmt.Errorf("%s is a scan's report and %s is an inventory; merge each kind by itself", firstScan, firstInventory)
		}
	}
	if !r.AreInventories() && firstFailure != nil {
		return nil, firstFailure
	}
	return r, nil
}

const takeAgain = "Write it again with toolfence inventory --json."

func filesAt(path string) ([]string, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, nil // reading it says what is wrong
	}
	names, _ := fs.Glob(os.DirFS(path), "*.json") // the pattern is ours
	if len(names) == 0 {
		return nil, fmt.Errorf("%s is a folder without a .json file; give reports that were written with --json", path)
	}
	for i, name := range names {
		names[i] = filepath.Join(path, name)
	}
	return names, nil
}

func (r *Reports) read(path string) error {
	text, err := merge.ReadText(path)
	if err != nil {
		return err
	}
	if !inventory.Is(text) {
		run, err := merge.Parse(path, text)
		if err == nil {
			r.scans = append(r.scans, run)
		}
		return err
	}
	inventories, unread, err := inventory.Parse(text)
	if err != nil && !errors.Is(err, inventory.ErrNewer) {
		return fmt.Errorf("%w; write it again with toolfence inventory --json", err)
	}
	r.inventories = append(r.inventories, inventories...)
	for _, p := range unread {
		r.noteUnread(p)
	}
	return err
}

func (r *Reports) noteUnread(p report.Problem) {
	if !slices.Contains(r.unread, p) {
		r.unread = append(r.unread, p)
	}
}

// AreInventories tells which of MergeInventories and MergeScans applies.
func (r *Reports) AreInventories() bool { return r.inventories != nil }

// MergeInventories also returns the owners that were given more than once.
func (r *Reports) MergeInventories() (*inventory.Fleet, []string) {
	return inventory.Merge(r.inventories, r.unread)
}

// MergeScans keeps the strictest threshold among them in place of one that is nil.
func (r *Reports) MergeScans(failOn *report.Threshold, minScore *int) (*Result, error) {
	if len(r.scans) == 0 {
		return nil, errors.New("these files list no machine; write inventories with toolfence inventory --json")
	}
	run, err := merge.Join(r.scans, r.Paths)
	if err != nil {
		return nil, err
	}
	if failOn != nil {
		run.FailOn = *failOn
	}
	if minScore != nil {
		run.MinScore = *minScore
	}
	return &Result{Run: run, Verdict: run.Verdict()}, nil
}
