package report

var (
	ruleCosts = [...]int{Critical: 25, High: 15, Medium: 8, Low: 3}
	scoreCaps = [...]int{0: 100, Info: 100, Low: 100, Medium: 100, High: 74, Critical: 39}
)

// scoreOf charges each rule once, by its worst finding, so that a large server is not marked down for its size.
func scoreOf(findings []Finding, documentedTools int) int {
	const mostBonus = 5
	worstOfRule, worst := map[string]Severity{}, Severity(0)
	for i := range findings {
		f := &findings[i]
		worstOfRule[f.RuleID], worst = max(worstOfRule[f.RuleID], f.Severity), max(worst, f.Severity)
	}
	score := 100 + min(documentedTools, mostBonus)
	for _, severity := range worstOfRule {
		score -= ruleCosts[severity]
	}
	return max(min(score, scoreCaps[worst]), 0)
}

func gradeOf(score int) string {
	for i, lowest := range []int{90, 75, 60, 40} {
		if score >= lowest {
			return string(rune('A' + i))
		}
	}
	return "F"
}
