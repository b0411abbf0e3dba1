// Package runs keeps the reports and raw output of past runs.
package runs

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/toolfence/toolfence/internal/merge"
	"github.com/toolfence/toolfence/internal/textfile"
	"github.com/toolfence/toolfence/render"
	"github.com/toolfence/toolfence/report"
)

const (
	formatVersion           = 1
	summaryFile, reportFile = "run.json", "report.json"

	maxArtifactBytes, maxArtifactsBytes, maxReportBytes = 4 << 20, 32 << 20, 64 << 20
)

// The kinds and statuses of a run. A status's index is its exit code.
var (
	Kinds    = []string{"scan", "probe", "memcheck"}
	Statuses = []string{"pass", "fail", "incomplete"}
)

// Store is a private folder with a folder for each run.
type Store struct{ Dir string }

// Summary is what a list shows of a run. Its Target may come from a hostile configuration.
type Summary struct {
	FormatVersion int           `json:"formatVersion"`
	ID            string        `json:"id"`
	Kind          string        `json:"kind"`
	Status        string        `json:"status"`
	Target        string        `json:"target"`
	Labels        []string      `json:"labels"`
	StoredAt      time.Time     `json:"storedAt"`
	Counts        report.Counts `json:"counts"`
	Artifacts     []Artifact    `json:"artifacts"`
}

// Artifact is one file of raw output.
type Artifact struct {
	Name      string `json:"name"`
	Bytes     int    `json:"bytes"`
	Truncated bool   `json:"truncated"`
}

// Save stores a run whole or not at all, and sets its RunID. The artifacts must have been masked.
func (s Store) Save(kind string, run *report.Run, artifacts map[string][]byte, labels []string) (Summary, error) {
	now := time.Now().UTC()
	summary := Summary{
		FormatVersion: formatVersion, ID: now.Format("20060102-150405-") + strings.ToLower(rand.Text()[:6]), Kind: kind, Status: Statuses[run.Verdict()],
		Target: fmt.Sprint(len(run.Servers), " targets"), Labels: append([]string{}, labels...), StoredAt: now, Counts: run.Counts, Artifacts: []Artifact{},
	}
	if len(run.Servers) == 1 {
		summary.Target = run.Servers[0].Target
	}
	files, left := map[string][]byte{}, maxArtifactsBytes
	for _, name := range slices.Sorted(maps.Keys(artifacts)) {
		kept := artifacts[name][:min(len(artifacts[name]), maxArtifactBytes, left)]
		files[name], left = kept, left-len(kept)
		summary.Artifacts = append(summary.Artifacts, Artifact{name, len(kept), len(kept) < len(artifacts[name])})
	}
	run.RunID = summary.ID
	var err error
	if files[reportFile], err = render.JSON(run); err == nil && len(files[reportFile]) > maxReportBytes {
		err = errors.New("its report is larger than 64 MiB")
	}
	files[summaryFile], _ = json.MarshalIndent(summary, "", "  ") // it holds only plain values
	if err == nil {
		err = s.write(summary.ID, files)
	}
	if err != nil {
		run.RunID = ""
		return Summary{}, fmt.Errorf("the run was not stored in %s: %w", s.Dir, textfile.Cause(err))
	}
	return summary, nil
}

func (s Store) write(id string, files map[string][]byte) error {
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return err
	}
	draft, err := os.MkdirTemp(s.Dir, draftPrefix)
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(draft) }()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(draft, name), content, 0o600); err != nil {
			return err
		}
	}
	return os.Rename(draft, filepath.Join(s.Dir, id))
}

const draftPrefix = ".draft-"

func (s Store) ids() (ids []string, err error) {
	entries, err := os.ReadDir(s.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read %s: %w; check that you own it", s.Dir, textfile.Cause(err))
	}
	for _, entry := range entries {
		if _, err := timeOf(entry.Name()); entry.IsDir() && err == nil {
			ids = append(ids, entry.Name())
		}
	}
	return ids, nil
}

func timeOf(id string) (time.Time, error) {
	const layout = "20060102-150405"
	return time.Parse(layout, id[:min(len(id), len(layout))])
}

func (s Store) summary(id string) (summary Summary, err error) {
	text, err := textfile.Read(filepath.Join(s.Dir, id, summaryFile), maxArtifactBytes)
	if err == nil {
		err = json.Unmarshal(text, &summary)
	}
	switch {
	case summary.FormatVersion > formatVersion:
		return summary, fmt.Errorf("the run %s was stored by a newer toolfence; upgrade this one", id)
	case err != nil || summary.ID != id || !slices.Contains(Kinds, summary.Kind) || !slices.Contains(Statuses, summary.Status):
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
	if name == "latest" && len(ids) > 0 {
		if all, _, _ := s.List(Filter{}); len(all) > 0 {
			return all[0].ID, nil
		}
	}
	ids = slices.DeleteFunc(ids, func(id string) bool {
		return name == "" || !strings.HasPrefix(id, name) && !strings.HasSuffix(id, name)
	})
	switch {
	case err != nil:
		return "", err
	case len(ids) == 0:
		return "", fmt.Errorf("there is no run %.60s; toolfence runs list shows those that there are", name)
	case len(ids) > 1:
		return "", fmt.Errorf("%d runs match %s; give more of the id", len(ids), name)
	}
	return ids[0], nil
}

// Open returns a run and its report.
func (s Store) Open(name string) (Summary, *report.Run, error) {
	id, err := s.resolve(name)
	if err != nil {
		return Summary{}, nil, err
	}
	summary, err := s.summary(id)
	if err != nil {
		return summary, nil, err
	}
	run, err := merge.Read(filepath.Join(s.Dir, id, reportFile))
	if err != nil {
		return summary, nil, fmt.Errorf("cannot read the report of the run %s: %w", id, err)
	}
	return summary, run, nil
}

// Artifact returns one file of a run's raw output.
func (s Store) Artifact(run, name string) ([]byte, error) {
	id, err := s.resolve(run)
	if err != nil {
		return nil, err
	}
	summary, err := s.summary(id)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, artifact := range summary.Artifacts {
		if names = append(names, artifact.Name); artifact.Name == name && filepath.Base(name) == name {
			return os.ReadFile(filepath.Join(s.Dir, id, name))
		}
	}
	return nil, fmt.Errorf("the run %s has no artifact %.60s; it has: %s", id, name, cmp.Or(strings.Join(names, ", "), "none"))
}
