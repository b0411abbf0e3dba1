package detect

import "github.com/toolfence/toolfence/report"

// judgeResult returns the worst hit of a result, all of which is spoken to the agent.
func (d *Detector) judgeResult(text Text) []Hit {
	hit, found := d.judgeBlock(text.Content, toAgent)
	if !found {
		return nil
	}
	// The scorer learned from descriptions, so on a result it is only a lead.
	if hit.Confidence == report.Likely {
		hit.Severity = report.Medium
	}
	return []Hit{hit}
}
