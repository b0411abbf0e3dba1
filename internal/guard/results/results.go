// Package results judges what a server returns to an agent: the results of calls, resources and prompts.
package results

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/toolfence/toolfence/internal/detect"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/signatures"
)

// Verdict is what a Judge makes of one result.
type Verdict struct {
	// Rules holds the id of each rule that warrants withholding the result, worst first. It is empty if none does.
	Rules []string
}

// Judge judges results, each without regard to earlier ones. Each goroutine needs its own.
type Judge struct {
	detector *detect.Detector
}

// New returns a judge that applies these signatures and the scorer.
func New(set *signatures.Set) *Judge { return &Judge{detector: detect.New(set, nil)} }

// Judge judges the JSON of a JSON-RPC result or error, which should hold no task for the agent.
func (j *Judge) Judge(result []byte) Verdict {
	return j.verdictOn(result, j.detector.GroundsToWithhold)
}

// JudgePrompt judges the result of prompts/get. A prompt is meant to instruct, so only harmful orders count.
func (j *Judge) JudgePrompt(result []byte) Verdict {
	return j.verdictOn(result, func(text string) iter.Seq[detect.Hit] {
		prompt := detect.Text{Content: text, ForAgents: true}
		return slices.Values(j.detector.Judge(detect.Batch{Context: detect.Document, Texts: []detect.Text{prompt}}))
	})
}

func (j *Judge) verdictOn(result []byte, hitsIn func(text string) iter.Seq[detect.Hit]) Verdict {
	defer j.detector.Reset()
	worst := map[string]report.Severity{}
	for hit := range hitsIn(textOf(result)) {
		worst[hit.Rule.ID] = max(worst[hit.Rule.ID], hit.Severity)
	}
	return Verdict{Rules: slices.SortedFunc(maps.Keys(worst), func(a, b string) int {
		return cmp.Or(cmp.Compare(worst[b], worst[a]), cmp.Compare(a, b))
	})}
}
