package app

import (
	"errors"
	"strings"
	"time"

	"github.com/toolfence/toolfence/internal/runs"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/report"
)

// ShowRun returns a stored report with the findings that pass a filter. To show a run passes, whatever the run found.
func ShowRun(store runs.Store, name string, filter runs.FindingFilter) (*Result, error) {
	const mostArtifactsShown = 8
	summary, run, err := store.Open(name)
	if err != nil {
		return nil, err
	}
	if hidden := filter.Narrow(run); hidden > 0 {
		run.Notices = append(run.Notices, "the filter hides "+words.Count(hidden, "finding"))
	}
	if names := summary.ArtifactNames(); len(names) > 0 {
		run.Notices = append(run.Notices, "raw output (--artifact NAME): "+words.Some(names, mostArtifactsShown, strings.Clone))
	}
	return &Result{Run: run, Verdict: report.Pass, Stored: summary}, nil
}

// Pruning chooses the runs to remove: by their names, or else by age and number among those that pass a filter.
type Pruning struct {
	Names  []string
	Filter runs.Filter
	// OlderThan is zero, and Keep is nil, if it was not given.
	OlderThan time.Duration
	Keep      *int
}

// PruneRuns removes stored runs, and returns how many.
func PruneRuns(store runs.Store, p Pruning) (removed int, err error) {
	hasNames := len(p.Names) > 0
	hasRule := p.OlderThan > 0 || p.Keep != nil
	if hasNames && !p.Filter.IsEmpty() {
		return 0, errors.New("name the runs to remove, or choose them with flags, not both")
	}
	if hasNames == hasRule {
		return 0, errors.New("name the runs to remove, or give --older-than AGE or --keep N; --keep 0 removes all")
	}
	names := p.Names
	if hasRule {
		keep := 0
		if p.Keep != nil {
			keep = *p.Keep
		}
		if names, err = store.Stale(p.Filter, keep, p.OlderThan); err != nil {
			return 0, err
		}
	}
	return len(names), store.Remove(names)
}
