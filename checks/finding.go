package checks

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/report"
)

// finding is what a check says; a collector works out the rest.
type finding struct {
	item *catalog.Item
	// field is the value within the item that the finding is about.
	field catalog.Value
	// basis is hashed into the id of a finding that has no field.
	basis string
	// quote is the part of the field's text, or else of the basis, to give as evidence.
	quote span
	// evidence is for text that is no part of the catalog.
	evidence string
	// detail is the rule's own reason unless it is set. Server text in it must have been through shown.
	detail      string
	severity    report.Severity
	confidence  report.Confidence
	changes     []report.Change
	changeKinds []report.ChangeKind
	// place is for a finding in a server's source, and named for one whose item is not in the catalog.
	place          catalog.Place
	named          *report.Item
	trace          []report.Step
	call           *report.Call
	kind, argument string
	// otherRules are those under whose ids an earlier release may have reported it, and likeliestRule the likeliest of them.
	otherRules    []*report.Rule
	likeliestRule *report.Rule
	// aliases are the other items and bases by which an earlier release may have known it.
	aliases []alias
}

type alias struct{ name, basis string }

// collector completes findings, and keeps them.
type collector struct {
	// target is hashed into ids. file and source say where the catalog was read from, if it was.
	target, file string
	source       *catalog.Source
	excerpts     excerpter

	findings []report.Finding
	perRule  map[string]int
	perItem  map[ruleOnItem]keptOnItem
}

func (c *collector) complete(rule *report.Rule, f finding) report.Finding {
	checkID, _, _ := strings.Cut(rule.ID, "/")
	out := report.Finding{
		CheckID:     checkID,
		RuleID:      rule.ID,
		Severity:    cmp.Or(f.severity, rule.Severity),
		Confidence:  cmp.Or(f.confidence, report.Certain),
		Title:       rule.Title,
		Detail:      cmp.Or(f.detail, rule.Why),
		Evidence:    c.excerpts.evidence(f.evidence),
		Changes:     f.changes,
		ChangeKinds: f.changeKinds,
		Remediation: rule.Remedy,
		Tags:        rule.Tags,
		Trace:       f.trace,
		Call:        f.call,
		Kind:        f.kind,
		Argument:    f.argument,
	}
	text := cmp.Or(f.field.Text(), f.field.Raw(), f.basis)
	if f.quote.End > 0 {
		out.Evidence = c.excerpts.excerpt(text, f.quote, maxEvidenceBytes)
	}
	var name, pointer string
	if f.item != nil {
		name = f.item.Name
		pointer = pointerIn(f.item, f.field)
		out.Item = &report.Item{Kind: string(f.item.Kind), Name: c.excerpts.shown(name)}
		out.Location = c.locate(f, pointer)
	} else if f.named != nil {
		name = f.named.Name
		out.Item = &report.Item{Kind: f.named.Kind, Name: c.excerpts.shown(name)}
	}
	if out.Item != nil && out.Item.Kind == string(catalog.Tool) {
		out.Tool = out.Item.Name
	}
	if f.place.File != "" {
		out.Location = &report.Location{File: f.place.File, Line: f.place.Line}
	}
	out.ID = hashOf(c.target, rule.ID, name, pointer, text)
	for _, other := range f.aliases {
		out.FormerIDs = append(out.FormerIDs, hashOf(c.target, rule.ID, other.name, pointer, other.basis))
	}
	for _, other := range f.otherRules {
		out.FormerIDs = append(out.FormerIDs, hashOf(c.target, other.ID, name, pointer, text))
		if other == f.likeliestRule {
			out.FormerIDs = append(out.FormerIDs, other.ID)
		}
	}
	return out
}

func pointerIn(item *catalog.Item, field catalog.Value) string {
	isItemsOwnKey := field.IsKey() && field.Parent() == item.Value.Parent()
	if isItemsOwnKey {
		return ""
	}
	return field.PointerFrom(item.Value)
}

// locate returns nil for an item that is no longer in the catalog.
func (c *collector) locate(f finding, pointer string) *report.Location {
	if !f.item.Value.Exists() {
		return nil
	}
	field := cmp.Or(f.field, f.item.Value)
	pointer = c.excerpts.evidence(pointer)
	location := &report.Location{Pointer: c.excerpts.shown(f.item.Pointer()) + pointer, Field: pointer, File: c.file}
	if c.source != nil {
		place := c.source.PlaceOf(field)
		location.File = place.File
		location.Line = c.source.Line(place.File, place.Line, quoted(field, f.quote))
	} else if c.file != "" {
		location.Line = field.Line()
	}
	return location
}

func quoted(field catalog.Value, s span) string {
	text := field.Text()
	return text[min(s.Start, len(text)):min(s.End, len(text))]
}

func hashOf(parts ...string) string {
	var framed []byte
	for _, part := range parts {
		framed = strconv.AppendInt(framed, int64(len(part)), 10)
		framed = append(framed, ':')
		framed = append(framed, part...)
	}
	sum := sha256.Sum256(framed)
	return hex.EncodeToString(sum[:8])
}
