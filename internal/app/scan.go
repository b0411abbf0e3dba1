package app

import (
	"context"
	"errors"
	"slices"

	"github.com/toolfence/toolfence/internal/scan"
	"github.com/toolfence/toolfence/internal/target"
	"github.com/toolfence/toolfence/internal/vocab"
	"github.com/toolfence/toolfence/internal/vocab/problem"
)

// Scan scans the targets, and compares each with the lock or its baseline.
func (j *Job) Scan(ctx context.Context) (*Result, error) {
	if err := j.settings.trackDrift(j.scanner, j.HasLive()); err != nil {
		return nil, err
	}
	outcomes := j.scanner.ScanAll(ctx, j.Targets)
	if j.settings.Shard.IsValid() {
		j.Setups = slices.DeleteFunc(j.Setups, func(t target.Target) bool { return !target.InShard(t, j.settings.Shard) })
	}
	j.setups = j.scanner.JudgeSetups(ctx, j.Setups)
	result := j.conclude(vocab.RunScan, false, outcomes...)
	result.Catalog = firstCatalog(outcomes)
	return result, nil
}

func firstCatalog(outcomes []scan.Outcome) []byte {
	if len(outcomes) == 0 {
		return nil
	}
	return outcomes[0].Catalog
}

// SaveBaselines is to be called once the report is out, so that no drift is recorded unseen.
func (r *Result) SaveBaselines() error {
	var failures []error
	for _, outcome := range r.outcomes {
		if outcome.SaveBaseline == nil {
			continue
		}
		if err := outcome.SaveBaseline(); err != nil {
			failures = append(failures, problem.WithRemedy(err, "choose another folder with --baseline-dir, or pass --no-baseline"))
		}
	}
	return errors.Join(failures...)
}
