package source

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/source/discovery"
	"github.com/toolfence/toolfence/internal/source/flow"
	"github.com/toolfence/toolfence/internal/source/tree"
)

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
	text := f.line(line)
	return strings.ToValidUTF8(text[:min(len(text), maxBytes)], "")
}
