package runs

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Stale returns the runs that are not among the newest few, and are older than some age.
func (s Store) Stale(filter Filter, keep int, age time.Duration) (ids []string, err error) {
	all, _, err := s.List(filter)
	for _, summary := range all[min(keep, len(all)):] {
		if time.Since(summary.StoredAt) >= age {
			ids = append(ids, summary.ID)
		}
	}
	return ids, err
}

// Remove deletes runs, damaged ones too, and what a crash left half written. It deletes none unless it finds all.
func (s Store) Remove(names []string) error {
	folders := s.abandonedDrafts()
	for _, name := range names {
		if s.isRunFolder(name) {
			folders = append(folders, name)
			continue
		}
		id, err := s.resolve(name)
		if err != nil {
			return err
		}
		folders = append(folders, id)
	}
	var failures []error
	for _, folder := range folders {
		failures = append(failures, os.RemoveAll(filepath.Join(s.Dir, folder)))
	}
	return errors.Join(failures...)
}

// isRunFolder reports whether a name is exactly that of a run's folder, and no path to somewhere else.
func (s Store) isRunFolder(name string) bool {
	if filepath.Base(name) != name || strings.HasPrefix(name, ".") {
		return false
	}
	_, err := os.Stat(filepath.Join(s.Dir, name, summaryFile))
	return err == nil
}

func (s Store) abandonedDrafts() []string {
	var drafts []string
	entries, _ := os.ReadDir(s.Dir) // without them there are no drafts
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && strings.HasPrefix(entry.Name(), draftPrefix) && time.Since(info.ModTime()) > time.Hour {
			drafts = append(drafts, entry.Name())
		}
	}
	return drafts
}
