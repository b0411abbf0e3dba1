package render

import (
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolfence/toolfence/report"
)

// JSON returns the report for programs. A run of one target is that target's report by itself.
func JSON(run *report.Run) ([]byte, error) {
	if len(run.Servers) != 1 || run.IsFleet {
		return Data(run)
	}
	return Data(singleReport{
		Server:    run.Servers[0],
		Approvals: run.Approvals,
		FailOn:    run.FailOn,
		MinScore:  run.MinScore,
		Notices:   run.Notices,
		RunID:     run.RunID,
	})
}

type singleReport struct {
	*report.Server
	Approvals []*report.Server `json:"approvals,omitempty"`
	FailOn    report.Threshold `json:"failOn"`
	MinScore  int              `json:"minScore,omitzero"`
	Notices   []string         `json:"notices"`
	RunID     string           `json:"runId,omitempty"`
}

// Data returns any value as indented JSON that is safe in a terminal.
func Data[T any](document T) ([]byte, error) {
	var out chunks
	err := json.MarshalWrite(&out, document, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	return slices.Concat(append(out, []byte("\n"))...), err
}

// chunks escapes JSON as it is written, so that a fleet's report is not copied whole again and again.
// The encoder never parts a string between two writes.
type chunks [][]byte

func (c *chunks) Write(data []byte) (int, error) {
	*c = append(*c, escapeUnseen(data))
	return len(data), nil
}
