package report

var (
	ruleCosts = [...]int{Critical: 25, High: 15, Medium: 8, Low: 3}
	scoreCaps = [...]int{0: 100, Info: 100, Low: 100, Medium: 100, High: 74, Critical: 39}
)

// A server gets no A for those of its tools that could be read.
const (
	unresolvedRegistration = "source-coverage/unresolved-registration"
	bestWithUnknownTools   = 89
)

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
	for _, severity := range worstOfRule {
		score -= ruleCosts[severity]
	}
	if _, hasUnknownTools := worstOfRule[unresolvedRegistration]; hasUnknownTools {
		score = min(score, bestWithUnknownTools)
	}
	return max(min(score, scoreCaps[worst]), 0)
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
