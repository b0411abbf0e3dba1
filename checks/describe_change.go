package checks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/detect/cue"
	"github.com/toolfence/toolfence/internal/ui/worddiff"
	"github.com/toolfence/toolfence/report"
)

const mostFieldsShown, mostEdits = 200, 30

var moreFields = report.Change{Diff: []report.Span{{Op: report.Kept, Text: "… and more fields"}}}

// describeChange returns a word diff of each changed field, and the same in one line.
func (p *pass) describeChange(d baseline.Difference) (changes []report.Change, detail string) {
	changes = p.describeFields(d, d.Fields(p.masker.Mask, mostFields))
	var summaries []string
	for _, change := range changes {
		summaries = append(summaries, summarise(change))
	}
	return changes, cmp.Or(elideMiddle(strings.Join(summaries, "; "), maxEvidenceBytes), "Only a masked credential in it changed.")
}

// otherText returns what an added item tells the agent outside its description.
func (p *pass) otherText(d baseline.Difference) []report.Change {
	description, name := d.After.Value.Get("description"), d.After.Value.Get("name")
	var fields []baseline.FieldChange
	for field := range d.After.Strings() {
		isBareWord := !strings.Contains(field.Text(), " ") && cue.Addresses(field.Text()) == nil
		if field != description && field != name && !isBareWord && len(fields) < mostFields {
			fields = append(fields, baseline.FieldChange{After: field})
		}
	}
	return p.describeFields(d, fields)
}

// describeFields puts the worst fields first, since every format cuts the list short.
func (p *pass) describeFields(d baseline.Difference, fields []baseline.FieldChange) (changes []report.Change) {
	w := p.weigherOf(d)
	w.worstFirst(fields)
	for i, field := range fields {
		if i == mostFieldsShown {
			return append(changes, moreFields)
		}
		pointer := cmp.Or(field.After.PointerFrom(d.After.Value), field.Before.PointerFrom(d.Before))
		changes = append(changes, report.Change{Field: p.shown(pointer), Diff: w.wordDiff(field)})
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

// weighedEdit is an edit with the worst passage on either side of it.
type weighedEdit struct {
	worddiff.Edit
	lost, gained passage
	isShown      bool
}

func (e *weighedEdit) weight() weight { return max(e.lost.weight, e.gained.weight) }

// editsOf returns a field's edits in the order of the text, and marks the worst to be shown.
func (w weigher) editsOf(field baseline.FieldChange) (edits []*weighedEdit) {
	before, after := w.sides(field)
	before, after = w.masker.Mask(before), w.masker.Mask(after)
	diff := worddiff.Diff(before, after)
	var lost, gained []passage
	if len(diff) > mostEdits || max(len(before), len(after)) > maxEvidenceBytes {
		lost, gained = lostPassages(before, after), w.gainedPassages(field.After, before, after)
	}
	oldAt, newAt := 0, 0
	for _, edit := range diff {
		oldAt, newAt = oldAt+len(edit.Kept), newAt+len(edit.Kept)
		edits = append(edits, &weighedEdit{
			Edit: edit, lost: worstWithin(lost, oldAt, len(edit.Removed)), gained: worstWithin(gained, newAt, len(edit.Added)),
		})
		oldAt, newAt = oldAt+len(edit.Removed), newAt+len(edit.Added)
	}
	ranked := slices.SortedStableFunc(slices.Values(edits), func(a, b *weighedEdit) int { return cmp.Compare(b.weight(), a.weight()) })
	for _, edit := range ranked[:min(len(ranked), mostEdits)] {
		edit.isShown = true
	}
	return edits
}

func (w weigher) wordDiff(field baseline.FieldChange) (spans []report.Span) {
	skipped := 0
	for _, edit := range w.editsOf(field) {
		if !edit.isShown {
			skipped++
			continue
		}
		if skipped > 0 {
			spans = append(spans, report.Span{Op: report.Kept, Text: fmt.Sprintf(" … %d more changes … ", skipped)})
			skipped = 0
		}
		for _, s := range []report.Span{
			{Op: report.Kept, Text: elideMiddle(edit.Kept, 40)},
			{Op: report.Removed, Text: elideAround(edit.Removed, edit.lost)},
			{Op: report.Added, Text: elideAround(edit.Added, edit.gained)},
		} {
			if s.Text != "" {
				spans = append(spans, s)
			}
		}
	}
	if skipped > 0 {
		spans = append(spans, report.Span{Op: report.Kept, Text: fmt.Sprintf(" … and %d more changes", skipped)})
	}
	return spans
}

// elideAround shortens a long text, but keeps one passage of it.
func elideAround(text string, kept passage) string {
	short := elideMiddle(text, maxEvidenceBytes)
	if strings.Contains(short, text[kept.Start:kept.End]) {
		return short
	}
	const context = maxEvidenceBytes / 2
	return elideMiddle(text[:kept.Start], context) + elideMiddle(text[kept.Start:kept.End], maxEvidenceBytes) +
		elideMiddle(text[kept.End:], context)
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
