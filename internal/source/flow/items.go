package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/source/ir"
)

// Item is a tool, prompt or resource as its server would list it.
type Item struct {
	Kind       catalog.Kind
	Definition *datum.Node
	// HasUnreadText is set if its description is made while the server runs, and HasUnreadPart if any of its text
	// comes from a file that was not found.
	HasUnreadText, HasUnreadPart bool
}

// runListings takes what the handlers of tools/list and its kin return for definitions.
func (f *frame) runListings() {
	for _, listing := range slices.Clone(f.listings) {
		result := f.callBack(listing.handler, listing.at, anything)
		for _, key := range []string{string(listing.kind) + "s", "resourceTemplates"} {
			result = join(result, f.member(result.only(record), key, listing.at))
		}
		for _, list := range result.only(list) {
			for _, item := range list.object.contents() {
				for _, o := range item.only(record, instance) {
					f.definitions = append(f.definitions, &definition{listing.kind, o.object.site, &o, true})
				}
			}
		}
	}
}

// items turns the definitions into items and entries. What only looks like a tool gives way to what was registered.
func (e *engine) items() (items []Item) {
	all := slices.Clone(e.definitions)
	slices.SortStableFunc(all, func(a, b *definition) int { return cmp.Compare(looseness(a), looseness(b)) })
	all = append(all, e.candidates...)
	for _, d := range all {
		f := e.frameAt(d.at)
		e.sawUnread = false
		item, schema := f.itemOf(d)
		item.HasUnreadPart = e.sawUnread
		f.addHandler(d, item.Name(), schema)
		if item.Name() != "" || item.Definition.Get("description") != nil {
			items = append(items, item)
		}
	}
	return items
}

// Name returns what identifies the item among those of its kind.
func (item Item) Name() string {
	return cmp.Or(item.Definition.Get("uri", "uritemplate").Value(), item.Definition.Get("name").Value())
}

func looseness(d *definition) int {
	if d.isLoose {
		return 1
	}
	return 0
}

func (e *engine) frameAt(n *ir.Node) *frame { return e.newFrame(e.load(n.Module), nil) }

func (f *frame) addHandler(d *definition, name string, schema *shape) {
	if d.kind == catalog.Tool && schema != nil && f.schemas[name] == nil {
		f.schemas[name] = shapeOfJSON(schema.schema())
	}
	handler := f.partOf(d.parts, handlerKeys...).only(function)
	if handler == nil {
		return
	}
	if code := unwrapped(&handler[0]).object.code; d.kind == catalog.Tool && name != "" && !slices.Contains(f.toolsOf[code], name) {
		f.toolsOf[code] = append(f.toolsOf[code], name)
	}
	en := &entry{kind: d.kind, name: name, at: d.at, handler: f.withOwner(handler), isLoose: d.isLoose, schema: schema}
	if schema != nil && schema.keywords.Get("properties") != nil {
		en.schema = nil // plain JSON Schema is listed, and nothing enforces it
	}
	f.addEntry(en)
}

// withOwner gives an instance to a method that was registered from within its class.
func (f *frame) withOwner(handler value) value {
	return handler.changed(func(o *option) {
		if owner := o.object.owner; owner != nil && o.self == nil && o.object.code.Binding == ir.Instance {
			o.self = f.specimen(owner)[0].object
		}
	})
}

