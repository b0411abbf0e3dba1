package approval

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/internal/launch"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/internal/ui/worddiff"
	"github.com/toolfence/toolfence/report"
)

// Label names an approval for people, as in npm:cities@1.0.0.
func Label(a *baseline.Approval) string {
	if a.Launch != nil && a.Launch.Version != "" {
		return a.Target + "@" + a.Launch.Version
	}
	if a.Release != nil {
		return a.Target + "@" + a.Release.Version
	}
	return secret.MaskSuspects(a.Target)
}

// TermsOf returns an approval's terms for a report, or nil if it has none.
func TermsOf(a *baseline.Approval) *report.Terms {
	rules := cmp.Or(a.Tools, &baseline.ToolRules{})
	if a.Owner+a.Note+a.Expires == "" && a.Tools == nil {
		return nil
	}
	mask := secret.Masker{}.Mask
	return &report.Terms{Owner: mask(a.Owner), Note: mask(a.Note), Expires: a.Expires, OnlyTools: rules.Only, DenyTools: rules.Deny}
}

// Changes words differences for a report. No part of a launch is shortened, since any of it may be the one that matters.
func Changes(differences []launch.Difference) (changes []report.Change) {
	for _, d := range differences {
		change := report.Change{Field: "/" + d.Part}
		edits := worddiff.Diff(d.Before, d.After)
		if !strings.Contains(d.Before+d.After, " ") {
			edits = []worddiff.Edit{{Removed: d.Before, Added: d.After}}
		}
		for _, e := range edits {
			spans := []report.Span{
				{Op: report.Kept, Text: e.Kept},
				{Op: report.Removed, Text: e.Removed},
				{Op: report.Added, Text: e.Added},
			}
			change.Diff = append(change.Diff, slices.DeleteFunc(spans, func(s report.Span) bool { return s.Text == "" })...)
		}
		changes = append(changes, change)
	}
	return changes
}

// LaunchBetween returns what a later approval lets run that an earlier one did not. The earlier one may be nil.
func LaunchBetween(before, after *baseline.Approval) []launch.Difference {
	return append(writtenBetween(before, after), releaseBetween(cmp.Or(before, &baseline.Approval{}), after)...)
}

func releaseBetween(before, after *baseline.Approval) (differences []launch.Difference) {
	was, is := cmp.Or(before.Release, &baseline.Release{}), cmp.Or(after.Release, &baseline.Release{})
	repeatsVersion := after.Launch != nil && after.Launch.Version != "" && after.Launch.Version == is.Version
	if was.Version != is.Version && !repeatsVersion {
		differences = append(differences, launch.Difference{Part: "resolved", Before: was.Version, After: is.Version})
	}
	if was.Digest != is.Digest {
		differences = append(differences, launch.Difference{Part: "integrity", Before: was.Digest, After: is.Digest})
	}
	return differences
}

// writtenBetween is LaunchBetween for all that a command says itself.
func writtenBetween(before, after *baseline.Approval) []launch.Difference {
	identity, now := launchOf(after)
	if after.Files != nil {
		return nil
	}
	if before == nil {
		return launch.Parts(identity, now)
	}
	if isOnlyName(before, after) {
		return append([]launch.Difference{{Part: launch.PartIdentity, After: identity}}, launch.Parts(identity, now)...)
	}
	earlierIdentity, earlier := launchOf(before)
	differences := launch.Here().Between(earlier, now)
	if earlierIdentity != identity {
		differences = slices.Insert(differences, 0, launch.Difference{Part: launch.PartIdentity, Before: earlierIdentity, After: identity})
	}
	if before.Files != nil && after.Files == nil {
		differences = append(differences, launch.Difference{Part: "files", Before: "recorded", After: "unchecked"})
	}
	// The words of version 1 approve whatever goes with them.
	if before.Launch != nil && after.Launch == nil {
		differences = append(differences, launch.Difference{Part: "launch", Before: "recorded", After: "unchecked"})
	}
	return differences
}

