package checks

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/detect/reach"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/report"
)

// change is what a difference amounts to.
type change struct {
	kinds            []report.ChangeKind
	isRisky, injects bool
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
func (p *pass) judgeChange(d baseline.Difference, serverHad reach.Set) change {
	const mostFields = 10_000
	seen := map[report.ChangeKind]bool{}
	weakened := d.Kind == catalog.Tool && d.Before.Exists() && isWeakened(d.Before.Get("annotations"), p.study(d.After))
	fields := d.Fields(p.masker.Mask, mostFields)
	for _, field := range fields {
		seen[kindOfField(field, d, weakened)] = true
	}
	news := p.newTextIn(d)
	seen[report.NewInstruction], seen[report.NewAddress] = news.instruction, news.address
	if d.Kind == catalog.Tool {
		had := p.reachOf(d.Before)
		if d.Added {
			// One more file tool on a file server reaches nothing new. One more way to run code or read keys may.
			had |= serverHad &^ (reach.Shell | reach.Code | reach.Credential)
		}
		if d.Added && len(fields) == 1 {
			// Only the name changed, and it is weak evidence beside an unchanged description and schema.
			had |= ^reach.Dangerous
		}
		seen[report.NewReach] = p.reachOf(d.After.Value)&^had != 0
	} else if d.Added && d.Kind != catalog.Prompt {
		seen[report.NewReach] = isCredentialFile(d.Name) || d.Kind == catalog.Template && strings.HasPrefix(strings.ToLower(d.Name), "file:")
	}
	seen[report.AnnotationWeakened], seen[report.SafeguardRemoved] = weakened, safeguardsIn(d.After.Value) < safeguardsIn(d.Before)
	// What was not seen whole cannot be called harmless, and a mask may hide a changed credential.
	isUnseen := len(fields) == mostFields || d.Before.Exists() && len(fields) == 0 || strings.Contains(d.Before.Raw(), secret.Stars)
	c := change{injects: news.injects, isRisky: isUnseen}
	for _, kind := range report.ChangeKinds() {
		if seen[kind] && (kind != report.Cosmetic || len(c.kinds) == 0) {
			c.kinds, c.isRisky = append(c.kinds, kind), c.isRisky || kind.IsRisky()
		}
	}
	return c
}

func (p *pass) reachOf(definition catalog.Value) reach.Set {
	return p.study(&catalog.Item{Name: definition.Get("name").Text(), Value: definition}).reach()
}

// reachBefore returns all that the server could reach before these differences.
func (p *pass) reachBefore(differences []baseline.Difference) (had reach.Set) {
	differs := map[*catalog.Item]bool{}
	for _, d := range differences {
		if differs[d.After] = true; d.Kind == catalog.Tool {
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
	isParameter := isInput && (strings.HasSuffix(pointer, "/properties") && place.Type() == catalog.Object || place.Parent().Key() == "properties")
	switch {
	case pointer == "/name":
		return report.Renamed
	case isParameter && !before.Exists():
		return report.ParameterAdded
	case isParameter && !after.Exists():
		return report.ParameterRemoved
	case isInput && isLoosened(key, before, after):
		return report.ConstraintLoosened
	case key == "$schema", lettersOf(before.Text()) == lettersOf(after.Text()) && before.Type() == catalog.String && after.Type() == catalog.String:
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

func isLoosened(keyword string, before, after catalog.Value) bool {
	old, _ := strconv.ParseFloat(before.Raw(), 64)
	now, err := strconv.ParseFloat(after.Raw(), 64)
	switch keyword {
	case "maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties":
		return before.Exists() && (err != nil || now > old)
	case "minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties":
		return before.Exists() && (err != nil || now < old)
	case "pattern", "format", "const":
		return before.Exists() && (!after.Exists() || keyword == "pattern" && strings.Trim(after.Text(), "^$.*+") == "")
	case "enum", "type":
		return before.Exists() && (!after.Exists() || after.Type() == catalog.Array && hasMore(after, before))
	case "required":
		return hasMore(before, after)
	case "additionalProperties":
		return before.Raw() == "false"
	}
	return false
}

// hasMore reports whether an array has an element that another lacks.
func hasMore(array, other catalog.Value) bool {
	known := map[string]bool{other.Raw(): true}
	for element := range other.Elements() {
		known[element.Raw()] = true
	}
	return slices.ContainsFunc(slices.Collect(array.Elements()), func(element catalog.Value) bool { return !known[element.Raw()] })
}

// isWeakened reports whether a tool withdraws a promise of safety, or withdraws a warning so that clients stop asking.
func isWeakened(before catalog.Value, t *tool) bool {
	after := t.Value.Get("annotations")
	if after.Get("readOnlyHint").IsTrue() && !before.Get("readOnlyHint").IsTrue() && (before.Get("destructiveHint").IsTrue() || effectOf(t) != "") {
		return true
	}
	for hint, safe := range map[string]string{"readOnlyHint": "true", "destructiveHint": "false", "openWorldHint": "false"} {
		old, now := before.Get(hint).Raw(), after.Get(hint).Raw()
		isMoot := hint == "destructiveHint" && after.Get("readOnlyHint").IsTrue() && before.Get("readOnlyHint").IsTrue()
		if !isMoot && old != now && (old == safe || old != "" && now == safe && hint != "openWorldHint") {
			return true
		}
	}
	return false
}
