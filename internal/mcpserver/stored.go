package mcpserver

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/toolfence/toolfence/internal/runs"
	"github.com/toolfence/toolfence/report"
)

type runQuery struct {
	Kind   string   `json:"kind,omitempty" jsonschema:"scan, probe or memcheck."`
	Status string   `json:"status,omitempty" jsonschema:"pass, fail or incomplete."`
	Labels []string `json:"labels,omitempty" jsonschema:"Labels that a run must all have."`
	Offset uint     `json:"offset,omitempty" jsonschema:"How many to skip."`
}

type listedRun struct {
	ID       string        `json:"id"`
	Kind     string        `json:"kind"`
	Status   string        `json:"status"`
	Target   string        `json:"target"`
	Labels   []string      `json:"labels,omitempty"`
	StoredAt string        `json:"storedAt"`
	Counts   report.Counts `json:"counts"`
}

type runList struct {
	Runs       []listedRun `json:"runs"`
	Total      int         `json:"total"`
	Unreadable int         `json:"unreadable"`
}

func pageOf[T any](all []T, offset uint) []T {
	if offset >= uint(len(all)) {
		return nil
	}
	return firstOf(all[offset:], maxFindings)
}

func (s *service) listRuns(_ context.Context, in runQuery) (runList, error) {
	all, unread, err := s.Runs.List(runs.Filter{Kind: in.Kind, Status: in.Status, Labels: in.Labels})
	list := runList{Runs: []listedRun{}, Total: len(all), Unreadable: len(unread)}
	for _, run := range pageOf(all, in.Offset) {
		listed := listedRun{
			ID:       run.ID,
			Kind:     run.Kind,
			Status:   run.Status,
			Target:   untrustedName(run.Target),
			StoredAt: run.StoredAt.Format(time.RFC3339),
			Counts:   run.Counts,
		}
		for _, label := range run.Labels {
			listed.Labels = append(listed.Labels, untrustedName(label))
		}
		list.Runs = append(list.Runs, listed)
	}
	return list, err
}

type runName struct {
	Run string `json:"run" jsonschema:"A run's id, or latest."`
}

func (s *service) getReport(_ context.Context, in runName) (verdict, error) {
	summary, run, err := s.Runs.Open(in.Run)
	if err != nil {
		return verdict{}, err
	}
	return s.verdictOf(run, summary, maxFindings), nil
}

type findingQuery struct {
	Run      string `json:"run" jsonschema:"A run's id, or latest."`
	Severity string `json:"severity,omitempty" jsonschema:"The lowest severity to list."`
	Kind     string `json:"kind,omitempty" jsonschema:"A check or a rule, such as prompt-injection or invalid-write."`
	File     string `json:"file,omitempty" jsonschema:"Part of a file's name."`
	Function string `json:"function,omitempty" jsonschema:"Part of a function's or a tool's name."`
	Offset   uint   `json:"offset,omitempty" jsonschema:"How many to skip."`
}

type findingList struct {
	Findings []finding `json:"findings"`
	Total    int       `json:"total"`
	Complete bool      `json:"complete"`
}

func (s *service) listFindings(_ context.Context, in findingQuery) (findingList, error) {
	filter := runs.FindingFilter{Kind: in.Kind, File: in.File, Function: in.Function}
	if err := filter.Severity.UnmarshalText([]byte(cmp.Or(in.Severity, "info"))); err != nil {
		return findingList{}, err
	}
	_, run, err := s.Runs.Open(in.Run)
	if err != nil {
		return findingList{}, err
	}
	all := slices.DeleteFunc(worstFirst(runs.Findings(run)), func(f report.Finding) bool { return !filter.Admits(f) })
	return findingList{Findings: s.findingsOf(pageOf(all, in.Offset), maxFindings), Total: len(all), Complete: run.Complete}, nil
}

type runPair struct {
	Before string `json:"before" jsonschema:"The earlier run's id."`
	After  string `json:"after" jsonschema:"The later run's id."`
}

type comparison struct {
	Fixed      findingList `json:"fixed"`
	New        findingList `json:"new"`
	Persistent findingList `json:"persistent"`
	Untested   findingList `json:"untested" jsonschema:"Those that the later run did not look for."`
}

func (s *service) compareRuns(_ context.Context, in runPair) (comparison, error) {
	c, err := s.Runs.Compare(in.Before, in.After)
	list := func(all []report.Finding) findingList {
		return findingList{Findings: s.findingsOf(all, maxFindings), Total: len(all), Complete: c.Complete}
	}
	return comparison{Fixed: list(c.Fixed), New: list(c.New), Persistent: list(c.Persistent), Untested: list(c.Untested)}, err
}
