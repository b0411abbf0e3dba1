package mcpserver

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/checks"
	"github.com/toolfence/toolfence/report"
)

const maxInlineBytes = 1 << 20

var errTooLong = errors.New("that is more than 1 MiB; check it in parts")

// findingsIn returns the findings of a result, the worst first, unless a check failed.
func findingsIn(result checks.Result) ([]report.Finding, error) {
	if len(result.Problems) > 0 {
		return nil, errors.New("a check failed, so nothing can be said")
	}
	return worstFirst(result.Findings), nil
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
	Omitted      int       `json:"omitted,omitempty" jsonschema:"How many more findings there are, none of them worse."`
}

func (s *service) classifyTool(_ context.Context, definition map[string]any) (classification, error) {
	listing, err := json.Marshal([]map[string]any{definition}, json.Deterministic(true))
	if err != nil {
		return classification{}, err
	}
	if len(listing) > maxInlineBytes {
		return classification{}, errTooLong
	}
	c, err := catalog.Read(listing)
	if err != nil {
		return classification{}, err
	}
	set, err := s.Settings.Signatures.Load()
	if err != nil {
		return classification{}, err
	}
	result := checks.Run(checks.Input{Catalog: c, Signatures: set, Now: time.Now()})
	findings, err := findingsIn(result)
	if err != nil {
		return classification{}, err
	}
	// A finding without an item is about a whole server.
	findings = slices.DeleteFunc(findings, func(f report.Finding) bool { return f.Item == nil })
	return classification{
		Capabilities: append([]string{}, result.Tools[0].Capabilities...),
		Tokens:       result.Tokens,
		Findings:     s.findingsOf(findings, maxFindings),
		Omitted:      max(len(findings)-maxFindings, 0),
	}, nil
}

type textRequest struct {
	Text string `json:"text" jsonschema:"The text to check."`
}

type textVerdict struct {
	Suspicious bool      `json:"suspicious" jsonschema:"Whether any finding is high or critical."`
	Findings   []finding `json:"findings"`
	Omitted    int       `json:"omitted,omitempty" jsonschema:"How many more findings there are, none of them worse."`
}

func (s *service) checkText(_ context.Context, in textRequest) (textVerdict, error) {
	if len(in.Text) > maxInlineBytes {
		return textVerdict{}, errTooLong
	}
	set, err := s.Settings.Signatures.Load()
	if err != nil {
		return textVerdict{}, err
	}
	findings, err := findingsIn(checks.RunOnText(in.Text, set))
	if err != nil {
		return textVerdict{}, err
	}
	isSuspicious := len(findings) > 0 && findings[0].Severity >= report.High
	shown := s.findingsOf(findings, maxFindings)
	return textVerdict{Suspicious: isSuspicious, Findings: shown, Omitted: len(findings) - len(shown)}, nil
}
