package merge

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/toolfence/toolfence/internal/host/textfile"
	"github.com/toolfence/toolfence/report"
)

const maxFileBytes = 512 << 20

var errNotReport = errors.New("it is not a whole toolfence report; write one with --json")

// Read returns the report in one file.
func Read(path string) (*report.Run, error) {
	text, err := textfile.Read(path, maxFileBytes)
	if errors.Is(err, textfile.ErrTooLarge) {
		return nil, errors.New("it is past the limit of 512 MiB; use more shards")
	} else if err != nil {
		return nil, fmt.Errorf("%w; give a report written with --json", textfile.Cause(err))
	}
	run := &report.Run{FailOn: report.Threshold(report.High)}
	err = json.Unmarshal(text, run)
	if run.SchemaVersion > report.SchemaVersion {
		return nil, errors.New("it was written by a newer toolfence; upgrade this one")
	}
	if run.IsFleet = run.Servers != nil; err == nil && !run.IsFleet {
		run.Servers, run.Errors, run.Findings, run.Waived = []*report.Server{{}}, nil, nil, nil
		err = json.Unmarshal(text, run.Servers[0])
	}
	if err != nil || run.SchemaVersion != report.SchemaVersion || run.Shard != nil && !run.Shard.IsValid() {
		return nil, errNotReport
	}
	own := &report.Server{Target: path, Complete: true, Findings: append([]report.Finding{}, run.Findings...), Waived: run.Waived}
	for _, server := range append(slices.Clone(run.Servers), own) {
		if server == nil || !isSound(server) {
			return nil, errNotReport
		}
		server.Finish()
	}
	if !run.IsFleet {
		run.Counts, run.Complete = run.Servers[0].Counts, run.Servers[0].Complete
	}
	return run, nil
}

// isSound checks the fields that the formats print as toolfence's own words. A report may be a stranger's artifact.
func isSound(s *report.Server) bool {
	own := []string{s.Transport, s.Wire, s.Activity}
	for _, tool := range s.Tools {
		own = append(own, tool.Capabilities...)
	}
	for i, f := range slices.Concat(s.Findings, s.Waived) {
		if f.Severity == 0 || i >= len(s.Findings) && f.Waiver == nil {
			return false
		}
		if own = append(own, f.ID, f.CheckID, f.RuleID); f.Item != nil {
			own = append(own, f.Item.Kind)
		}
		for _, kind := range f.ChangeKinds {
			own = append(own, string(kind))
		}
	}
	isOdd := func(r rune) bool { return (r|0x20 < 'a' || r|0x20 > 'z') && !strings.ContainsRune("0123456789 -/", r) }
	return s.Target != "" && s.Findings != nil && s.Complete == (len(s.Errors) == 0) && !strings.ContainsFunc(strings.Join(own, ""), isOdd)
}
