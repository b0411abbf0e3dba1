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
	text, err := ReadText(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, text)
}

// ReadText returns the text of a file that is to be merged.
func ReadText(path string) ([]byte, error) {
	text, err := textfile.Read(path, maxFileBytes)
	if errors.Is(err, textfile.ErrTooLarge) {
		return nil, errors.New("it is past the limit of 512 MiB; use more shards")
	}
	if err != nil {
		return nil, fmt.Errorf("%w; give a report written with --json", textfile.Cause(err))
	}
	return text, nil
}

// Parse returns the report in the text of a file.
func Parse(path string, text []byte) (*report.Run, error) {
	run, err := decode(text)
	if err != nil {
		return nil, err
	}
	// The findings that belong to no server are checked in the same way.
	ofFiles := &report.Server{Target: path, Complete: true, Findings: append([]report.Finding{}, run.Findings...), Waived: run.Waived}
	for _, server := range append(slices.Concat(run.Servers, run.Approvals), ofFiles) {
		if server == nil || !isSound(server) {
			return nil, errNotReport
		}
		server.Finish()
	}
	if !run.IsFleet {
		run.Counts = run.Servers[0].Counts
		run.Complete = run.Servers[0].Complete
	}
	return run, nil
}

// decode takes both shapes of report: that of a fleet, and that of one server.
func decode(text []byte) (*report.Run, error) {
	run := &report.Run{FailOn: report.Threshold(report.High)}
	err := json.Unmarshal(text, run)
	if run.SchemaVersion > report.SchemaVersion {
		return nil, errors.New("it was written by a newer toolfence; upgrade this one")
	}
	if err != nil || run.SchemaVersion != report.SchemaVersion || run.Shard != nil && !run.Shard.IsValid() {
		return nil, errNotReport
	}
	run.IsFleet = run.Servers != nil
	if run.IsFleet {
		return run, nil
	}
	server := &report.Server{}
	if json.Unmarshal(text, server) != nil {
		return nil, errNotReport
	}
	run.Servers = []*report.Server{server}
	// These keys were the server's.
	run.Errors, run.Findings, run.Waived = nil, nil, nil
	return run, nil
}

// isSound checks the fields that the formats print as toolfence's own words. A report may be a stranger's artifact.
func isSound(server *report.Server) bool {
	if server.Target == "" || server.Findings == nil || server.Complete != (len(server.Errors) == 0) {
		return false
	}
	if slices.ContainsFunc(server.Waived, func(f report.Finding) bool { return f.Waiver == nil }) {
		return false
	}
	ownWords := []string{server.Transport, server.Wire, server.Activity}
	for _, tool := range server.Tools {
		ownWords = append(ownWords, tool.Capabilities...)
	}
	for _, f := range slices.Concat(server.Findings, server.Waived) {
		if f.Severity == 0 {
			return false
		}
		ownWords = append(ownWords, f.ID, f.CheckID, f.RuleID)
		if f.Item != nil {
			ownWords = append(ownWords, f.Item.Kind)
		}
		for _, kind := range f.ChangeKinds {
			ownWords = append(ownWords, string(kind))
		}
	}
	return !strings.ContainsFunc(strings.Join(ownWords, ""), isForeignToOwnWords)
}

func isForeignToOwnWords(r rune) bool {
	isLetter := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
	return !isLetter && !strings.ContainsRune("0123456789 -/", r)
}
