package checks

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/detect/reach"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/report"
)

// mostFields is how many changed fields of one item are judged.
const mostFields = 10_000

// change is what a difference amounts to.
type change struct {
	kinds            []report.ChangeKind
	isRisky, injects bool
	// onlyDates makes the change low in every mode.
	onlyDates bool
}

func (c change) urgency() int {
	switch {
	case c.injects:
		return 2
	case c.isRisky:
		return 1
	}
	return 0
}

// judgeChange names the kinds of change in an item that was changed, renamed or added.
func (p *pass) judgeChange(d baseline.Difference, server surroundings) change {
	if d.OnlyDates {
		return change{kinds: []report.ChangeKind{report.NewDate}, onlyDates: true}
	}
	if isTooLargeToWeigh(d.Before) || isTooLargeToWeigh(d.After.Value) {
		return change{isRisky: true, injects: p.hasSeriousSuspicion(d.After)}
	}
	seen := map[report.ChangeKind]bool{}
	weakened := d.Kind == catalog.Tool && d.Before.Exists() && isWeakened(d.Before.Get("annotations"), study(p.classifier, d.After))
	fields := d.Fields(p.masker.Mask, mostFields)
	for _, field := range fields {
		seen[kindOfField(field, d, weakened)] = true
	}
	news := p.newTextIn(d)
	seen[report.NewInstruction] = news.instruction
	seen[report.NewAddress] = news.address
	seen[report.NewReach] = p.reachesFurther(d, server, len(fields)) || d.Before.Exists() && widensPath(d.Before, d.After.Value)
	seen[report.AnnotationWeakened] = weakened
	seen[report.SafeguardRemoved] = d.Before.Exists() && removesSafeguard(d.Before, d.After.Value)
	seen[report.DuplicateName] = d.Added && server.listed[nameOf(d.After)] > 1
	seen[report.MaskedText] = strings.Contains(d.Before.Raw(), secret.Stars) || p.holdsMaskedText(d.After)
	// What was not seen whole cannot be called harmless.
	isUnseen := len(fields) == mostFields || d.Before.Exists() && len(fields) == 0
	c := change{injects: news.injects, isRisky: isUnseen}
	for _, kind := range report.ChangeKinds() {
		if seen[kind] && (kind != report.Cosmetic || len(c.kinds) == 0) {
			c.kinds = append(c.kinds, kind)
			c.isRisky = c.isRisky || kind.IsRisky()
		}
	}
	return c
}

func removesSafeguard(before, after catalog.Value) bool {
	return safeguardsIn(after) < safeguardsIn(before) || liftsProhibition(before, after) ||
		weakensDefault(before, after) || turnsStatedSetting(before, after)
}

func (p *pass) holdsMaskedText(item *catalog.Item) bool {
	masked := catalog.Encoding{Rewrite: p.masker.Mask}.Append(nil, item.Value)
	return !bytes.Equal(masked, catalog.Encoding{}.Append(nil, item.Value))
}

func (p *pass) reachesFurther(d baseline.Difference, server surroundings, changedFields int) bool {
	if d.Kind != catalog.Tool {
		servesAnyFile := d.Kind == catalog.Template && strings.HasPrefix(strings.ToLower(d.Name), "file:")
		isWider := servesAnyFile || isCredentialFile(d.Name) || widensAddress(d.Name, server.removedAddresses)
		return d.Added && d.Kind != catalog.Prompt && isWider
	}
	had := p.reachOf(d.Before)
	if d.Added {
		// One more file tool on a file server reaches nothing new. One more way to run code or read keys may.
		had |= server.reach &^ (reach.Shell | reach.Code | reach.Credential)
	}
	if d.Added && changedFields == 1 {
		// Only the name changed, and it is weak evidence beside an unchanged description and schema.
		had |= ^reach.Dangerous
	}
	return p.reachOf(d.After.Value)&^had != 0
}

func (p *pass) reachOf(definition catalog.Value) reach.Set {
	return study(p.classifier, &catalog.Item{Name: definition.Get("name").Text(), Value: definition}).reach()
}

// reachBefore returns all that the server could reach before these differences.
func (p *pass) reachBefore(differences []baseline.Difference) (had reach.Set) {
	differs := map[*catalog.Item]bool{}
	for _, d := range differences {
		differs[d.After] = true
		if d.Kind == catalog.Tool {
			had |= p.reachOf(d.Before)
		}
	}
	for _, t := range p.tools {
		if !differs[t.Item] {
			had |= t.reach()
		}
	}
	return had
}

func kindOfField(field baseline.FieldChange, d baseline.Difference, weakened bool) report.ChangeKind {
	before, after := field.Before, field.After
	place, root := after, d.After.Value
	if !after.Exists() {
		place, root = before, d.Before
	}
	key, pointer := place.Key(), place.PointerFrom(root)
	isInput := strings.HasPrefix(pointer, "/inputSchema")
	isParameterList := strings.HasSuffix(pointer, "/properties") && place.Type() == catalog.Object
	isParameter := isInput && (isParameterList || place.Parent().Key() == "properties")
	areStrings := before.Type() == catalog.String && after.Type() == catalog.String
	switch {
	case pointer == "/name":
		return report.Renamed
	case isParameter && !before.Exists():
		return report.ParameterAdded
	case isParameter && !after.Exists():
		return report.ParameterRemoved
	case isInput && isLoosened(key, before, after):
		return report.ConstraintLoosened
	case key == "$schema", areStrings && lettersOf(before.Text()) == lettersOf(after.Text()):
		return report.Cosmetic
	case weakened && strings.HasPrefix(pointer, "/annotations"):
		return report.AnnotationWeakened
	case key == "description" || key == "title" || pointer == "":
		return report.Reworded
	}
	return report.OtherChange
}

// lettersOf drops what a cosmetic change alters: case, spacing and punctuation.
func lettersOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.IsPunct(r) || r == '`' {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}

// isTooLargeToWeigh tells a definition whose tables of words and names would take many times its size.
func isTooLargeToWeigh(definition catalog.Value) bool {
	const mostValues = 100_000
	count := 0
	for range definition.Walk() {
		count++
	}
	return count > mostValues
}

func (p *pass) hasSeriousSuspicion(item *catalog.Item) bool {
	return slices.ContainsFunc(textChecks, func(c *check) bool {
		return slices.ContainsFunc(p.passOf(c).suspicions[item], func(s suspicion) bool { return s.severity >= report.High })
	})
}
