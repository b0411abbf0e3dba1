package schema

import (
	"github.com/toolfence/toolfence/internal/source/interp"
	"github.com/toolfence/toolfence/internal/source/value"
)

const (
	maxTypeDepth   = 12
	maxSchemaDepth = 24
	maxDataDepth   = 48

	// Parts that are shared multiply when they are written out, so each has a cost.
	stepsPerShape = 25
	stepsPerDatum = 5
)

// Reader turns the interpreter's values into shapes, data and prose. It implements interp.Schemas.
type Reader struct {
	// SawUnread is set when a text turns out to have a part that could not be read.
	SawUnread bool
	// open holds the classes that are being read, since one may refer to itself.
	open map[*value.Object]bool
	// shown holds each text as it is listed, since thousands of tools may share one.
	shown map[string]string
}

// NewReader returns a reader for one interpretation.
func NewReader() *Reader { return &Reader{open: map[*value.Object]bool{}, shown: map[string]string{}} }

// Read reads whatever a program gives as a schema.
func (r *Reader) Read(f *interp.Frame, v value.Value) *Shape { return r.read(f, v, 0) }

func (r *Reader) read(f *interp.Frame, v value.Value, depth int) *Shape {
	f.Spend(stepsPerShape)
	if depth > maxSchemaDepth || f.IsExhausted() {
		return unread()
	}
	for i := range v {
		switch o := &v[i]; {
		case o.Kind == value.Class:
			return r.readType(f, o.Value(), depth)
		case r.IsSchema(o) && o.Object != nil:
			return r.readZod(f, o, depth)
		case o.Kind == value.Record && isJSONSchema(o.Object):
			if n := r.data(f, o.Value(), depth); n != nil {
				return &Shape{Keywords: n}
			}
		case o.Kind == value.Record:
			return r.readFields(f, o.Value(), depth)
		}
	}
	return unread()
}

func isJSONSchema(record *value.Object) bool {
	return record.Fields.Get("type").Has(value.Text) || record.Fields.Get("properties").Has(value.Record)
}

// readFields reads {a: z.string()}, even where a field is called type.
func (r *Reader) readFields(f *interp.Frame, v value.Value, depth int) *Shape {
	o := v.First(value.Record)
	if o == nil {
		return r.read(f, v, depth)
	}
	s := OfType("object")
	for _, name := range o.Object.Order {
		field := r.read(f, f.Settle(o.Object.Fields.Get(name)), depth+1)
		s.Properties = append(s.Properties, Property{Name: name, Shape: field})
	}
	return s
}
