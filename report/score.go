package report

import "slices"

var (
	ruleCosts = [...]int{Critical: 25, High: 15, Medium: 8, Low: 3}
	scoreCaps = [...]int{0: 100, Info: 100, Low: 100, Medium: 100, High: 74, Critical: 39}
)

// A server that may have more tools gets no A for those that could be read.
const bestWithUnknownTools = 89

var signsOfUnknownTools = []string{"source-coverage/unresolved-registration", "source-coverage/cut-short"}

// scoreOf charges each rule once, by its worst finding, so that a large server is not marked down for its size.
func scoreOf(findings []Finding, documentedTools int) int {
	const maxBonus = 5
	worstOfRule := map[string]Severity{}
	var worst Severity
	for i := range findings {
		f := &findings[i]
		worstOfRule[f.RuleID] = max(worstOfRule[f.RuleID], f.Severity)
		worst = max(worst, f.Severity)
	}
	score := 100 + min(documentedTools, maxBonus)
	best := scoreCaps[worst]
	for rule, severity := range worstOfRule {
		score -= ruleCosts[severity]
		if slices.Contains(signsOfUnknownTools, rule) {
			best = min(best, bestWithUnknownTools)
		}
	}
	return max(min(score, best), 0)
}

func gradeOf(score int) string {
	switch {
	case score >= 90:
		return "A"
	case score >= 75:
		return "B"
	case score >= 60:
		return "C"
	case score >= 40:
		return "D"
	}
	return "F"
}
