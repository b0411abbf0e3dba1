package source

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/internal/source/flow"
)

// catalog writes what was found as a server would list it, and reads that back like any other listing.
func (p *project) catalog(result flow.Result) (*catalog.Catalog, error) {
	items := p.withManifests(result.Items)
	listing := cmp.Or(result.Server, &datum.Node{Kind: datum.Map})
	for _, kind := range catalog.Lists() {
		list := &datum.Node{Kind: datum.List}
		for _, item := range items {
			if item.Kind == kind {
				list.Children = append(list.Children, item.Definition)
			}
		}
		listing.Set(kind.ListKey(), list)
	}
	source := &catalog.Source{Places: map[catalog.Value]catalog.Place{}, Flows: result.Flows, Effects: result.Effects, Line: p.lineOf}
	c := &catalog.Catalog{Source: source}
	root, err := catalog.Parse(appendJSON(nil, listing))
	if err == nil {
		p.notePlaces(source, root, listing)
		err = c.Add(root)
	}
	p.quoteCode(source)
	p.foreignLanguage(true)
	source.Gaps = p.gaps(result, items)
	for _, f := range p.files {
		if f.role == prose && strings.TrimSpace(f.text) != "" {
			source.Documents = append(source.Documents, catalog.Document{File: p.shown(f.path), Text: f.text, ForAgents: matchesAny(agentFiles, strings.ToLower(path.Base(f.path)))})
		}
	}
	return c, err
}

// withManifests adds the manifests' items, and leaves one item for each name.
func (p *project) withManifests(all []flow.Item) (items []flow.Item) {
	for _, f := range p.files {
		for _, document := range f.documents {
			all = append(all, manifestItems(document, f.path)...)
		}
	}
	places, spelled := map[[2]string]int{}, map[string]bool{}
	for _, item := range all {
		key, spelling := [2]string{string(item.Kind), item.Name()}, string(appendJSON(nil, item.Definition))
		if at, isKnown := places[key]; !isKnown {
			places[key], items = len(items), append(items, item)
		} else if !spelled[spelling] {
			absorb(&items[at], item)
		}
		spelled[spelling] = true
	}
	return items
}

// absorb fills an item's gaps from another definition of it. What differs is kept under _meta, and judged there.
func absorb(item *flow.Item, more flow.Item) {
	other := more.Definition
	differing := &datum.Node{Kind: datum.Map, File: other.File, Line: other.Line}
	for _, member := range other.Children {
		at := slices.IndexFunc(item.Definition.Children, func(own *datum.Node) bool { return own.Key == member.Key })
		if at < 0 {
			item.Definition.Set(member.Key, member)
		} else if !bytes.Equal(appendJSON(nil, member), appendJSON(nil, item.Definition.Children[at])) {
			differing.Children = append(differing.Children, member)
		}
	}
	if item.HasUnreadPart = item.HasUnreadPart || more.HasUnreadPart; differing.Children == nil {
		return
	}
	if !item.Definition.Get("meta").Is(datum.Map) {
		differing.Set("_meta", item.Definition.Get("meta"))
		item.Definition.Set("_meta", &datum.Node{Kind: datum.Map})
	}
	meta := item.Definition.Get("meta")
	differing.Key = fmt.Sprint("toolfence/variant-", len(meta.Children)+1)
	meta.Children = append(meta.Children, differing)
}

func appendJSON(out []byte, n *datum.Node) []byte {
	quoted := func(text string) []byte {
		var buffer bytes.Buffer
		encoder := json.NewEncoder(&buffer)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(text) // a string always encodes
		return bytes.TrimSpace(buffer.Bytes())
	}
	switch {
	case n.Kind == datum.Null:
		return append(out, "null"...)
	case n.Kind == datum.Literal && json.Valid([]byte(n.Text)):
		return append(out, n.Text...)
	case n.Kind == datum.String, n.Kind == datum.Literal:
		return append(out, quoted(n.Text)...)
	}
	brackets := map[datum.Kind]string{datum.Map: "{}", datum.List: "[]"}[n.Kind]
	out = append(out, brackets[0])
	for i, child := range n.Children {
		if i > 0 {
			out = append(out, ',')
		}
		if n.Kind == datum.Map {
			out = append(append(out, quoted(child.Key)...), ':')
		}
		out = appendJSON(out, child)
	}
	return append(out, brackets[1])
}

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

func (f *file) lines() []int {
	if f.lineStarts == nil {
		f.lineStarts = []int{0}
		for at := range len(f.text) {
			if f.text[at] == '\n' {
				f.lineStarts = append(f.lineStarts, at+1)
			}
		}
	}
	return f.lineStarts
}

// lineOf looks for the start of a text, which a string that was joined from several may have only in part.
func (p *project) lineOf(shown string, from int, text string) int {
	const farthest, shortest = 1 << 16, 8
	f := p.byPath[strings.TrimPrefix(shown, strings.TrimSuffix(p.shown("."), "/")+"/")]
	if f == nil || from < 1 || from > len(f.lines()) {
		return from
	}
	start := f.lines()[from-1]
	sought, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	for length := min(len(sought), 64); length >= min(shortest, len(sought)) && length > 0; length /= 2 {
		if at := strings.Index(f.text[start:min(start+farthest, len(f.text))], sought[:length]); at >= 0 {
			return sort.SearchInts(f.lines(), start+at+1)
		}
	}
	return from
}

func (p *project) codeAt(at catalog.Place) string {
	f := p.byPath[at.File]
	if f == nil || at.Line < 1 || at.Line > len(f.lines()) {
		return ""
	}
	line, _, _ := strings.Cut(f.text[f.lines()[at.Line-1]:], "\n")
	// A command line in a string may hold a password that has no form of its own.
	words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\"'`,[]", r) })
	passwords := slices.DeleteFunc(secret.InArguments(words), func(word string) bool { return strings.ContainsAny(word, "{}()$+") })
	if strings.Contains(line, "mysql") {
		for _, word := range words {
			if password, ok := strings.CutPrefix(word, "-p"); ok && !strings.ContainsAny(word, "{$") {
				passwords = append(passwords, password)
			}
		}
	}
	return secret.NewMasker(passwords...).Mask(strings.TrimSpace(line))
}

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
		effect.Code, effect.File = p.codeAt(effect.Place), p.shown(effect.File)
	}
}

func (p *project) gaps(result flow.Result, items []flow.Item) (gaps []catalog.Gap) {
	add := func(kind catalog.GapKind, file string, line int, reason string) {
		gaps = append(gaps, catalog.Gap{Place: catalog.Place{File: p.shown(file), Line: line}, Kind: kind, Reason: reason})
	}
	for _, f := range p.files {
		if f.fault != "" && !f.isSkipped {
			add(catalog.UnreadFile, f.path, 1, f.fault)
		}
	}
	for _, at := range slices.Compact(result.CutShort) {
		add(catalog.CutShort, at.File, at.Line, at.Reason)
	}
	for _, item := range items {
		if item.HasUnreadPart || item.HasUnreadText && item.Definition.Get("description") == nil {
			add(catalog.UnreadText, item.Definition.File, item.Definition.Line, item.Definition.Get("name").Value())
		}
	}
	if result.HasUnreadInstructions {
		add(catalog.UnreadText, ".", 0, "")
	}
	if len(items) == 0 {
		add(catalog.NoTools, ".", 0, "")
	}
	return gaps
}
