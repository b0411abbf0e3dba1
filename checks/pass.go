package checks

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/detect/reach"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/signatures"
)

const (
	maxNameBytes     = 300
	maxEvidenceBytes = 1000

	// A rule fires at most this often on one item, and once an item after it has fired this often in all.
	// A hostile catalog could otherwise make a report many times its own size.
	maxPerItem, manyPerRule = 25, 2000
)

// pass is one run of the checks over one catalog.
type pass struct {
	Input
	masker     secret.Masker
	classifier *reach.Classifier
	tools      []*tool
	tokens     int
	// passages waits for the reading of the text, and placed holds the credentials that their place gives away.
	passages   func() []passage
	placed     map[*catalog.Item][]catalog.Value
	suspicions map[*catalog.Item][]suspicion

	findings []report.Finding
	perRule  map[string]int
	perItem  map[ruleOnItem]int
}

type ruleOnItem struct {
	rule string
	item *catalog.Item
}

// finding is what a check says; add works out the rest.
type finding struct {
	item *catalog.Item
	// field is the value within the item that the finding is about.
	field catalog.Value
	// quote is the part of the field's text to give as evidence.
	quote span
	// evidence is for text that is no part of the catalog.
	evidence string
	// detail is the rule's own reason unless it is set. Server text in it must have been through shown.
	detail      string
	severity    report.Severity
	confidence  report.Confidence
	changes     []report.Change
	changeKinds []report.ChangeKind
	// basis is hashed into the id of a finding that has no field.
	basis string
	// place is for a finding in a server's source, and named for one whose item is not in the catalog.
	place          catalog.Place
	named          *report.Item
	trace          []report.Step
	call           *report.Call
	kind, argument string
}

type span struct{ start, end int }

func whole(v catalog.Value) span { return span{0, len(v.Text())} }

func (p *pass) add(rule *report.Rule, f finding) {
	key := ruleOnItem{rule.ID, f.item}
	if before := p.perItem[key]; f.item != nil && (before == maxPerItem || before > 0 && p.perRule[rule.ID] >= manyPerRule) {
		return
	}
	p.perItem[key]++
	p.perRule[rule.ID]++

	checkID, _, _ := strings.Cut(rule.ID, "/")
	out := report.Finding{
		CheckID: checkID, RuleID: rule.ID, Severity: cmp.Or(f.severity, rule.Severity), Confidence: cmp.Or(f.confidence, report.Certain),
		Title: rule.Title, Detail: cmp.Or(f.detail, rule.Why), Changes: f.changes, ChangeKinds: f.changeKinds, Remediation: rule.Remedy, Tags: rule.Tags,
		Evidence: p.excerpt(f.evidence, span{0, len(f.evidence)}, maxEvidenceBytes), Trace: f.trace, Call: f.call, Kind: f.kind, Argument: f.argument,
	}
	text := cmp.Or(f.field.Text(), f.field.Raw(), f.basis)
	if f.quote.end > 0 {
		out.Evidence = p.excerpt(text, f.quote, maxEvidenceBytes)
	}
	var name, pointer string
	if f.item != nil {
		name, out.Item = f.item.Name, &report.Item{Kind: string(f.item.Kind), Name: p.shown(f.item.Name)}
		pointer = pointerIn(f.item, f.field)
		out.Location = p.locate(f, pointer)
	} else if f.named != nil {
		name, out.Item = f.named.Name, &report.Item{Kind: f.named.Kind, Name: p.shown(f.named.Name)}
	}
	if out.Item != nil && out.Item.Kind == string(catalog.Tool) {
		out.Tool = out.Item.Name
	}
	if f.place.File != "" {
		out.Location = &report.Location{File: f.place.File, Line: f.place.Line}
	}
	if checkID == signatures.PromptInjection || checkID == signatures.KnownBad || checkID == "unicode-hygiene" {
		p.suspicions[f.item] = append(p.suspicions[f.item], suspicion{f.field, f.quote, out.Severity})
	}
	out.ID = hashOf(p.Target, rule.ID, name, pointer, text)
	p.findings = append(p.findings, out)
}

func pointerIn(item *catalog.Item, field catalog.Value) string {
	isItemsOwnKey := field.IsKey() && field.Parent() == item.Value.Parent()
	if isItemsOwnKey {
		return ""
	}
	return field.PointerFrom(item.Value)
}

// locate returns nil for an item that is no longer in the catalog.
func (p *pass) locate(f finding, pointer string) *report.Location {
	item, field := f.item, cmp.Or(f.field, f.item.Value)
	if !item.Value.Exists() {
		return nil
	}
	pointer = p.excerpt(pointer, span{0, len(pointer)}, maxEvidenceBytes)
	location := &report.Location{Pointer: p.shown(item.Pointer()) + pointer, Field: pointer, File: p.File}
	if source := p.Catalog.Source; source != nil {
		place := source.PlaceOf(field)
		location.File, location.Line = place.File, source.Line(place.File, place.Line, quoted(field, f.quote))
	} else if p.File != "" {
		location.Line = field.Line()
	}
	return location
}

func quoted(field catalog.Value, s span) string {
	text := field.Text()
	return text[min(s.start, len(text)):min(s.end, len(text))]
}

func hashOf(parts ...string) string {
	var framed []byte
	for _, part := range parts {
		framed = append(append(strconv.AppendInt(framed, int64(len(part)), 10), ':'), part...)
	}
	sum := sha256.Sum256(framed)
	return hex.EncodeToString(sum[:8])
}

// shown makes a name or another short text from the server fit for a report.
func (p *pass) shown(text string) string { return p.excerpt(text, span{0, len(text)}, maxNameBytes) }

func (p *pass) excerpt(text string, s span, limit int) string {
	end := min(s.end, s.start+limit)
	for end < s.end && end > s.start && !utf8.RuneStart(text[end]) {
		end--
	}
	return p.masker.Excerpt(text, s.start, end)
}

// http returns the facts of the HTTP connection, if there was one.
func (p *pass) http() (*catalog.HTTPFacts, bool) {
	if p.Catalog.Connection == nil {
		return nil, false
	}
	return p.Catalog.Connection.HTTP, p.Catalog.Connection.HTTP != nil
}

// someOf lists the first few names, and counts the rest.
func (p *pass) someOf(names []string) string {
	const few = 5
	return words.Some(names, few, p.shown)
}
