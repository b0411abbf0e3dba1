package checks

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/worddiff"
	"github.com/toolfence/toolfence/report"
)

var toolIntegrity = check{
	id:      "tool-integrity",
	summary: "What changed since the last scan",
	doc: "Compares a live server's tools, prompts, resources and instructions with its baseline. The order of items and keys is not drift; any other change is. " +
		"Each complete scan replaces the baseline, so a change is reported once.",
	rules: []*report.Rule{&itemChanged, &itemAdded, &itemRemoved},
	run:   checkIntegrity,
}

var (
	itemChanged = report.Rule{
		ID: "tool-integrity/changed", Severity: report.High, Title: "Changed since the last scan",
		Why:    "The agent reads the new definition without anyone being asked again.",
		Remedy: "Review the change. The next scan takes this catalog as its baseline.", Tags: []string{"CWE-494", "MCP03"},
	}
	itemAdded = report.Rule{
		ID: "tool-integrity/added", Severity: report.Medium, Title: "Added since the last scan",
		Why:    "The agent is offered something that was not there when the server was last reviewed.",
		Remedy: "Review what was added. The next scan takes it as part of the baseline.", Tags: []string{"MCP02"},
	}
	itemRemoved = report.Rule{
		ID: "tool-integrity/removed", Severity: report.Low, Title: "Removed since the last scan",
		Why:    "Whatever relied on it will now fail, or turn to another server's tool.",
		Remedy: "Check that no agent relies on it.",
	}
)

func checkIntegrity(p *pass) {
	if p.Baseline == nil {
		return
	}
	for _, d := range p.Baseline.Compare(p.Catalog, p.masker.Mask) {
		switch {
		case d.After == nil:
			// What is missing from a partial catalog may be on a page that was not read.
			if !p.Partial {
				p.add(&itemRemoved, finding{item: &catalog.Item{Kind: d.Kind, Name: d.Name}})
			}
		case d.Added && d.Kind == catalog.ServerField:
			p.add(&itemChanged, finding{item: d.After, basis: d.After.Fingerprint(), changes: []report.Change{{Diff: p.wordDiff("", d.After.Value.Text())}}})
		case d.Added:
			p.add(&itemAdded, finding{item: d.After, basis: d.After.Fingerprint(), evidence: d.After.Description()})
		default:
			p.reportChange(d)
		}
	}
}

func (p *pass) reportChange(d baseline.Difference) {
	const mostFields = 20
	f := finding{item: d.After, basis: d.After.Fingerprint()}
	var summaries []string
	for _, field := range d.Fields(p.masker.Mask, mostFields) {
		pointer := cmp.Or(field.After.PointerFrom(d.After.Value), field.Before.PointerFrom(d.Before))
		change := report.Change{Field: p.shown(pointer), Diff: p.wordDiff(p.sides(field))}
		f.changes, summaries = append(f.changes, change), append(summaries, summarise(change))
	}
	switch {
	case !d.Before.Exists():
		f.detail, f.evidence = "The earlier baseline kept only a hash, so the old wording cannot be shown.", d.After.Description()
	case len(summaries) == 0:
		f.detail = "Only a masked credential in it changed."
	default:
		f.detail = strings.Join(summaries, "; ")
	}
	p.add(&itemChanged, f)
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
		return string(catalog.Encoding{Canonical: true, Rewrite: func(v catalog.Value) string { return p.masker.Mask(v.Text()) }}.Append(nil, v))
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
	return strings.TrimPrefix(strings.TrimPrefix(change.Field, "/")+": ", ": ") + text.String()
}
