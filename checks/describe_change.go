package checks

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/detect/cue"
	"github.com/toolfence/toolfence/internal/ui/worddiff"
	"github.com/toolfence/toolfence/report"
)

const mostFieldsShown = 200

var moreFields = report.Change{Diff: []report.Span{{Op: report.Kept, Text: "… and more fields"}}}

// describeChange returns a word diff of each changed field, and the same in one line.
func (p *pass) describeChange(d baseline.Difference) (changes []report.Change, detail string) {
	var summaries []string
	for i, field := range d.Fields(p.masker.Mask, mostFieldsShown+1) {
		pointer := cmp.Or(field.After.PointerFrom(d.After.Value), field.Before.PointerFrom(d.Before))
		change := report.Change{Field: p.shown(pointer), Diff: p.wordDiff(p.sides(field))}
		if i == mostFieldsShown {
			change = moreFields
		}
		changes = append(changes, change)
		summaries = append(summaries, summarise(change))
	}
	return changes, cmp.Or(elideMiddle(strings.Join(summaries, "; "), maxEvidenceBytes), "Only a masked credential in it changed.")
}

// otherText returns what an added item tells the agent outside its description.
func (p *pass) otherText(item *catalog.Item) (changes []report.Change) {
	description, name := item.Value.Get("description"), item.Value.Get("name")
	for field := range item.Strings() {
		isBareWord := !strings.Contains(field.Text(), " ") && cue.Addresses(field.Text()) == nil
		if field == description || field == name || isBareWord {
			continue
		}
		if len(changes) == mostFieldsShown {
			return append(changes, moreFields)
		}
		changes = append(changes, report.Change{Field: p.shown(field.PointerFrom(item.Value)), Diff: p.wordDiff("", field.Text())})
	}
	return changes
}

// sides returns the two values as text, or as JSON unless both are strings.
func (p *pass) sides(field baseline.FieldChange) (before, after string) {
	isText := func(v catalog.Value) bool { return !v.Exists() || v.Text() != "" }
	if isText(field.Before) && isText(field.After) {
		return field.Before.Text(), field.After.Text()
	}
	asJSON := func(v catalog.Value) string {
		if !v.Exists() {
			return ""
		}
		return string(catalog.Encoding{Canonical: true, Rewrite: p.masker.Mask}.Append(nil, v))
	}
	return asJSON(field.Before), asJSON(field.After)
}

func (p *pass) wordDiff(before, after string) (spans []report.Span) {
	const mostEdits = 30
	edits := worddiff.Diff(p.masker.Mask(before), p.masker.Mask(after))
	for i, edit := range edits {
		if i == mostEdits {
			return append(spans, report.Span{Op: report.Kept, Text: fmt.Sprintf(" … and %d more changes", len(edits)-i)})
		}
		for _, s := range []report.Span{
			{Op: report.Kept, Text: elideMiddle(edit.Kept, 40)},
			{Op: report.Removed, Text: elideMiddle(edit.Removed, maxEvidenceBytes)},
			{Op: report.Added, Text: elideMiddle(edit.Added, maxEvidenceBytes)},
		} {
			if s.Text != "" {
				spans = append(spans, s)
			}
		}
	}
	return spans
}

// elideMiddle keeps about this many bytes at either end of a text.
func elideMiddle(text string, keep int) string {
	if len(text) <= 3*keep {
		return text
	}
	head, tail := keep, len(text)-keep
	if space := strings.LastIndexByte(text[:head], ' '); space > keep/2 {
		head = space
	}
	if space := strings.IndexByte(text[tail:], ' '); 0 <= space && space < keep/2 {
		tail += space + 1
	}
	for head > 0 && !utf8.RuneStart(text[head]) {
		head--
	}
	for tail < len(text) && !utf8.RuneStart(text[tail]) {
		tail++
	}
	return text[:head] + " … " + text[tail:]
}

func summarise(change report.Change) string {
	marks := map[report.Op]string{report.Kept: "%s", report.Removed: "[-%s-]", report.Added: "{+%s+}"}
	var text strings.Builder
	for _, s := range change.Diff {
		fmt.Fprintf(&text, marks[s.Op], s.Text)
	}
	if field := strings.TrimPrefix(change.Field, "/"); field != "" {
		return field + ": " + text.String()
	}
	return text.String()
}
