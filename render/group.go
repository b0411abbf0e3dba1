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
	placeOf := func(f *report.Finding) string { return placeOf(f, server) }
	type groupKey struct {
		rule  string
		label string
	}
	type caseKey struct {
		groupKey
		detail, evidence, kinds, changes string
		traced                           string
	}
	byRule, byWording := map[groupKey]*group{}, map[caseKey]*sameCase{}
	for i := range server.Findings {
		f := &server.Findings[i]
		if !o.shows(f.Severity, run) {
			continue
		}
		key := caseKey{groupKey{f.RuleID, labelOf(f)}, f.Detail, f.Evidence, kindsOf(f), "", ""}
		if len(f.Trace) > 0 || f.Call != nil {
			key.traced = f.ID
		}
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
		if c.count++; placeOf(f) != "" {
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
func placeOf(f *report.Finding, server *report.Server) string {
	var line string
	if at := f.Location; at != nil && at.Line > 0 && (at.Pointer == "" || server.Transport == "source" && f.Evidence != "") {
		line = lineOf(at.File, at.Line)
	}
	if f.Item == nil {
		return line
	}
	place := cmp.Or(Visible(f.Item.Name), "(no name)")
	if f.Item.Kind != "tool" {
		place = strings.Replace(f.Item.Kind, "resourceTemplate", "template", 1) + " " + place
	}
	if line != "" {
		return place + " (" + line + ")"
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

func lineOf(file string, line int) string {
	if line == 0 {
		return Visible(file)
	}
	return fmt.Sprintf("%s:%d", Visible(file), line)
}

func callLine(call *report.Call) string {
	const longest = 400
	arguments := call.Arguments.Clone()
	_ = arguments.Compact() // what is not JSON is shown as it is
	if len(arguments) > longest {
		arguments = append(arguments[:longest], "… (--json has it whole)"...)
	}
	return "call " + Visible(call.Name+" "+string(arguments))
}

// traceLines returns a line for each of a finding's steps with the texts aligned, and the call that reproduces it.
func traceLines(f *report.Finding) []string {
	const widest = 60
	trace := f.Trace
	lines, column := make([]string, len(trace)), 0
	for i, step := range trace {
		lines[i] = lineOf(step.File, step.Line)
		column = max(column, min(widthOf(lines[i]), widest))
	}
	for i, step := range trace {
		lines[i] += strings.Repeat(" ", max(column-widthOf(lines[i]), 0)+2) + Visible(step.Text)
	}
	if f.Call != nil {
		lines = append(lines, callLine(f.Call))
	}
	return lines
}
