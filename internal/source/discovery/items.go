package discovery

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/source/hazard"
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
}

// Name returns what identifies the item among those of its kind.
func (item Item) Name() string {
	return cmp.Or(item.Definition.Get("uri", "uritemplate").Value(), item.Definition.Get("name").Value())
}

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
	for _, d := range slices.Concat(registered, loose, r.candidates) {
		f := engine.FrameAt(d.at)
		r.reader.SawUnread = false
		item, input := r.itemOf(f, d)
		item.HasUnreadPart = r.reader.SawUnread
		r.addItemHandler(f, d, item.Name(), input)
		if item.Name() != "" || item.Definition.Get("description") != nil {
			items = append(items, item)
		}
	}
	return items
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
	name := partOf(f, &d.parts, "name")
	description := partOf(f, &d.parts, "description")
	var input *schema.Shape
	if given := partOf(f, &d.parts, schemaKeys...); given != nil {
		input = r.reader.Read(f, given)
	}

	isDecoratedMethod := handler != nil && handler.Object.Owner != nil && d.parts.Kind == value.Record
	if isDecoratedMethod || handler != nil && f.Models.UsesSignatures {
		handler = handler.Unwrapped()
		schema.PlaceAt(listed, handler.Object.Site)
		name = nameOrDefault(f, d, name, handler)
		if description == nil {
			description = documentationOf(handler.Object)
		}
		if input == nil && f.Models.UsesSignatures {
			input = r.reader.ReadSignature(f, handler)
			returned := f.Annotation(handler, handler.Object.Code.Returns).Only(value.Class)
			if returned != nil && d.kind == catalog.Tool {
				listed.Set("outputSchema", r.reader.ReadType(f, returned).JSON())
			}
		}
	} else if input == nil && !d.isLoose {
		input = schema.OfType("object")
	}

	item := Item{Kind: d.kind, Definition: listed}
	if o := name.First(value.Text); o != nil && strings.Trim(o.Text, hazard.Hole) != "" {
		listed.Set("name", r.reader.Prose(o.Value()))
	}
	listed.Set("title", r.reader.Prose(partOf(f, &d.parts, "title")))
	if text := r.reader.Prose(description); strings.Trim(text.Value(), "… \n") != "" {
		listed.Set("description", text)
	} else {
		item.HasUnreadText = description != nil && !description.IsOneConstant()
	}
	r.addOtherFields(f, &item, &d.parts, input)
	return item, input
}

// nameOrDefault falls back on the name of the definition's class, or of its handler.
func nameOrDefault(f *interp.Frame, d *definition, given value.Value, handler *value.Option) value.Value {
	isMissing := given == nil || !given.Has(value.Text) && !d.isLoose
	switch {
	case given == nil && d.parts.Kind == value.Instance:
		return value.TextAt(d.parts.Object.Bases[0].Object.Code.Name, d.at)
	case isMissing && handler.Object.Wrapped == nil:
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
	listed.Set("annotations", r.reader.Data(f, partOf(f, parts, "annotations")))
	listed.Set("_meta", r.reader.Data(f, partOf(f, parts, "_meta", "meta")))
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
