package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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
	count  int
}

func groupsOf(server *report.Server, run *report.Run, o Options) (groups []*group) {
	type groupKey struct {
		rule  string
		label string
	}
	type caseKey struct {
		groupKey
		detail, evidence, kinds, changes string
	}
	byRule, byWording := map[groupKey]*group{}, map[caseKey]*sameCase{}
	for i := range server.Findings {
		f := &server.Findings[i]
		if !o.shows(f.Severity, run) {
			continue
		}
		key := caseKey{groupKey{f.RuleID, labelOf(f)}, f.Detail, f.Evidence, kindsOf(f), ""}
		if len(f.Changes) > 0 {
			key.changes = fmt.Sprint(f.Changes)
		}
		g := byRule[key.groupKey]
		if g == nil {
			g = &group{Finding: f, sharedDetail: f.Detail}
			byRule[key.groupKey], groups = g, append(groups, g)
		}
		if g.sharedDetail != f.Detail {
			g.sharedDetail = ""
		}
		c := byWording[key]
		if c == nil {
			c = &sameCase{Finding: f}
			byWording[key], g.cases = c, append(g.cases, c)
		}
		if c.count++; f.Item != nil {
			c.places = append(c.places, placeOf(f))
		}
	}
	// Among plain changes the risky ones come first, whatever their severity.
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Compare(toneOf(b.Finding), toneOf(a.Finding)) })
	return groups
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
	return cmp.Or(map[string]report.Severity{riskyChange: report.High, plainChange: report.Low}[labelOf(f)], f.Severity)
}

// placeOf names an item, and the field of a quote unless that is the description.
func placeOf(f *report.Finding) string {
	place := cmp.Or(Visible(f.Item.Name), "(no name)")
	if f.Item.Kind != "tool" {
		place = strings.Replace(f.Item.Kind, "resourceTemplate", "template", 1) + " " + place
	}
	if f.Location != nil && f.Location.Pointer == "" && f.Location.Line > 0 {
		place += fmt.Sprintf(" (%s:%d)", Visible(f.Location.File), f.Location.Line)
	}
	if f.Evidence != "" && f.Location != nil && f.Location.Field != "" && f.Location.Field != "/description" && f.Location.Field != "/uri" {
		field := strings.ReplaceAll(strings.TrimPrefix(f.Location.Field, "/inputSchema/properties"), "/", ".")
		place += " (" + Visible(strings.TrimPrefix(field, ".")) + ")"
	}
	return place
}

func (g *group) places() (all []string) {
	for _, c := range g.cases {
		all = append(all, c.places...)
	}
	return all
}

func kindsOf(f *report.Finding) string {
	kinds := make([]string, len(f.ChangeKinds))
	for i, kind := range f.ChangeKinds {
		kinds[i] = string(kind)
	}
	return strings.Join(kinds, ", ")
}

func asItIs(text string) string { return text }

// fieldName is how a changed field is shown.
func fieldName(change report.Change) string {
	return Visible(strings.ReplaceAll(strings.TrimPrefix(change.Field, "/"), "/", "."))
}