func (f *frame) itemOf(d *definition) (Item, *shape) {
	n := &datum.Node{Kind: datum.Map, File: d.at.Module.Path, Line: int(d.at.Line)}
	item := Item{Kind: d.kind, Definition: n}
	handler := f.withOwner(f.partOf(d.parts, handlerKeys...).only(function)).first(function)
	name, description := f.partOf(d.parts, "name"), f.partOf(d.parts, "description")
	var schema *shape
	if given := f.partOf(d.parts, schemaKeys...); given != nil {
		schema = f.shapeOfSchema(given, 0)
	}
	if handler != nil && (f.language == ir.Python || handler.object.owner != nil && d.parts.kind == record) {
		handler = unwrapped(handler)
		n.File, n.Line = handler.object.site.Module.Path, int(handler.object.site.Line)
		if name == nil && d.parts.kind == instance {
			name = textAt(d.parts.object.bases[0].object.code.Name, d.at)
		} else if (name == nil || !name.has(text) && !d.isLoose) && handler.object.wrapped == nil {
			name = f.memberOfFunction(handler, "__name__")
		}
		if description == nil && (handler.object.code.Doc != nil || handler.object.fields["__doc__"] != nil) {
			description = handler.object.fields["__doc__"]
			if doc := handler.object.code.Doc; doc != nil {
				description = join(description, textAt(strings.TrimSpace(doc.Text), doc))
			}
		}
		if schema == nil && f.language == ir.Python {
			schema = f.shapeOfSignature(handler)
			if model := f.annotation(ir.Param{Type: handler.object.code.Returns}, handler).only(class); model != nil && d.kind == catalog.Tool {
				n.Set("outputSchema", f.shapeOfType(model, 0).schema())
			}
		}
	} else if schema == nil && !d.isLoose {
		schema = shapeOf("object")
	}
	if o := name.first(text); o != nil && strings.Trim(o.text, hole) != "" {
		n.Set("name", f.prose(value{*o}))
	}
	n.Set("title", f.prose(f.partOf(d.parts, "title")))
	if text := f.prose(description); strings.Trim(text.Value(), "… \n") != "" {
		n.Set("description", text)
	} else {
		item.HasUnreadText = description != nil && !description.isOneConstant()
	}
	f.addParts(&item, d, schema)
	return item, schema
}

func (f *frame) addParts(item *Item, d *definition, schema *shape) {
	n := item.Definition
	switch d.kind {
	case catalog.Tool:
		if schema != nil && !schema.isUnread {
			n.Set("inputSchema", schema.schema())
		}
		if output := f.partOf(d.parts, "outputSchema", "output_schema"); output != nil {
			n.Set("outputSchema", f.shapeOfSchema(output, 0).schema())
		}
	case catalog.Prompt:
		arguments := f.data(f.partOf(d.parts, "arguments"), 0)
		if arguments == nil && schema != nil {
			arguments = &datum.Node{Kind: datum.List}
			for _, p := range schema.properties {
				argument := &datum.Node{Kind: datum.Map}
				argument.Set("name", stringAt(p.name, nil))
				argument.Set("description", p.keywords.Get("description"))
				arguments.Children = append(arguments.Children, argument)
			}
		}
		n.Set("arguments", arguments)
	default:
		uri, key := f.prose(f.partOf(d.parts, "uri", "uriTemplate", "uri_template")), "uri"
		if strings.Contains(uri.Value(), "{") {
			item.Kind, key = catalog.Template, "uriTemplate"
		}
		n.Set(key, uri)
	}
	n.Set("annotations", f.data(f.partOf(d.parts, "annotations"), 0))
	n.Set("_meta", f.data(f.partOf(d.parts, "_meta", "meta"), 0))
}

// serverFields returns the name and version of the first server, and the instructions of all.
func (e *engine) serverFields() *datum.Node {
	fields, info := &datum.Node{Kind: datum.Map}, &datum.Node{Kind: datum.Map}
	var instructions value
	for _, server := range slices.Backward(e.servers) {
		f := e.frameAt(server.site)
		if name := server.fields["name"].first(text); name != nil {
			info.Children = nil
			info.Set("name", f.prose(value{*name}))
			info.Set("version", f.prose(server.fields["version"].only(text)[:min(len(server.fields["version"].only(text)), 1)]))
			fields.Set("serverInfo", info)
		}
		instructions = join(server.fields["instructions"], instructions)
		fields.Set("instructions", f.prose(instructions))
	}
	return fields
}
