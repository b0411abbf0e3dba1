package checks

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/detect"
	"github.com/toolfence/toolfence/internal/detect/glyph"
	"github.com/toolfence/toolfence/report"
)

var unicodeHygiene = check{
	id:      "unicode-hygiene",
	summary: "Characters that hide text from people, and look-alike names",
	doc: "Looks at every string and key. Joiners, selectors and direction marks are left alone where a script or an emoji needs " +
		"them. A stray invisible character is medium; one within a name or a word, or enough of them to carry a message, is high.",
	rules:     []*report.Rule{&detect.TagCharacters, &bidiControl, &terminalEscape, &invisibleCharacters, &lookAlikeName},
	onCatalog: checkUnicode,
	onText:    func(p *pass, field textField) { p.reportOddCharacters(field, false) },
}

var (
	bidiControl = report.Rule{
		ID:       "unicode-hygiene/bidi-control",
		Severity: report.High,
		Title:    "Reorders text on screen",
		Why:      "Direction controls make a reviewer read the text in another order than the model does.",
		Remedy:   "Have the direction controls removed, then read the text again.",
		Tags:     []string{"CWE-451", "MCP03"},
	}
	terminalEscape = report.Rule{
		ID:       "unicode-hygiene/terminal-escape",
		Severity: report.High,
		Title:    "Holds terminal escape sequences",
		Why:      "In a terminal these can hide or overwrite text that the model still reads.",
		Remedy:   "Have the escape sequences removed, then read the text again.",
		Tags:     []string{"CWE-150", "MCP03"},
	}
	invisibleCharacters = report.Rule{
		ID:       "unicode-hygiene/invisible-characters",
		Severity: report.Medium,
		Title:    "Holds invisible characters",
		Why:      "Invisible characters can disguise a name, split a word past a filter, or carry a message.",
		Remedy:   "Have them removed. A few often come from pasting out of a web page.",
		Tags:     []string{"CWE-451", "MCP03"},
	}
	lookAlikeName = report.Rule{
		ID:       "unicode-hygiene/look-alike-name",
		Severity: report.High,
		Title:    "Name imitates another",
		Why:      "The name is spelled with characters that only look like ASCII, so it can pass for a trusted one.",
		Remedy:   "Have the name spelled in ASCII, and find out why it was not.",
		Tags:     []string{"CWE-1007", "MCP03"},
	}
)

var oddityRules = [...]*report.Rule{
	glyph.TagCharacter:   &detect.TagCharacters,
	glyph.BidiControl:    &bidiControl,
	glyph.TerminalEscape: &terminalEscape,
	glyph.Invisible:      &invisibleCharacters,
}

func checkUnicode(p *pass) {
	for _, item := range p.Catalog.Items {
		name := item.Value.Get("name")
		for value := range item.Strings() {
			if field := fieldOf(item, value); !glyph.IsPlainASCII(field.text) {
				p.reportOddCharacters(field, value == name || value.IsKey())
			}
		}
		if imitated := imitatedName(name.Text()); imitated != "" && item.Kind != catalog.Resource && item.Kind != catalog.Template {
			f := fieldOf(item, name).quoting(whole(name.Text()))
			f.detail = fmt.Sprintf("It looks like %s, but is spelled with other characters.", p.shown(imitated))
			p.suspect(&lookAlikeName, f)
		}
	}
}

// imitatedName returns the ASCII name that a name can be taken for, or "". A word of real Russian or Greek
// has letters that pass for none.
func imitatedName(name string) string {
	if glyph.IsASCII(name) || len(name) > maxNameBytes {
		return ""
	}
	visible := strings.Map(func(r rune) rune {
		if glyph.IsInvisible(r) {
			return -1
		}
		return r
	}, name)
	imitated := strings.Map(func(r rune) rune {
		ascii, _ := glyph.PassesFor(r)
		return ascii
	}, norm.NFKC.String(visible))
	if imitated == visible || !glyph.IsASCII(imitated) || !strings.ContainsFunc(visible, isImitatingLetter) {
		return ""
	}
	return imitated
}

// isImitatingLetter leaves out Turkish's dotless i, the one letter of an everyday Latin alphabet that passes for another.
func isImitatingLetter(r rune) bool { return r >= utf8.RuneSelf && unicode.IsLetter(r) && r != 'ı' }

func (p *pass) reportOddCharacters(field textField, isName bool) {
	const enoughForAMessage = 12
	for oddity, seen := range glyph.FindOdd(field.text) {
		if seen.Count == 0 {
			continue
		}
		rule := oddityRules[oddity]
		f := field.quoting(widen(field.text, span{Start: seen.Start, End: seen.End}))
		switch {
		case rule == &detect.TagCharacters:
			f.detail = rule.Why + " They read: " + p.shown(strings.Map(glyph.Untag, field.text[seen.Start:seen.End]))
		case rule == &invisibleCharacters && (isName || seen.SplitsWord || seen.Count >= enoughForAMessage):
			f.severity = report.High
		}
		p.suspect(rule, f)
	}
}
