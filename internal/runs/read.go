package runs

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/toolfence/toolfence/internal/host/textfile"
	"github.com/toolfence/toolfence/internal/runs/merge"
	"github.com/toolfence/toolfence/report"
)

func (s Store) ids() (ids []string, err error) {
	entries, err := os.ReadDir(s.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read %s: %w; check that you own it", s.Dir, textfile.Cause(err))
	}
	for _, entry := range entries {
		if entry.IsDir() && isID(entry.Name()) {
			ids = append(ids, entry.Name())
		}
	}
	return ids, nil
}

func isID(name string) bool {
	_, err := time.Parse(idLayout, name[:min(len(name), len(idLayout))])
	return err == nil
}

func (s Store) summary(id string) (summary Summary, err error) {
	text, err := textfile.Read(filepath.Join(s.Dir, id, summaryFile), maxArtifactBytes)
	if err == nil {
		err = json.Unmarshal(text, &summary)
	}
	switch {
	case summary.FormatVersion > formatVersion:
		return summary, fmt.Errorf("the run %s was stored by a newer toolfence; upgrade this one", id)
	case err != nil || summary.ID != id || !slices.Contains(kinds, summary.Kind) || !slices.Contains(statuses, summary.Status):
		return summary, fmt.Errorf("the run %s is damaged; remove it with toolfence runs prune %[1]s", id)
	}
	return summary, nil
}

// List returns the runs that a filter lets through, the newest first, and why any could not be read.
func (s Store) List(filter Filter) (found []Summary, unread []error, err error) {
	if err := filter.check(); err != nil {
		return nil, nil, err
	}
	ids, err := s.ids()
	found = []Summary{}
	for _, id := range ids {
		if summary, err := s.summary(id); err != nil {
			unread = append(unread, err)
		} else if filter.admits(summary) {
			found = append(found, summary)
		}
	}
	slices.SortFunc(found, func(a, b Summary) int { return b.StoredAt.Compare(a.StoredAt) })
	return found, unread, err
}

// resolve takes an id, its start or its end, or "latest".
func (s Store) resolve(name string) (string, error) {
	ids, err := s.ids()
	if err != nil {
		return "", err
	}
	if name == "latest" && len(ids) > 0 {
		// Ids sort by the second, and a damaged run must not make an older one the latest.
		last := ids[len(ids)-1]
		if _, damage := s.summary(last); damage != nil {
			return last, nil
		}
		if all, _, _ := s.List(Filter{}); len(all) > 0 {
			return all[0].ID, nil
		}
	}
	ids = slices.DeleteFunc(ids, func(id string) bool {
		return name == "" || !strings.HasPrefix(id, name) && !strings.HasSuffix(id, name)
	})
	switch {
	case len(ids) == 0:
		return "", fmt.Errorf("there is no run %.60s; toolfence runs list shows those that there are", name)
	case len(ids) > 1:
		return "", fmt.Errorf("%d runs match %s; give more of the id", len(ids), name)
	}
	return ids[0], nil
}

func (s Store) find(name string) (Summary, error) {
	id, err := s.resolve(name)
	if err != nil {
		return Summary{}, err
	}
	return s.summary(id)
}

// Open returns a run and its report.
func (s Store) Open(name string) (Summary, *report.Run, error) {
	summary, err := s.find(name)
	if err != nil {
		return summary, nil, err
	}
	run, err := merge.Read(filepath.Join(s.Dir, summary.ID, reportFile))
	if err != nil {
		remedy := "upgrade, or remove it with toolfence runs prune " + summary.ID
		return summary, nil, fmt.Errorf("the report of the run %s is damaged, or from a newer toolfence; %s", summary.ID, remedy)
	}
	return summary, run, nil
}

// Artifact returns one file of a run's raw output.
func (s Store) Artifact(run, name string) ([]byte, error) {
	summary, err := s.find(run)
	if err != nil {
		return nil, err
	}
	names := summary.ArtifactNames()
	if !slices.Contains(names, name) || filepath.Base(name) != name {
		return nil, fmt.Errorf("the run %s has no artifact %.60s; it has: %s", summary.ID, name, cmp.Or(strings.Join(names, ", "), "none"))
	}
	content, err := os.ReadFile(filepath.Join(s.Dir, summary.ID, name))
	if err != nil {
		return nil, fmt.Errorf("cannot read %s of the run %s: %w; run it again", name, summary.ID, textfile.Cause(err))
	}
	return content, nil
}
