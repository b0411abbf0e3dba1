package discovery

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/source/interp"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/schema"
	"github.com/toolfence/toolfence/internal/source/value"
)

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
		(name != nil || d.parts.Object.Fields.Get("name") == nil)
	if isDecoratedMethod || handler != nil && f.Models.UsesSignatures {
		assigned := handler.Object.Fields
		if model := assigned.Get("__signature__").LibraryArguments(); model != nil && handler.Object.Wrapped == nil {
			handler.Object.Wrapped = model.Argument(0).Only(value.Function)
			if inner := handler.Object.Wrapped; inner != nil && d.parts.Kind == value.Record {
				d.parts.Object.Set("handler", inner) // such a wrapper's way to it is mostly one that all tools share
			}
		}
		handler = handler.Unwrapped()
		schema.PlaceAt(listed, handler.Object.Site)
		if name == nil {
			name = assigned.Get("__name__")
		}
		name = nameOrDefault(f, d, name, handler)
		if description == nil {
			description = value.Join(assigned.Get("__doc__").Without(value.Nothing), documentationOf(handler.Object))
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
	assigned := function.Fields.Get("__doc__")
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
