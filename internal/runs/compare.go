package runs

import (
	"errors"
	"fmt"
	"slices"

	"github.com/toolfence/toolfence/internal/vocab"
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
	earlier, earlierRun, err := s.Open(before)
	if err != nil {
		return Comparison{}, err
	}
	later, laterRun, err := s.Open(after)
	if err != nil {
		return Comparison{}, err
	}
	if earlier.Kind != later.Kind {
		const reason = "which look for different things; compare two of one kind"
		return Comparison{}, fmt.Errorf("one run is a %s and the other a %s, %s", earlier.Kind, later.Kind, reason)
	}
	keyOf := keyFunction(earlier, later)
	c := Comparison{Before: earlier.ID, After: later.ID, Complete: earlierRun.Complete && laterRun.Complete}

	// Several findings may share a key, so the earlier ones are counted off.
	unmatched := map[string]int{}
	for _, f := range Findings(earlierRun) {
		unmatched[keyOf(f)]++
	}
	take := func(f report.Finding) bool {
		key := keyOf(f)
		unmatched[key]--
		return unmatched[key] >= 0
	}
	for _, f := range Findings(laterRun) {
		if take(f) {
			c.Persistent = append(c.Persistent, f)
		} else {
			c.New = append(c.New, f)
		}
	}
	for _, f := range Findings(earlierRun) {
		if !take(f) {
			continue
		}
		if slices.ContainsFunc(laterRun.Servers, func(server *report.Server) bool { return didNotLookFor(server, f) }) {
			c.Untested = append(c.Untested, f)
		} else {
			c.Fixed = append(c.Fixed, f)
		}
	}
	return c, nil
}

// Verdict fails if a new finding reaches a threshold. A comparison with an incomplete run is an error.
func (c Comparison) Verdict(failOn report.Threshold) (report.Verdict, error) {
	if !c.Complete {
		return report.Incomplete, errors.New("one of the runs is incomplete, so a finding may only seem fixed or new; run it again")
	}
	if slices.ContainsFunc(c.New, func(f report.Finding) bool { return failOn.Fails(f.Severity) }) {
		return report.Fail, nil
	}
	return report.Pass, nil
}

// keyFunction returns what identifies a finding in both runs. An id holds the target, which a second deployment does not share.
func keyFunction(earlier, later Summary) func(report.Finding) string {
	switch {
	case earlier.Target == later.Target, earlier.Kind == vocab.RunMemcheck:
		return func(f report.Finding) string { return f.ID }
	case earlier.Kind == vocab.RunScan:
		return func(f report.Finding) string { return fmt.Sprint(f.RuleID, f.Item, f.Argument) + f.Evidence }
	}
	return func(f report.Finding) string { return fmt.Sprint(f.RuleID, f.Item, f.Argument) }
}

// didNotLookFor reports whether a run could not have made a finding. A tool that is gone counts as fixed.
func didNotLookFor(server *report.Server, f report.Finding) bool {
	if f.CheckID == vocab.CheckMemorySafety && !slices.Contains(server.MemoryKinds, f.Kind) {
		return true
	}
	isListed := slices.ContainsFunc(server.Tools, func(tool report.Tool) bool { return tool.Name == f.Tool })
	return f.Call != nil && isListed && !slices.Contains(server.CalledTools, f.Tool)
}
