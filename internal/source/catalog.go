package source

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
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
