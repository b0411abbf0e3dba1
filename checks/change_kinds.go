package checks

import (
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
	seen[report.NewInstruction] = news.instruction
	seen[report.NewAddress] = news.address
	seen[report.NewReach] = p.reachesFurther(d, serverHad, len(fields))
	seen[report.AnnotationWeakened] = weakened
	seen[report.SafeguardRemoved] = safeguardsIn(d.After.Value) < safeguardsIn(d.Before)
	// What was not seen whole cannot be called harmless, and a mask may hide a changed credential.
	isUnseen := len(fields) == mostFields || d.Before.Exists() && len(fields) == 0 || strings.Contains(d.Before.Raw(), secret.Stars)
	c := change{injects: news.injects, isRisky: isUnseen}
	for _, kind := range report.ChangeKinds() {
		if seen[kind] && (kind != report.Cosmetic || len(c.kinds) == 0) {
			c.kinds = append(c.kinds, kind)
			c.isRisky = c.isRisky || kind.IsRisky()
		}
	}
	return c
}

func (p *pass) reachesFurther(d baseline.Difference, serverHad reach.Set, changedFields int) bool {
	if d.Kind != catalog.Tool {
		servesAnyFile := d.Kind == catalog.Template && strings.HasPrefix(strings.ToLower(d.Name), "file:")
		return d.Added && d.Kind != catalog.Prompt && (isCredentialFile(d.Name) || servesAnyFile)
	}
	had := p.reachOf(d.Before)
	if d.Added {
		// One more file tool on a file server reaches nothing new. One more way to run code or read keys may.
		had |= serverHad &^ (reach.Shell | reach.Code | reach.Credential)
	}
	if d.Added && changedFields == 1 {
		// Only the name changed, and it is weak evidence beside an unchanged description and schema.
		had |= ^reach.Dangerous
	}
	return p.reachOf(d.After.Value)&^had != 0
}

func (p *pass) reachOf(definition catalog.Value) reach.Set {
	return p.study(&catalog.Item{Name: definition.Get("name").Text(), Value: definition}).reach()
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
