package app

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/internal/vocab"
	"github.com/toolfence/toolfence/render"
	"github.com/toolfence/toolfence/report"
)

// DiffOptions hold what the command line alone says. The configuration's defaults are about scans,
// and here they would let different catalogs pass.
type DiffOptions struct {
	OnlyRisky bool
	// FailOn is nil to fail on every change that counts.
	FailOn *report.Threshold
}

func (o DiffOptions) threshold() report.Threshold {
	switch {
	case o.FailOn != nil:
		return *o.FailOn
	case o.OnlyRisky:
		return report.Threshold(report.Medium)
	}
	return report.Threshold(report.Low)
}

// Diff reports how the second of two targets differs from the first.
func (j *Job) Diff(ctx context.Context, options DiffOptions) (*Result, error) {
	if j.HasClientFiles() {
		return nil, errors.New("diff compares catalogs, not client configurations; save each server's with --save-catalog")
	}
	if len(j.Targets) != 2 {
		return nil, errors.New("a server.json that lists several packages is no one side of a diff; name one, as in npm:NAME@VERSION")
	}
	j.scanner.OnlyRiskyDrift = options.OnlyRisky
	server := j.scanner.Compare(ctx, j.Targets[0], j.Targets[1])
	run := report.NewRun([]*report.Server{server}, options.threshold())
	return &Result{Run: run, Verdict: run.Verdict(), Closing: diffClosing(server, run.Verdict())}, nil
}

func diffClosing(server *report.Server, verdict report.Verdict) *render.Closing {
	changes, compared := server.Findings, "the catalogs"
	if server.Transport == vocab.TransportSource {
		compared = "the releases"
	}
	if verdict == report.Incomplete {
		return &render.Closing{Word: "INCOMPLETE", Rest: compared + " could not be compared in full", Verdict: verdict}
	}
	if len(changes) == 0 {
		return &render.Closing{Word: "SAME", Rest: compared + " do not differ"}
	}
	risky := 0
	for _, change := range changes {
		if slices.ContainsFunc(change.ChangeKinds, report.ChangeKind.IsRisky) {
			risky++
		}
	}
	summary := fmt.Sprintf("%s, %d risky", words.Count(len(changes), "change"), risky)
	return &render.Closing{Word: "DIFFERENT", Rest: summary, Verdict: verdict}
}
