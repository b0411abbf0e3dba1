package mcpserver

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/toolfence/toolfence/internal/dynamic/memcheck"
	"github.com/toolfence/toolfence/internal/runs"
	"github.com/toolfence/toolfence/internal/scan"
	"github.com/toolfence/toolfence/report"
)

// record does one piece of work when there is room for it, and stores its run.
func (s *service) record(ctx context.Context, kind string, labels []string, limit int, work func() scan.Outcome) (verdict, error) {
	if err := checkLabels(labels); err != nil {
		return verdict{}, err
	}
	select {
	case s.slots <- struct{}{}:
		defer func() { <-s.slots }()
	case <-ctx.Done():
		return verdict{}, ctx.Err()
	}
	outcome := work() // its baseline is never saved: an agent must not be able to accept drift
	servers := []*report.Server{outcome.Report}
	if at := slices.IndexFunc(outcome.Report.Errors, func(p report.Problem) bool { return p.Code == "private-address" }); at >= 0 {
		return verdict{}, errors.New("refused: " + outcome.Report.Errors[at].Message + ". " + outcome.Report.Errors[at].Remediation)
	}
	s.judging.Lock()
	s.Config.Apply(servers, time.Now())
	s.judging.Unlock()
	run := report.NewRun(servers, s.FailOn)
	run.Notices = outcome.Notices
	summary := runs.Summary{Target: outcome.Report.Target}
	if !s.KeepsNoRuns {
		if stored, err := s.Store.Save(kind, run, outcome.Artifacts, slices.Concat(s.Labels, labels)); err == nil {
			summary = stored
		} else {
			run.Add(nil, nil, []report.Problem{{Code: "not-stored", Message: err.Error(), Remediation: "Tell the operator."}})
		}
	}
	return s.verdictOf(summary, run, limit), nil
}

func (s *service) scan(ctx context.Context, in target, limit int) (verdict, error) {
	t, err := s.targetOf(in)
	if err != nil {
		return verdict{}, err
	}
	return s.record(ctx, "scan", in.Labels, limit, func() scan.Outcome { return s.Scanner.All(ctx, []scan.Target{t})[0] })
}

func (s *service) scanServer(ctx context.Context, in target) (verdict, error) {
	return s.scan(ctx, in, maxFindings)
}

func (s *service) quickScan(ctx context.Context, in target) (verdict, error) {
	const worst = 5
	return s.scan(ctx, in, worst)
}

type memcheckRequest struct {
	Binary       string   `json:"binary" jsonschema:"An executable within the workspace."`
	Args         []string `json:"args,omitempty" jsonschema:"Its arguments."`
	Analyzer     string   `json:"analyzer,omitempty" jsonschema:"valgrind (the default), asan or lsan."`
	Stdin        string   `json:"stdin,omitempty" jsonschema:"Its standard input."`
	Folder       string   `json:"folder,omitempty" jsonschema:"Its working folder, within the workspace. The default is its own."`
	Suppressions []string `json:"suppressions,omitempty" jsonschema:"Suppression files within the workspace."`
	TrackOrigins bool     `json:"trackOrigins,omitempty" jsonschema:"Whether to find where uninitialised values come from."`
	Leaks        string   `json:"leaks,omitempty" jsonschema:"possible (the default), definite or off."`
	Labels       []string `json:"labels,omitempty" jsonschema:"Labels for the stored run."`
}

// runMemcheck takes no raw options for the analyser, since some of those write files.
func (s *service) runMemcheck(ctx context.Context, in memcheckRequest) (_ verdict, err error) {
	if !s.AllowStdio {
		return verdict{}, errNoStdio
	}
	if in.Folder == "" {
		in.Folder = filepath.Dir(in.Binary)
	}
	paths := append([]string{in.Binary, in.Folder}, in.Suppressions...)
	for i := range paths {
		if paths[i], err = s.withinWorkspace(paths[i]); err != nil {
			return verdict{}, err
		}
	}
	t := scan.Command(append(paths[:1:1], in.Args...), nil).In(paths[1])
	options := memcheck.Options{Analyzer: in.Analyzer, Suppressions: paths[2:], TrackOrigins: in.TrackOrigins, Leaks: in.Leaks}
	return s.record(ctx, "memcheck", in.Labels, maxFindings, func() scan.Outcome { return s.Scanner.Memcheck(ctx, t, strings.NewReader(in.Stdin), options) })
}
