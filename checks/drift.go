package checks

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/report"
)

// driftRules are the rules under which one check reports the differences from an earlier catalog.
type driftRules struct {
	changed, added, removed *report.Rule
	// injecting is the severity of a change that brings in a high finding. 0 leaves the rule's own.
	injecting report.Severity
}

// reportDrift adds a finding for each difference, the risky ones first.
func (p *pass) reportDrift(before *baseline.Baseline, rules driftRules) {
	type judged struct {
		rule *report.Rule
		finding
		change
	}
	differences := before.Compare(p.Catalog, p.masker.Mask)
	formerly, serverHad := formerSelves(differences), p.reachBefore(differences)
	var all []judged
	for _, d := range differences {
		j := judged{rule: rules.changed, finding: finding{item: d.After}}
		switch {
		case d.After == nil && p.Partial:
			// It may be on a page that was not read.
			continue
		case d.After == nil:
			j.rule, j.item = rules.removed, &catalog.Item{Kind: d.Kind, Name: d.Name}
			if d.Kind == catalog.ServerField && safeguardsIn(d.Before) > 0 {
				j.change = change{kinds: []report.ChangeKind{report.SafeguardRemoved}, isRisky: true}
			}
		case d.Added && d.Kind == catalog.ServerField:
			j.change, j.changes = p.judgeChange(d, serverHad), []report.Change{{Diff: p.wordDiff("", d.After.Value.Text())}}
		case d.Added && formerly[d.After].Exists():
			d.Before = formerly[d.After]
			j.rule, j.change = rules.added, p.judgeChange(d, serverHad)
			j.changes, j.detail = p.describeChange(d)
		case d.Added:
			j.rule, j.change, j.evidence = rules.added, p.judgeChange(d, serverHad), d.After.Description()
			j.changes = p.otherText(d.After)
		case !d.Before.Exists():
			j.change, j.evidence = change{isRisky: true}, d.After.Description()
			j.detail = "The earlier baseline kept only a hash, so the old wording cannot be shown."
		default:
			j.change = p.judgeChange(d, serverHad)
			j.changes, j.detail = p.describeChange(d)
		}
		all = append(all, j)
	}
	slices.SortStableFunc(all, func(a, b judged) int { return cmp.Compare(b.urgency(), a.urgency()) })
	for _, j := range all {
		if j.item.Value.Exists() {
			j.basis = j.item.Fingerprint()
		}
		if j.changeKinds = j.kinds; j.injects {
			j.severity = rules.injecting
		} else if p.OnlyRiskyDrift && !j.isRisky {
			j.severity = report.Low
		}
		p.add(j.rule, j.finding)
	}
}

// formerSelves finds, for each added item, the removed one that has the same description.
func formerSelves(differences []baseline.Difference) map[*catalog.Item]catalog.Value {
	type likeness struct {
		kind        catalog.Kind
		description string
	}
	removed, formerly := map[likeness]catalog.Value{}, map[*catalog.Item]catalog.Value{}
	for _, d := range differences {
		if description := d.Before.Get("description").Text(); d.After == nil && strings.TrimSpace(description) != "" {
			removed[likeness{d.Kind, description}] = d.Before
		}
	}
	for _, d := range differences {
		if d.Added {
			key := likeness{d.Kind, d.After.Description()}
			formerly[d.After] = removed[key]
			delete(removed, key)
		}
	}
	return formerly
}
