package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"
	"unicode/utf8"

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

func page[T any](all []T, offset uint) []T {
	all = all[min(offset, uint(len(all))):]
	return all[:min(len(all), maxFindings)]
}

func (s *service) listRuns(_ context.Context, in runQuery) (runList, error) {
	all, unread, err := s.Store.List(runs.Filter{Kind: in.Kind, Status: in.Status, Labels: in.Labels})
	list := runList{[]listedRun{}, len(all), len(unread)}
	for _, run := range page(all, in.Offset) {
		for i, label := range run.Labels {
			run.Labels[i] = name(label)
		}
		list.Runs = append(list.Runs, listedRun{run.ID, run.Kind, run.Status, name(run.Target), run.Labels, run.StoredAt.Format(time.RFC3339), run.Counts})
	}
	return list, err
}

type runName struct {
	Run string `json:"run" jsonschema:"A run's id, or latest."`
}

func (s *service) getReport(_ context.Context, in runName) (verdict, error) {
	summary, run, err := s.Store.Open(in.Run)
	if err != nil {
		return verdict{}, err
	}
	return s.verdictOf(summary, run, maxFindings), nil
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
	_, run, err := s.Store.Open(in.Run)
	if err != nil {
		return findingList{}, err
	}
	all := slices.DeleteFunc(runs.Findings(run), func(f report.Finding) bool { return !filter.Admits(f) })
	return findingList{s.findingsOf(page(all, in.Offset), maxFindings), len(all), run.Complete}, nil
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
	c, err := s.Store.Compare(in.Before, in.After)
	list := func(all []report.Finding) findingList {
		return findingList{s.findingsOf(all, maxFindings), len(all), c.Complete}
	}
	return comparison{list(c.Fixed), list(c.New), list(c.Persistent), list(c.Untested)}, err
}

type artifactQuery struct {
	Run    string `json:"run" jsonschema:"A run's id, or latest."`
	Name   string `json:"name" jsonschema:"The artifact's name, such as catalog.json."`
	Offset uint   `json:"offset,omitempty" jsonschema:"The byte to start at."`
}

type artifactPage struct {
	Text       string `json:"text"`
	Bytes      int    `json:"bytes" jsonschema:"The size of the whole artifact."`
	NextOffset int    `json:"nextOffset,omitempty"`
}

func (s *service) readArtifact(_ context.Context, in artifactQuery) (artifactPage, error) {
	const pageBytes = 8 << 10
	content, err := s.Store.Artifact(in.Run, in.Name)
	if err != nil {
		return artifactPage{}, err
	} else if in.Offset > uint(len(content)) {
		return artifactPage{}, errors.New("the offset is past the artifact's end")
	}
	start := int(in.Offset)
	end := min(start+pageBytes, len(content))
	for end < len(content) && end > start+pageBytes-utf8.UTFMax && !utf8.RuneStart(content[end]) {
		end--
	}
	return artifactPage{untrusted(string(content[start:end]), pageBytes), len(content), end % max(len(content), 1)}, nil
}
