// Package runs keeps the reports and raw output of past runs.
package runs

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/toolfence/toolfence/internal/host/textfile"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/render"
	"github.com/toolfence/toolfence/report"
)

const (
	formatVersion           = 1
	idLayout                = "20060102-150405"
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
		FormatVersion: formatVersion, ID: now.Format(idLayout) + "-" + strings.ToLower(rand.Text()[:6]), Kind: kind, Status: Statuses[run.Verdict()],
		Target: fmt.Sprint(len(run.Servers), " targets"), Labels: masked(labels), StoredAt: now, Counts: run.Counts, Artifacts: []Artifact{},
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

const draftPrefix = ".draft-"
