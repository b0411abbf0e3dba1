package discovery

import (
	"cmp"
	"slices"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/source/interp"
	"github.com/toolfence/toolfence/internal/source/schema"
	"github.com/toolfence/toolfence/internal/source/value"
)

// Item is a tool, prompt or resource as its server would list it.
type Item struct {
	Kind       catalog.Kind
	Definition *datum.Node
	// HasUnreadText is set if its description is made while the server runs.
	HasUnreadText bool
	// HasUnreadPart is set if any of its text comes from a file that was not found.
	HasUnreadPart bool
	// Unknown are the parts that could not be worked out in full.
	Unknown catalog.Parts
	// IsRegistered is set if the code is known to offer it.
	IsRegistered bool
}

// Name returns what identifies the item among those of its kind.
func (item Item) Name() string {
	return cmp.Or(item.Definition.Get("uri", "uritemplate").Value(), item.Definition.Get("name").Value())
}

// draft is an item that has not been kept yet, with the definition that it was made from.
type draft struct {
	*definition
	Item
	input *schema.Shape
}

const maxNamesOfOne = 3

// items turns the definitions into items and entries. What only looks like a tool comes after what was registered.
func (r *Registry) items(engine *interp.Engine) (items []Item) {
	var registered, loose []*definition
	for _, d := range r.definitions {
		if d.isLoose {
			loose = append(loose, d)
		} else {
			registered = append(registered, d)
		}
	}
	// What has no whole name comes last, when it is known whether its place has registered others.
	var unnamed []draft
	isPrompt := map[[2]string]bool{}
	for _, d := range slices.Concat(registered, loose, r.candidates) {
		f := engine.FrameAt(d.at)
		if r.isAlias(f, d) {
			continue
		}
		r.reader.SawUnread = false
		item, input := r.itemOf(f, d)
		item.HasUnreadPart = r.reader.SawUnread
		item.IsRegistered = !d.isLoose || d.made.at != nil
		// A prompt's record has a name, a description, a schema and a handler too.
		spelling := [2]string{item.Name(), item.Definition.Get("description").Value()}
		if item.Kind == catalog.Prompt {
			isPrompt[spelling] = true
		} else if isPrompt[spelling] && !item.IsRegistered && partOf(f, &d.parts, "inputSchema", "input_schema") == nil {
			continue
		}
		if item.Unknown&catalog.NamePart != 0 && d.made.at != nil {
			unnamed = append(unnamed, draft{d, item, input})
			continue
		}
		// One call with many names is a loop that could not be gone through name by name.
		if d.made.at != nil && len(nameIn(f, &d.parts).Literals()) > maxNamesOfOne {
			r.failed = append(r.failed, d.made)
		}
		r.isResolved[d.made.at] = true
		items = r.keep(engine, items, draft{d, item, input})
	}
	return r.addUnnamed(engine, items, unnamed)
}

// keep adds a draft's handler to the entries, and its item to the list unless it has neither a name nor a description.
func (r *Registry) keep(engine *interp.Engine, items []Item, d draft) []Item {
	r.addItemHandler(engine.FrameAt(d.at), d.definition, d.Name(), d.input)
	if d.Name() == "" && d.Definition.Get("description") == nil {
		return items
	}
	return append(items, d.Item)
}

// addUnnamed adds the registrations whose names are not known in full.
func (r *Registry) addUnnamed(engine *interp.Engine, items []Item, unnamed []draft) []Item {
	isAnnotating := func(u draft) bool {
		return u.Unknown&catalog.AnnotationsPart != 0 || u.Definition.Get("annotations") != nil
	}
	if slices.ContainsFunc(unnamed, isAnnotating) {
		// The lookalikes may get their annotations where they are registered.
		for i := range items {
			if !items[i].IsRegistered {
				items[i].Unknown |= catalog.AnnotationsPart
			}
		}
	}
	names := namesByDescription(items)
	for _, u := range unnamed {
		// The same description shows which of the tools that were found by their looks is registered here.
		if name := names[u.Definition.Get("description").Value()]; name != "" && u.Name() == "" {
			u.Definition.Set("name", schema.String(name, u.at))
			u.Unknown &^= catalog.NamePart
			items = r.keep(engine, items, u)
			continue
		}
		r.failed = append(r.failed, u.made)
		if !r.isExcused(u.made) {
			items = r.keep(engine, items, u)
		}
	}
	return items
}

// namesByDescription holds the lookalikes, and no name for a description that several tools share.
func namesByDescription(items []Item) map[string]string {
	names := map[string]string{"": ""}
	for _, item := range items {
		description := item.Definition.Get("description").Value()
		switch known, isTaken := names[description]; {
		case item.Kind != catalog.Tool, item.IsRegistered, item.Unknown&catalog.NamePart != 0:
		case !isTaken:
			names[description] = item.Name()
		case known != item.Name():
			names[description] = ""
		}
	}
	return names
}

// isAlias reports whether a lookalike has nothing but a handler that is known to serve a tool, perhaps of another name.
func (r *Registry) isAlias(f *interp.Frame, d *definition) bool {
	if !d.isLoose || d.kind != catalog.Tool || d.parts.Kind != value.Record || partOf(f, &d.parts, "name", "description") != nil {
		return false
	}
	handler := handlerOf(f, &d.parts)
	return handler != nil && r.found.ToolsOf[handler[0].Unwrapped().Object.Code] != nil
}

func (r *Registry) addItemHandler(f *interp.Frame, d *definition, name string, input *schema.Shape) {
	if d.kind == catalog.Tool && input != nil && r.found.Schemas[name] == nil {
		r.found.Schemas[name] = schema.FromJSON(input.JSON())
	}
	handler := handlerOf(f, &d.parts)
	if handler == nil {
		return
	}
	code := handler[0].Unwrapped().Object.Code
	if d.kind == catalog.Tool && name != "" && !slices.Contains(r.found.ToolsOf[code], name) {
		r.found.ToolsOf[code] = append(r.found.ToolsOf[code], name)
	}
	entry := &Entry{Style: ItemHandler, Kind: d.kind, Name: name, At: d.at, Handler: f.WithOwner(handler), IsLoose: d.isLoose}
	// Plain JSON Schema is listed, and nothing enforces it.
	if input != nil && input.Keywords.Get("properties") == nil {
		entry.Schema = input
	}
	r.addEntry(entry)
}
