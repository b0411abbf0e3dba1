package discovery

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/source/interp"
	"github.com/toolfence/toolfence/internal/source/ir"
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
	type unnamed struct {
		*definition
		Item
		input *schema.Shape
	}
	var later []unnamed
	keep := func(d *definition, item Item, input *schema.Shape) {
		r.addItemHandler(engine.FrameAt(d.at), d, item.Name(), input)
		if item.Name() != "" || item.Definition.Get("description") != nil {
			items = append(items, item)
		}
	}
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
			later = append(later, unnamed{d, item, input})
			continue
		}
		// One call with many names is a loop that could not be gone through name by name.
		if d.made.at != nil && len(nameIn(f, &d.parts).Literals()) > maxNamesOfOne {
			r.failed = append(r.failed, d.made)
		}
		r.isResolved[d.made.at] = true
		keep(d, item, input)
	}
	isAnnotating := func(u unnamed) bool {
		return u.Unknown&catalog.AnnotationsPart != 0 || u.Definition.Get("annotations") != nil
	}
	if slices.ContainsFunc(later, isAnnotating) {
		// The lookalikes may get their annotations where they are registered.
		for i := range items {
			if !items[i].IsRegistered {
				items[i].Unknown |= catalog.AnnotationsPart
			}
		}
	}
	names := namesByDescription(items)
	for _, u := range later {
		// The same description shows which of the tools that were found by their looks is registered here.
		if name := names[u.Definition.Get("description").Value()]; name != "" && u.Name() == "" {
			u.Definition.Set("name", schema.String(name, u.at))
			u.Unknown &^= catalog.NamePart
			keep(u.definition, u.Item, u.input)
			continue
		}
		r.failed = append(r.failed, u.made)
		if !r.isExcused(u.made) {
			keep(u.definition, u.Item, u.input)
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

// itemOf returns a definition as it would be listed, and the shape of its input if that is known.
func (r *Registry) itemOf(f *interp.Frame, d *definition) (Item, *schema.Shape) {
	listed := schema.PlaceAt(&datum.Node{Kind: datum.Map}, d.at)
	handler := f.WithOwner(handlerOf(f, &d.parts)).First(value.Function)
	name := nameIn(f, &d.parts)
	description := partOf(f, &d.parts, "description")
	var input *schema.Shape
	if given := partOf(f, &d.parts, schemaKeys...); given != nil {
		input = r.reader.Read(f, given)
	}

	isDecoratedMethod := handler != nil && handler.Object.Owner != nil && d.parts.Kind == value.Record &&
		(name != nil || d.parts.Object.Fields["name"] == nil)
	if isDecoratedMethod || handler != nil && f.Models.UsesSignatures {
		assigned := handler.Object.Fields
		if model := assigned["__signature__"].LibraryArguments(); model != nil && handler.Object.Wrapped == nil {
			handler.Object.Wrapped = model.Argument(0).Only(value.Function)
			if inner := handler.Object.Wrapped; inner != nil && d.parts.Kind == value.Record {
				d.parts.Object.Set("handler", inner) // such a wrapper's way to it is mostly one that all tools share
			}
		}
		handler = handler.Unwrapped()
		schema.PlaceAt(listed, handler.Object.Site)
		if name == nil {
			name = assigned["__name__"]
		}
		name = nameOrDefault(f, d, name, handler)
		if description == nil {
			description = value.Join(assigned["__doc__"].Without(value.Nothing), documentationOf(handler.Object))
		}
		if input == nil && f.Models.UsesSignatures {
			input = r.reader.ReadSignature(f, handler)
			input.IsUnread = input.Properties == nil && slices.ContainsFunc(handler.Object.Code.Params, takesMany)
			returned := f.Annotation(handler, handler.Object.Code.Returns).Only(value.Class)
			if returned != nil && d.kind == catalog.Tool {
				listed.Set("outputSchema", r.reader.ReadType(f, returned).JSON())
			}
		}
	} else if input == nil && !d.isLoose {
		input = schema.OfType("object")
	}

	item := Item{Kind: d.kind, Definition: listed}
	usual, isWhole := usualName(name)
	if usual != nil {
		listed.Set("name", r.reader.Prose(usual.Value()))
	}
	if !isWhole {
		item.Unknown |= catalog.NamePart
	}
	listed.Set("title", r.reader.Prose(partOf(f, &d.parts, "title")))
	if text := r.reader.Prose(description); strings.Trim(text.Value(), "… \n") != "" {
		listed.Set("description", text)
	} else {
		item.HasUnreadText = description != nil && !description.IsOneConstant()
	}
	if item.HasUnreadText {
		item.Unknown |= catalog.DescriptionPart
	}
	r.addOtherFields(f, &item, &d.parts, input)
	return item, input
}

func takesMany(p ir.Param) bool { return p.Kind != ir.Single }

// nameOrDefault falls back on the name of the definition's class, or of its handler.
func nameOrDefault(f *interp.Frame, d *definition, given value.Value, handler *value.Option) value.Value {
	isMissing := given == nil || !given.Has(value.Text) && !given.Has(value.Unknown) && !d.isLoose
	switch {
	case given == nil && d.parts.Kind == value.Instance:
		return value.TextAt(d.parts.Object.Bases[0].Object.Code.Name, d.at)
	case isMissing && handler.Object.Wrapped == nil && (given == nil || f.Models.UsesSignatures):
		return f.MemberOf(handler, "__name__", d.at)
	}
	return given
}

// documentationOf returns what a program has assigned as a function's documentation, and what is written there.
func documentationOf(function *value.Object) value.Value {
	assigned := function.Fields["__doc__"]
	if doc := function.Code.Doc; doc != nil {
		return value.Join(assigned, value.TextAt(strings.TrimSpace(doc.Text), doc))
	}
	return assigned
}

func (r *Registry) addOtherFields(f *interp.Frame, item *Item, parts *value.Option, input *schema.Shape) {
	listed := item.Definition
	switch item.Kind {
	case catalog.Tool:
		if input != nil && !input.IsUnread {
			listed.Set("inputSchema", input.JSON())
		} else if input != nil {
			item.Unknown |= catalog.SchemaPart
		}
		if output := partOf(f, parts, "outputSchema", "output_schema"); output != nil {
			listed.Set("outputSchema", r.reader.Read(f, output).JSON())
		}
	case catalog.Prompt:
		arguments := r.reader.Data(f, partOf(f, parts, "arguments"))
		if arguments == nil && input != nil {
			arguments = promptArguments(input)
		}
		listed.Set("arguments", arguments)
	default:
		uri := r.reader.Prose(partOf(f, parts, "uri", "uriTemplate", "uri_template"))
		if strings.Contains(uri.Value(), "{") {
			item.Kind = catalog.Template
			listed.Set("uriTemplate", uri)
		} else {
			listed.Set("uri", uri)
		}
	}
	annotations, isUnsure := r.annotationsOf(f, annotationsIn(f, parts))
	listed.Set("annotations", annotations)
	if isUnsure {
		item.Unknown |= catalog.AnnotationsPart
	}
	listed.Set("_meta", r.reader.Data(f, partOf(f, parts, "_meta", "meta")))
}

// annotationsIn keeps the option that there are none.
func annotationsIn(f *interp.Frame, parts *value.Option) value.Value {
	if parts.Kind == value.Record {
		return f.OwnField(parts.Object, "annotations")
	}
	return partOf(f, parts, "annotations")
}

func promptArguments(input *schema.Shape) *datum.Node {
	arguments := &datum.Node{Kind: datum.List}
	for _, p := range input.Properties {
		argument := &datum.Node{Kind: datum.Map}
		argument.Set("name", schema.String(p.Name, nil))
		argument.Set("description", p.Keywords.Get("description"))
		arguments.Children = append(arguments.Children, argument)
	}
	return arguments
}
