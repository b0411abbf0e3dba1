package runs

import (
	"fmt"
	"slices"

	"github.com/toolfence/toolfence/report"
)

// Comparison says what became of each finding.
type Comparison struct {
	Before     string           `json:"before"`
	After      string           `json:"after"`
	Fixed      []report.Finding `json:"fixed"`
	New        []report.Finding `json:"new"`
	Persistent []report.Finding `json:"persistent"`
	// Untested are those of the first run whose tool the second did not call, or whose kind it did not look for.
	Untested []report.Finding `json:"untested"`
	// Complete is false if either run was not, so that a finding may only seem fixed or new.
	Complete bool `json:"complete"`
}

// Compare matches the findings of two runs of one kind.
func (s Store) Compare(before, after string) (Comparison, error) {
	old, oldRun, err := s.Open(before)
	if err != nil {
		return Comparison{}, err
	}
	next, nextRun, err := s.Open(after)
	if err != nil {
		return Comparison{}, err
	} else if old.Kind != next.Kind {
		return Comparison{}, fmt.Errorf("one run is a %s and the other a %s, which look for different things; compare two of one kind", old.Kind, next.Kind)
	}
	// An id holds the target, which a second build or deployment does not share.
	identify := func(f report.Finding) string {
		if old.Target == next.Target || old.Kind == "memcheck" {
			return f.ID
		}
		key := fmt.Sprint(f.RuleID, f.Item, f.Argument)
		if old.Kind == "scan" {
			key += f.Evidence
		}
		return key
	}
	none := []report.Finding{}
	c := Comparison{old.ID, next.ID, none, none, none, none, oldRun.Complete && nextRun.Complete}
	unmatched := map[string]int{}
	for _, f := range Findings(oldRun) {
		unmatched[identify(f)]++
	}
	for _, f := range Findings(nextRun) {
		if unmatched[identify(f)]--; unmatched[identify(f)] >= 0 {
			c.Persistent = append(c.Persistent, f)
		} else {
			c.New = append(c.New, f)
		}
	}
	for _, f := range Findings(oldRun) {
		if unmatched[identify(f)]--; unmatched[identify(f)] < 0 {
			continue
		}
		if slices.ContainsFunc(nextRun.Servers, func(server *report.Server) bool { return overlooks(server, f) }) {
			c.Untested = append(c.Untested, f)
		} else {
			c.Fixed = append(c.Fixed, f)
		}
	}
	return c, nil
}

// overlooks takes a tool that is gone for mended.
func overlooks(server *report.Server, f report.Finding) bool {
	isListed := slices.ContainsFunc(server.Tools, func(tool report.Tool) bool { return tool.Name == f.Tool })
	return f.Call != nil && isListed && !slices.Contains(server.CalledTools, f.Tool) || f.CheckID == "memory-safety" && !slices.Contains(server.MemoryKinds, f.Kind)
}