// isOnlyName reports whether an approval of version 1 holds just the name of a later one's target, and so no launch to compare with.
func isOnlyName(before, after *baseline.Approval) bool {
	return before.Launch == nil && after.Launch != nil && before.Target == after.Name && before.Target != after.Target
}

// launchOf reads the launch of an approval of version 1 from its words.
func launchOf(a *baseline.Approval) (identity string, l baseline.Launch) {
	if a.Launch != nil {
		return a.Target, *a.Launch
	}
	if a.Files != nil {
		return a.Target, baseline.Launch{}
	}
	server := launch.OfLine(a.Target, launch.Here())
	return server.Identity, server.Launch
}

// Identity returns what an approval is of, in either version.
func Identity(a *baseline.Approval) string {
	identity, _ := launchOf(a)
	return identity
}

// TermsBetween returns how the terms of two approvals differ. The earlier one may be nil.
func TermsBetween(before, after *baseline.Approval) (differences []launch.Difference) {
	was, is := cmp.Or(TermsOf(cmp.Or(before, &baseline.Approval{})), &report.Terms{}), cmp.Or(TermsOf(after), &report.Terms{})
	for _, d := range []launch.Difference{
		{Part: "owner", Before: was.Owner, After: is.Owner},
		{Part: "note", Before: was.Note, After: is.Note},
		{Part: "expires", Before: was.Expires, After: is.Expires},
		{Part: "only tools", Before: strings.Join(was.OnlyTools, ", "), After: strings.Join(is.OnlyTools, ", ")},
		{Part: "denied tools", Before: strings.Join(was.DenyTools, ", "), After: strings.Join(is.DenyTools, ", ")},
	} {
		if d.Before != d.After {
			differences = append(differences, d)
		}
	}
	// Another launch is typed differently anyway.
	if before != nil && len(writtenBetween(before, after)) == 0 && !slices.Equal(spellingsOf(before), spellingsOf(after)) {
		differences = append(differences, launch.Difference{
			Part: "typed", Before: strings.Join(spellingsOf(before), ", "), After: strings.Join(spellingsOf(after), ", "),
		})
	}
	return differences
}

// Step is an approval that one lock has and an earlier one lacks, or the reverse. Either side may be nil.
type Step struct{ Before, After *baseline.Approval }

// Between returns the steps from one lock's approvals to another's.
func Between(base, current []*baseline.Approval) (steps []Step) {
	without := func(approvals, others []*baseline.Approval) []*baseline.Approval {
		return slices.DeleteFunc(slices.Clone(approvals), func(a *baseline.Approval) bool {
			return slices.ContainsFunc(others, func(other *baseline.Approval) bool { return other.Target == a.Target && other.Equal(a) })
		})
	}
	gone := without(base, current)
	isReplaced := map[*baseline.Approval]bool{}
	for _, a := range without(current, base) {
		// With --keep-previous, the forerunner is not gone.
		step := Step{Before: cmp.Or(forerunner(a, gone, true), forerunner(a, base, false)), After: a}
		isReplaced[step.Before] = true
		steps = append(steps, step)
	}
	for _, a := range gone {
		if !isReplaced[a] {
			steps = append(steps, Step{Before: a})
		}
	}
	return steps
}

// forerunner returns the candidate of the same identity whose launch is nearest, or else one of the same name, or nil.
func forerunner(a *baseline.Approval, candidates []*baseline.Approval, mayGoByName bool) *baseline.Approval {
	identity := Identity(a)
	related := slices.DeleteFunc(slices.Clone(candidates), func(c *baseline.Approval) bool {
		isNamesake := a.Name != "" && (c.Name == a.Name || c.Launch == nil && c.Target == a.Name)
		isOtherKind := c.Files != nil && a.Launch != nil || c.Launch != nil && a.Files != nil
		return isOtherKind || Identity(c) != identity && (!mayGoByName || !isNamesake)
	})
	if len(related) == 0 {
		return nil
	}
	return slices.MinFunc(related, func(x, y *baseline.Approval) int { return len(LaunchBetween(x, a)) - len(LaunchBetween(y, a)) })
}
