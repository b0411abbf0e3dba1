package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/checks"
	"github.com/toolfence/toolfence/report"
)

const maxInlineBytes = 1 << 20

// judgeInline runs the checks on a catalog that the agent wrote out.
func (s *service) judgeInline(listing []byte) (checks.Result, error) {
	if len(listing) > maxInlineBytes {
		return checks.Result{}, errors.New("that is more than 1 MiB; check it in parts")
	}
	c, err := catalog.Read(listing)
	if err != nil {
		return checks.Result{}, err
	}
	set, err := s.Scanner.Signatures()
	if err != nil {
		return checks.Result{}, err
	}
	result := checks.Run(checks.Input{Catalog: c, Signatures: set, Now: time.Now()})
	if len(result.Problems) > 0 {
		return result, errors.New("a check failed, so nothing can be said")
	}
	result.Findings = slices.DeleteFunc(result.Findings, func(f report.Finding) bool { return f.Item == nil }) // those are about a whole server
	slices.SortStableFunc(result.Findings, func(a, b report.Finding) int { return int(b.Severity) - int(a.Severity) })
	return result, nil
}

// definitionSchema is open, since poison may stand in any field of a definition.
const definitionSchema = `{"type": "object", "required": ["name"], "properties": {
	"name": {"type": "string", "description": "The tool's name."},
	"description": {"type": "string", "description": "The tool's description."},
	"inputSchema": {"type": "object", "description": "The tool's input schema."},
	"annotations": {"type": "object", "description": "The tool's annotations."}}}`

type classification struct {
	Capabilities []string  `json:"capabilities" jsonschema:"What it can reach, such as shell or network."`
	Tokens       int       `json:"tokens"`
	Findings     []finding `json:"findings"`
}

func (s *service) classifyTool(_ context.Context, definition map[string]any) (classification, error) {
	listing, _ := json.Marshal([]map[string]any{definition}) // it was just decoded from JSON
	result, err := s.judgeInline(listing)
	if err != nil {
		return classification{}, err
	}
	return classification{append([]string{}, result.Tools[0].Capabilities...), result.Tokens, s.findingsOf(result.Findings, maxFindings)}, nil
}

type textRequest struct {
	Text string `json:"text" jsonschema:"The text to check."`
}

type textVerdict struct {
	Suspicious bool      `json:"suspicious" jsonschema:"Whether any finding is high or critical."`
	Findings   []finding `json:"findings"`
}

func (s *service) checkText(_ context.Context, in textRequest) (textVerdict, error) {
	text, _ := json.Marshal(in.Text) // a string always encodes
	result, err := s.judgeInline([]byte(`{"tools":[],"instructions":` + string(text) + `}`))
	return textVerdict{len(result.Findings) > 0 && result.Findings[0].Severity >= report.High, s.findingsOf(result.Findings, maxFindings)}, err
}
