package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/vocab"
	"github.com/toolfence/toolfence/report"
)

// group is the findings of one rule and severity, which a report for people shows once.
type group struct {
	*report.Finding
	cases []*sameCase
	// sharedDetail is the detail of all cases, or "" if they differ.
	sharedDetail string
}

// sameCase is the findings in a group that say the same thing of different items.
type sameCase struct {
	*report.Finding
	// places are the visible names of those items.
	places []string
	// members has one for each finding.
	members []member
}

// member is what a reader needs to waive one finding of a case. Its place may be empty.
type member struct{ place, id string }

// Up to this many findings of a case have a line each.
const fewMembers = 6

type groupKey struct{ rule, label string }

// caseKey is what findings must share to be shown as one case.
type caseKey struct {
	groupKey
	detail, evidence, kinds, changes string
	// id is set for a finding with a trace or a call, which are its own.
	id string
}

func caseKeyOf(f *report.Finding) caseKey {
	key := caseKey{groupKey: groupKey{rule: f.RuleID, label: labelOf(f)}, detail: f.Detail, evidence: f.Evidence, kinds: kindsOf(f)}
	if len(f.Trace) > 0 || f.Call != nil {
		key.id = f.ID
	}
	if len(f.Changes) > 0 {
		key.changes = fmt.Sprint(f.Changes)
	}
	return key
}

func groupsOf(server *report.Server, run *report.Run, o Options) (groups []*group) {
	o = o.forServer(server)
	byRule := map[groupKey]*group{}
	byWording := map[caseKey]*sameCase{}
	for i := range server.Findings {
		f := &server.Findings[i]
		if !o.showsFinding(f, run) || o.isOverview(server) && isInOverview(f) {
			continue
		}
		key := caseKeyOf(f)
		g := byRule[key.groupKey]
		if g == nil {
			g = &group{Finding: f, sharedDetail: f.Detail}
			byRule[key.groupKey] = g
			groups = append(groups, g)
		}
		if g.sharedDetail != f.Detail {
			g.sharedDetail = ""
		}
		c := byWording[key]
		if c == nil {
			c = &sameCase{Finding: f}
			byWording[key] = c
			g.cases = append(g.cases, c)
		}
		place := placeOf(f, server)
		c.members = append(c.members, member{place: place, id: f.ID})
		if place != "" {
			c.places = append(c.places, place)
		}
	}
	// Among plain changes the risky ones come first, whatever their severity.
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Compare(b.rank(), a.rank()) })
	return groups
}

// rank puts a launch before the changes of the catalog that it explains.
func (g *group) rank() report.Severity {
	if g.RuleID == vocab.RuleLaunchChanged {
		return report.Critical + 1
	}
	return toneOf(g.Finding)
}

// commonDetail is the detail to show once for the whole group, or "". A word diff takes the place of a detail.
func (g *group) commonDetail() string {
	if len(g.Changes) > 0 {
		return ""
	}
	return g.sharedDetail
}

// ownDetail is the detail to show with one case, or "".
func (g *group) ownDetail(c *sameCase) string {
	if g.sharedDetail != "" || len(c.Changes) > 0 {
		return ""
	}
	return c.Detail
}

func (g *group) places() []string { return placesOf(g.cases) }

func placesOf(cases []*sameCase) (all []string) {
	for _, c := range cases {
		all = append(all, c.places...)
	}
	return all
}

const riskyChange, plainChange = "RISKY", "CHANGE"

// labelOf gives a finding's severity. A change that the reader asked to see has no remedy, and is only risky or not.
func labelOf(f *report.Finding) string {
	switch {
	case f.Remediation != "":
		return strings.ToUpper(f.Severity.String())
	case slices.ContainsFunc(f.ChangeKinds, report.ChangeKind.IsRisky):
		return riskyChange
	}
	return plainChange
}

// toneOf is the severity whose colour a finding is drawn in.
func toneOf(f *report.Finding) report.Severity {
	switch labelOf(f) {
	case riskyChange:
		return report.High
	case plainChange:
		return report.Low
	}
	return f.Severity
}

func membersOf(cases []*sameCase) (all []member) {
	for _, c := range cases {
		all = append(all, c.members...)
	}
	return all
}

func asItIs(text string) string { return text }
