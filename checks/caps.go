package checks

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/report"
)

// A hostile catalog could make a report many times its own size, so each rule reports only its worst findings on a subject.
// One more finding, the worst of the rest, stands in for the rest. Its id changes with any of them, so that waiving
// those that are shown hides nothing. No cap is shared between rules, since a policy may waive or lower one rule.
const (
	maxPerItem = 25
	// After a rule has fired manyPerRule times in all, there is room for one finding on each further item.
	manyPerRule = 2000
)

const standInBasis = "left out"

func standsInFor(others int) string {
	return fmt.Sprintf(" It stands for %s of this rule, left out and no more severe.", words.Count(others, "more finding"))
}

// worstOf caps the findings of one rule, each of which has a basis and a detail.
func worstOf(findings []finding, room int) []finding {
	slices.SortStableFunc(findings, func(a, b finding) int { return cmp.Compare(b.severity, a.severity) })
	if len(findings) <= room+1 {
		return findings
	}
	var bases []string
	for _, f := range findings[room:] {
		bases = append(bases, f.basis)
	}
	slices.Sort(bases)
	standIn := &findings[room]
	standIn.basis = standInBasis + hashOf(bases...)
	standIn.detail += standsInFor(len(bases) - 1)
	return findings[:room+1]
}

// distinctFindings holds the worst finding of each basis, since those of one basis have one id.
type distinctFindings struct {
	findings []finding
	placeOf  map[string]int
}

// with adds a finding. Like append, it accepts nil.
func (d *distinctFindings) with(f finding) *distinctFindings {
	if d == nil {
		d = &distinctFindings{placeOf: map[string]int{}}
	}
	if at, isKnown := d.placeOf[f.basis]; !isKnown {
		d.placeOf[f.basis] = len(d.findings)
		d.findings = append(d.findings, f)
	} else if f.severity > d.findings[at].severity {
		d.findings[at] = f
	}
	return d
}

type ruleOnItem struct {
	rule string
	item *catalog.Item
}

// keptOnItem is one rule's findings on one item, which are capped as they come.
type keptOnItem struct {
	// kept holds places in the collector's findings.
	kept    []int
	leftOut int
}

func (c *collector) add(rule *report.Rule, f finding) {
	if c.perRule == nil {
		c.perRule, c.perItem = map[string]int{}, map[ruleOnItem]keptOnItem{}
	}
	room := maxPerItem
	if c.perRule[rule.ID] >= manyPerRule {
		room = 1
	}
	key := ruleOnItem{rule: rule.ID, item: f.item}
	onItem := c.perItem[key]
	if f.item == nil || len(onItem.kept) <= room {
		onItem.kept = append(onItem.kept, len(c.findings))
		c.perRule[rule.ID]++
		c.findings = append(c.findings, c.complete(rule, f))
	} else {
		onItem.leftOut++
		if mildest := c.mildestOf(onItem); cmp.Or(f.severity, rule.Severity) > mildest.Severity {
			*mildest = c.complete(rule, f)
		}
	}
	c.perItem[key] = onItem
}

// mildestOf returns the last of equals.
func (c *collector) mildestOf(onItem keptOnItem) *report.Finding {
	mildest := &c.findings[onItem.kept[0]]
	for _, at := range onItem.kept {
		if c.findings[at].Severity <= mildest.Severity {
			mildest = &c.findings[at]
		}
	}
	return mildest
}

// markStandIns must follow a check's last finding.
func (c *collector) markStandIns() {
	for key, onItem := range c.perItem {
		if onItem.leftOut > 0 {
			standIn := c.mildestOf(onItem)
			standIn.ID = hashOf(c.target, key.rule, key.item.Name, standInBasis, key.item.Fingerprint())
			standIn.FormerIDs = nil
			standIn.Detail += standsInFor(onItem.leftOut)
		}
	}
}
