// Package runs keeps the reports and raw output of past runs.
package runs

import (
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolfence/toolfence/internal/host/textfile"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/internal/vocab"
	"github.com/toolfence/toolfence/render"
	"github.com/toolfence/toolfence/report"
)

const (
	formatVersion = 1
	idLayout      = "20060102-150405"
	summaryFile   = "run.json"
	reportFile    = "report.json"
	draftPrefix   = ".draft-"

	maxArtifactBytes     = 4 << 20
	maxAllArtifactsBytes = 32 << 20
	maxReportBytes       = 64 << 20
)

var (
	kinds    = []string{vocab.RunScan, vocab.RunProbe, vocab.RunMemcheck}
	statuses = []string{report.Pass: "pass", report.Fail: "fail", report.Incomplete: "incomplete"}
)

// StatusOf names a run's verdict.
func StatusOf(run *report.Run) string { return statuses[run.Verdict()] }

// TargetOf names a run's one target, or counts them.
func TargetOf(run *report.Run) string {
	if len(run.Servers) == 1 {
		return run.Servers[0].Target
	}
	return fmt.Sprintf("%d targets", len(run.Servers))
}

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

// ArtifactNames returns the names of the run's raw output.
func (s Summary) ArtifactNames() []string {
	var names []string
	for _, artifact := range s.Artifacts {
		names = append(names, artifact.Name)
	}
	return names
}

// Save stores a run whole or not at all, and sets its RunID. The artifacts must have been masked.
func (s Store) Save(kind string, run *report.Run, artifacts map[string][]byte, labels []string) (Summary, error) {
	now := time.Now().UTC()
	files, kept := truncate(artifacts)
	summary := Summary{
		FormatVersion: formatVersion,
		ID:            now.Format(idLayout) + "-" + strings.ToLower(rand.Text()[:6]),
		Kind:          kind,
		Status:        StatusOf(run),
		Target:        TargetOf(run),
		Labels:        masked(labels),
		StoredAt:      now,
		Counts:        run.Counts,
		Artifacts:     kept,
	}
	run.RunID = summary.ID
	err := addRecords(files, summary, run)
	if err == nil {
		err = s.write(summary.ID, files)
	}
	if err != nil {
		run.RunID = ""
		return Summary{}, fmt.Errorf("the run was not stored in %s: %w", s.Dir, textfile.Cause(err))
	}
	return summary, nil
}

// truncate cuts each artifact to its limit, and all together to theirs.
func truncate(artifacts map[string][]byte) (files map[string][]byte, kept []Artifact) {
	files = map[string][]byte{}
	room := maxAllArtifactsBytes
	for _, name := range slices.Sorted(maps.Keys(artifacts)) {
		content := artifacts[name]
		size := min(len(content), maxArtifactBytes, room)
		room -= size
		files[name] = content[:size]
		kept = append(kept, Artifact{Name: name, Bytes: size, Truncated: size < len(content)})
	}
	return files, kept
}

// addRecords adds the report and the summary to a run's files.
func addRecords(files map[string][]byte, summary Summary, run *report.Run) (err error) {
	if files[reportFile], err = render.JSON(run); err != nil {
		return err
	}
	if len(files[reportFile]) > maxReportBytes {
		return errors.New("its report is larger than 64 MiB")
	}
	// A target or a label may be any bytes.
	files[summaryFile], err = json.Marshal(summary, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true),
		jsontext.EscapeForHTML(true), jsontext.EscapeForJS(true))
	return err
}

func masked(labels []string) []string {
	shown := []string{}
	for _, label := range labels {
		shown = append(shown, secret.Masker{}.Mask(label))
	}
	return shown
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
