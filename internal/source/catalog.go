package source

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/source/discovery"
	"github.com/toolfence/toolfence/internal/source/flow"
	"github.com/toolfence/toolfence/internal/source/tree"
)

// catalog writes what was found as a server would list it, and reads that back like any other listing.
func (p *project) catalog(result flow.Result) (*catalog.Catalog, error) {
	items, sizeErr := withinLimit(p.withoutDocumentation(slices.Concat(result.Server.Items, p.manifestItems())))
	items = mergeByName(items)
	listing := listingOf(result.Server.Info, items)
	source := &catalog.Source{
		Places:    map[catalog.Value]catalog.Place{},
		Flows:     result.Flows,
		Effects:   result.Effects,
		Line:      p.lineOf,
		Gaps:      p.gaps(result, items),
		Documents: p.prose(),
	}
	if len(items) == 0 && !p.mayHoldServer() {
		source.Holds = p.contents()
	}
	source.Unknown = unknownParts(items)
	p.dropRepeats(source)
	p.quoteCode(source)
	p.addMisdeeds(source)
	p.addSettings(source)
	c := &catalog.Catalog{Source: source}
	root, err := catalog.Parse(appendJSON(nil, listing))
	if err != nil {
		return c, err
	}
	p.notePlaces(source, root, listing)
	return c, cmp.Or(c.Add(root), sizeErr)
}

func unknownParts(items []discovery.Item) map[string]catalog.Parts {
	unknown := map[string]catalog.Parts{}
	for _, item := range items {
		if item.Kind == catalog.Tool && item.Unknown != 0 {
			unknown[item.Name()] = item.Unknown
		}
	}
	return unknown
}

var errLargeListing = &catalog.LimitError{Limit: "32 MiB of definitions"}

// withinLimit measures the items before they are written out, since they may share their parts. If they are past the
// limit, it keeps only as many as are quick to judge.
func withinLimit(items []discovery.Item) ([]discovery.Item, error) {
	const maxBytes, keptBytes = 32 << 20, 1 << 20
	left, kept := maxBytes, 0
	for _, item := range items {
		if left = bytesLeft(left, item.Definition); left < 0 {
			return items[:kept], errLargeListing
		}
		if maxBytes-left <= keptBytes {
			kept++
		}
	}
	return items, nil
}

// bytesLeft takes a node's size as JSON from a number of bytes, and stops below zero.
func bytesLeft(left int, n *datum.Node) int {
	const punctuation = len(`"":"",`)
	left -= len(n.Key) + len(n.Text) + punctuation
	for i := 0; i < len(n.Children) && left >= 0; i++ {
		left = bytesLeft(left, n.Children[i])
	}
	return left
}

func listingOf(info *datum.Node, items []discovery.Item) *datum.Node {
	listing := cmp.Or(info, &datum.Node{Kind: datum.Map})
	for _, kind := range catalog.Lists() {
		list := &datum.Node{Kind: datum.List}
		for _, item := range items {
			if item.Kind == kind {
				list.Children = append(list.Children, item.Definition)
			}
		}
		listing.Set(kind.ListKey(), list)
	}
	return listing
}

func (p *project) prose() (documents []catalog.Document) {
	for _, f := range p.files {
		document := catalog.Document{File: p.shown(f.Path), Text: f.text, ForAgents: f.isFollowed, Purpose: p.purposeAround(f.Path)}
		if lines := p.prompts[document.File]; lines != nil && !f.isFollowed {
			document.Text, document.ForAgents = strings.Join(lines, "\n"), true
		}
		if (f.Role == tree.Prose || f.isConsulted || document.ForAgents) && strings.TrimSpace(document.Text) != "" {
			documents = append(documents, document)
		}
	}
	return documents
}

func (p *project) gaps(result flow.Result, items []discovery.Item) (gaps []catalog.Gap) {
	add := func(kind catalog.GapKind, file string, line int, reason string) {
		gaps = append(gaps, catalog.Gap{Place: catalog.Place{File: p.shown(file), Line: line}, Kind: kind, Reason: reason})
	}
	for _, f := range p.files {
		if f.Fault != "" && !f.IsSkipped {
			add(catalog.UnreadFile, f.Path, 1, f.Fault)
		} else if f.unread != "" {
			add(catalog.UnreadExtra, f.Path, 1, f.unread)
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
	for _, at := range result.Server.Unresolved {
		if f := p.find(at.Module.Path); f == nil || f.isOwn || !tree.IsAside(f.Path) {
			add(catalog.UnresolvedRegistration, at.Module.Path, int(at.Line), strings.TrimSpace(textOfLine(f, int(at.Line))))
		}
	}
	if result.Server.HasUnreadInstructions {
		add(catalog.UnreadText, ".", 0, "")
	}
	if len(items) == 0 && (p.mayHoldServer() || !p.hasSetup()) {
		add(catalog.NoTools, ".", 0, "")
	}
	return gaps
}

// textOfLine returns the start of a line, which in a bundle may be the whole file.
func textOfLine(f *file, line int) string {
	const maxBytes = 200
	if f != nil {
		for text := range strings.Lines(f.text) {
			if line--; line == 0 {
				return strings.ToValidUTF8(text[:min(len(text), maxBytes)], "")
			}
		}
	}
	return ""
}

// appendJSON keeps the order of members, and any that are repeated.
func appendJSON(out []byte, n *datum.Node) []byte {
	switch {
	case n.Kind == datum.Null:
		return append(out, "null"...)
	case n.Kind == datum.Literal && jsontext.Value(n.Text).IsValid():
		return append(out, n.Text...)
	case n.Kind == datum.String, n.Kind == datum.Literal:
		return appendString(out, n.Text)
	}
	opening, closing := byte('['), byte(']')
	if n.Kind == datum.Map {
		opening, closing = '{', '}'
	}
	out = append(out, opening)
	for i, child := range n.Children {
		if i > 0 {
			out = append(out, ',')
		}
		if n.Kind == datum.Map {
			out = append(appendString(out, child.Key), ':')
		}
		out = appendJSON(out, child)
	}
	return append(out, closing)
}

func appendString(out []byte, text string) []byte {
	out, _ = jsontext.AppendQuote(out, text) // invalid UTF-8 is replaced, which is what is wanted
	return out
}
