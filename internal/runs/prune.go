package runs

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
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
func (s Store) Remove(names []string) (err error) {
	ids := slices.Clone(names)
	for i, name := range names {
		if _, missing := os.Stat(filepath.Join(s.Dir, name, summaryFile)); missing != nil || filepath.Base(name) != name || strings.HasPrefix(name, ".") {
			if ids[i], err = s.resolve(name); err != nil {
				return err
			}
		}
	}
	entries, _ := os.ReadDir(s.Dir) // without them there are no drafts
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasPrefix(entry.Name(), draftPrefix) && time.Since(info.ModTime()) > time.Hour {
			ids = append(ids, entry.Name())
		}
	}
	for _, id := range ids {
		err = errors.Join(err, os.RemoveAll(filepath.Join(s.Dir, id)))
	}
	return err
}
