package scan

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/checks"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/signatures"
)

// addHidden reviews and approves what a server has shown a guard but not this scan, such as a tool that appears in mid-session.
func (r *approvalReference) addHidden(subject *Subject, mask baseline.Mask, outcome *Outcome) {
	earlier := r.match.Approval
	if r.hidden == nil || r.subject.Server == nil || earlier == nil || len(r.match.Differences) > 0 {
		return
	}
	kept, err := r.hidden(earlier)
	if err != nil {
		outcome.Notices = append(outcome.Notices, "what the guard hid is not shown, since "+err.Error())
	}
	// What the scan shows in a new form is reviewed in that form.
	changed := differing(catalogOf(earlier), subject.Input.Catalog.Items, mask)
	isSuperseded := func(item *catalog.Item) bool { return hasNamesake(changed, item) }
	news := slices.DeleteFunc(unapprovedIn(r.draft, unapprovedIn(earlier, kept.Items)), isSuperseded)
	isReplaced := func(item *catalog.Item) bool { return isSuperseded(item) || hasNamesake(news, item) }
	if approved := slices.Concat(news, slices.DeleteFunc(seenByGuard(earlier), isReplaced)); len(approved) > 0 {
		r.draft.SeenByGuard = baseline.ForLock(&catalog.Catalog{Items: approved}, mask)
	}
	if len(news) == 0 {
		return
	}
	subject.Report.Findings = append(subject.Report.Findings, judgeHidden(news, earlier, subject.Input.Target, subject.Input.Signatures)...)
	outcome.Notices = append(outcome.Notices, hiddenNotice(subject.Report.Target, news))
}

func hiddenNotice(target string, items []*catalog.Item) string {
	const mostNames, longestName = 5, 60
	var names []string
	for _, item := range items {
		names = append(names, words.Shorten(item.Name, longestName))
	}
	return target + " showed the guard what it did not show this scan (" + words.Some(names, mostNames, strings.Clone) +
		"); that is part of this review, unless you pass --without-hidden"
}

func hasNamesake(items []*catalog.Item, item *catalog.Item) bool {
	return slices.ContainsFunc(items, func(other *catalog.Item) bool { return other.Kind == item.Kind && other.Name == item.Name })
}

func seenByGuard(a *baseline.Approval) []*catalog.Item {
	if a.SeenByGuard == nil {
		return nil
	}
	return a.SeenByGuard.Catalog().Items
}

// unapprovedIn takes items that are masked already, and an approval that may be nil.
func unapprovedIn(a *baseline.Approval, items []*catalog.Item) []*catalog.Item {
	if a != nil {
		for _, b := range a.Catalogs() {
			items = differing(baseline.ForLock(b.Catalog(), strings.Clone), items, strings.Clone)
		}
	}
	return items
}

func differing(b *baseline.Baseline, items []*catalog.Item, mask baseline.Mask) (differ []*catalog.Item) {
	for _, d := range b.Compare(&catalog.Catalog{Items: items}, mask) {
		if d.After != nil {
			differ = append(differ, d.After)
		}
	}
	return differ
}

// judgeHidden returns the findings on some items, and how each differs from an approval, which may be nil.
func judgeHidden(items []*catalog.Item, earlier *baseline.Approval, target string, set *signatures.Set) []report.Finding {
	result := checks.Run(checks.Input{
		Catalog:        &catalog.Catalog{Items: items},
		Partial:        true,
		Target:         target,
		Approval:       &baseline.Approval{Baseline: baseline.ForLock(catalogOf(earlier).Catalog(), strings.Clone)},
		OnlyRiskyDrift: true,
		Signatures:     set,
	})
	return slices.DeleteFunc(result.Findings, func(f report.Finding) bool { return f.Item == nil })
}
