// Package merge joins JSON reports, such as those of a fleet's shards.
package merge

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/vocab/problem"
	"github.com/toolfence/toolfence/report"
)

// Join returns one run made of the reports from the files at these paths. It is held to the strictest of their thresholds,
// and is incomplete if one of their shards is missing.
func Join(parts []*report.Run, paths []string) (*report.Run, error) {
	var servers []*report.Server
	for _, part := range parts {
		servers = append(servers, part.Servers...)
	}
	merged := report.NewRun(servers, 0)
	merged.IsFleet = len(parts) > 1 || parts[0].IsFleet
	for _, part := range parts {
		if part.FailOn != 0 && (merged.FailOn == 0 || part.FailOn < merged.FailOn) {
			merged.FailOn = part.FailOn
		}
		merged.MinScore = max(merged.MinScore, part.MinScore)
		addOwn(merged, part)
		// Every shard compares the same two locks.
		if part.Shard == nil || merged.Approvals == nil {
			merged.Approvals = append(merged.Approvals, part.Approvals...)
		}
		merged.Files = append(merged.Files, part.Files...)
		merged.Setups = append(merged.Setups, part.Setups...)
		merged.Notices = append(merged.Notices, part.Notices...)
	}
	slices.Sort(merged.Files)
	merged.Files = slices.Compact(merged.Files)
	slices.Sort(merged.Setups)
	merged.Setups = slices.Compact(merged.Setups)
	slices.Sort(merged.Notices)
	merged.Notices = slices.Compact(merged.Notices)
	missing, err := missingShards(parts, paths)
	if len(missing) > 0 {
		merged.Add(nil, nil, []report.Problem{{
			Code:        problem.MissingShard,
			Message:     "no report was given for shard " + strings.Join(missing, ", "),
			Remediation: "Run each missing shard, and merge all the reports.",
		}})
	}
	return merged, err
}

// addOwn adds what belongs to no one server. Every shard judges the same client files, and that counts once.
func addOwn(merged, part *report.Run) {
	if part.Shard == nil {
		merged.Add(part.Findings, part.Waived, part.Errors)
		return
	}
	known := map[string]bool{}
	for _, f := range slices.Concat(merged.Findings, merged.Waived) {
		known[f.ID] = true
	}
	isKnown := func(f report.Finding) bool { return known[f.ID] }
	problems := slices.DeleteFunc(part.Errors, func(p report.Problem) bool { return slices.Contains(merged.Errors, p) })
	merged.Add(slices.DeleteFunc(part.Findings, isKnown), slices.DeleteFunc(part.Waived, isKnown), problems)
}

func missingShards(parts []*report.Run, paths []string) (missing []string, err error) {
	count := 0
	from := map[int]string{} // the file of each shard
	for i, part := range parts {
		switch shard := part.Shard; {
		case shard == nil:
		case count != 0 && shard.Count != count:
			return nil, errors.New("the reports come from runs with different numbers of shards; merge those of one run")
		case from[shard.Index] != "":
			return nil, fmt.Errorf("%s and %s are both shard %s; give each shard once", from[shard.Index], paths[i], shard)
		default:
			count = shard.Count
			from[shard.Index] = paths[i]
		}
	}
	for index := 1; index <= count; index++ {
		if from[index] == "" {
			missing = append(missing, report.Shard{Index: index, Count: count}.String())
		}
	}
	return missing, nil
}
