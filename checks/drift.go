package checks

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/detect/reach"
	"github.com/toolfence/toolfence/report"
)

// driftRules are the rules under which one check reports the differences from an earlier catalog.
type driftRules struct {
	changed, added, removed *report.Rule
	// injecting is the severity of a change that brings in a high finding. 0 leaves the rule's own.
	injecting report.Severity
}

// drift is one difference, judged.
type drift struct {
	rule    *report.Rule
	finding finding
	change  change
}

// surroundings is what the rest of the server says about one difference.
type surroundings struct {
	// reach is all that the server could reach before.
	reach            reach.Set
	removedAddresses []scope
	// listed counts the items of each name.
	listed map[itemName]int
}

type itemName struct {
	kind catalog.Kind
	name string
}

func nameOf(item *catalog.Item) itemName {
	return itemName{kind: item.Kind, name: strings.ToLower(strings.TrimSpace(item.Name))}
}

func (p *pass) surroundingsOf(differences []baseline.Difference) surroundings {
	s := surroundings{reach: p.reachBefore(differences), removedAddresses: removedAddresses(differences), listed: map[itemName]int{}}
	for _, item := range p.Catalog.Items {
		s.listed[nameOf(item)]++
	}
	return s
}

// reportDrift adds a finding for each difference, the risky ones first.
func (p *pass) reportDrift(before *baseline.Baseline, rules driftRules) {
	differences := before.Compare(p.Catalog, p.masker.Mask)
	if len(differences) == 0 {
		return
	}
	renamed := findRenamed(differences)
	server := p.surroundingsOf(differences)
	var drifts []drift
	for _, d := range differences {
		switch {
		case d.After == nil && p.Partial:
			// It may be on a page that was not read.
		case d.After == nil:
			drifts = append(drifts, judgeRemoval(d, rules))
		default:
			drifts = append(drifts, p.judgeDifference(d, renamed[d.After], server, rules))
		}
	}
	slices.SortStableFunc(drifts, func(a, b drift) int { return cmp.Compare(b.change.urgency(), a.change.urgency()) })
	for _, d := range drifts {
		f := d.finding
		f.changeKinds = d.change.kinds
		if f.item.Value.Exists() {
			f.basis = f.item.Fingerprint()
		}
		if d.change.injects {
			f.severity = rules.injecting
		} else if d.change.onlyDates || p.OnlyRiskyDrift && !d.change.isRisky {
			f.severity = report.Low
		}
		p.add(d.rule, f)
	}
}

func judgeRemoval(d baseline.Difference, rules driftRules) drift {
	removal := drift{rule: rules.removed, finding: finding{item: &catalog.Item{Kind: d.Kind, Name: d.Name}}}
	if d.Kind == catalog.ServerField && removesSafeguard(d.Before, catalog.Value{}) {
		removal.change = change{kinds: []report.ChangeKind{report.SafeguardRemoved}, isRisky: true}
	}
	return removal
}

// judgeDifference is for an item that is listed now. renamedFrom is its definition under an earlier name, if any.
func (p *pass) judgeDifference(d baseline.Difference, renamedFrom catalog.Value, server surroundings, rules driftRules) drift {
	rule := rules.changed
	f := finding{item: d.After}
	switch {
	case d.Added && d.Kind == catalog.ServerField:
		f.changes = []report.Change{{Diff: p.weigherOf(d).wordDiff(baseline.FieldChange{After: d.After.Value})}}
	case d.Added && renamedFrom.Exists():
		rule = rules.added
		d.Before = renamedFrom
		f.changes, f.detail = p.describeChange(d)
	case d.Added:
		rule = rules.added
		f.evidence = d.After.Description()
		f.changes = p.otherText(d)
	case !d.Before.Exists():
		f.evidence = d.After.Description()
		f.detail = "The earlier baseline kept only a hash, so the old wording cannot be shown."
		return drift{rule: rule, finding: f, change: change{isRisky: true}}
	default:
		f.changes, f.detail = p.describeChange(d)
	}
	return drift{rule: rule, finding: f, change: p.judgeChange(d, server)}
}

// findRenamed finds, for each added item, the removed one that has the same description.
func findRenamed(differences []baseline.Difference) map[*catalog.Item]catalog.Value {
	type wording struct {
		kind        catalog.Kind
		description string
	}
	removed, renamed := map[wording]catalog.Value{}, map[*catalog.Item]catalog.Value{}
	for _, d := range differences {
		if description := d.Before.Get("description").Text(); d.After == nil && strings.TrimSpace(description) != "" {
			removed[wording{kind: d.Kind, description: description}] = d.Before
		}
	}
	for _, d := range differences {
		if d.Added {
			key := wording{kind: d.Kind, description: d.After.Description()}
			renamed[d.After] = removed[key]
			delete(removed, key)
		}
	}
	return renamed
}
