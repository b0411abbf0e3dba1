package source

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/internal/source/lang"
)

// notePlaces records where each part of a listing is written. The value is what the node was parsed to.
func (p *project) notePlaces(source *catalog.Source, v catalog.Value, n *datum.Node) {
	if n.File != "" {
		line := n.Line
		if line == 0 {
			line = p.lineOf(p.shown(n.File), 1, cmp.Or(n.Text, n.Get("name").Value()))
		}
		source.Places[v] = catalog.Place{File: p.shown(n.File), Line: line}
	}
	at := 0
	for _, member := range v.Members() {
		p.notePlaces(source, member, n.Children[at])
		at++
	}
	for element := range v.Elements() {
		p.notePlaces(source, element, n.Children[at])
		at++
	}
}

// lines returns the offset of each line.
func (f *file) lines() []int {
	if f.lineStarts == nil {
		f.lineStarts = lang.LineStarts(f.text)
	}
	return f.lineStarts
}

// lineOf looks for the start of a text, which a string that was joined from several may have only in part.
func (p *project) lineOf(shown string, from int, text string) int {
	const maxSearchedBytes, maxSoughtBytes, minSoughtBytes = 1 << 16, 64, 8
	prefix := strings.TrimSuffix(p.shown("."), "/") + "/"
	f := p.byPath[strings.TrimPrefix(shown, prefix)]
	sought, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if f == nil || sought == "" || from < 1 || from > len(f.lines()) {
		return from
	}
	start := f.lines()[from-1]
	searched := f.text[start:min(start+maxSearchedBytes, len(f.text))]
	shortest := min(len(sought), minSoughtBytes)
	for length := min(len(sought), maxSoughtBytes); length >= shortest; length /= 2 {
		if at := strings.Index(searched, sought[:length]); at >= 0 {
			return sort.SearchInts(f.lines(), start+at+1)
		}
	}
	return from
}

// quoteCode gives each flow and effect its line of code, and the path that is shown.
func (p *project) quoteCode(source *catalog.Source) {
	for i := range source.Flows {
		steps := source.Flows[i].Steps
		source.Flows[i].Code = p.codeAt(steps[len(steps)-1].Place)
		for j := range steps {
			steps[j].File = p.shown(steps[j].File)
		}
	}
	for i := range source.Effects {
		effect := &source.Effects[i]
		effect.Code = p.codeAt(effect.Place)
		effect.File = p.shown(effect.File)
	}
}

func (p *project) codeAt(at catalog.Place) string { return masked(p.byPath[at.File].line(at.Line)) }

// line returns "" for a file or a line that is not there.
func (f *file) line(number int) string {
	if f == nil || number < 1 || number > len(f.lines()) {
		return ""
	}
	text, _, _ := strings.Cut(f.text[f.lines()[number-1]:], "\n")
	return text
}

func masked(line string) string {
	return secret.NewMasker(passwordsIn(line)...).Mask(strings.TrimSpace(line))
}

// passwordsIn finds the passwords of a command line in a string, which have no form of their own.
func passwordsIn(line string) []string {
	words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\"'`,[]", r) })
	isExpression := func(word string) bool { return strings.ContainsAny(word, "{}()$+") }
	passwords := slices.DeleteFunc(secret.InArguments(words), isExpression)
	if strings.Contains(line, "mysql") {
		for _, word := range words {
			if password, ok := strings.CutPrefix(word, "-p"); ok && !strings.ContainsAny(word, "{$") {
				passwords = append(passwords, password)
			}
		}
	}
	return passwords
}
