package schema

import (
	"strconv"
	"strings"

	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/interp"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/value"
)

// Data returns a value as plain data, and nil if it is not known.
func (r *Reader) Data(f *interp.Frame, v value.Value) *datum.Node { return r.data(f, v, 0) }

func (r *Reader) data(f *interp.Frame, v value.Value, depth int) *datum.Node {
	f.Spend(stepsPerDatum)
	if depth > maxDataDepth || f.IsExhausted() {
		return nil
	}
	if v.Has(value.Text) {
		return r.Prose(v)
	}
	for i := range v {
		switch o := &v[i]; {
		case o.Kind == value.Number:
			if number, err := strconv.ParseFloat(o.Text, 64); err == nil {
				return &datum.Node{Kind: datum.Literal, Text: strconv.FormatFloat(number, 'g', -1, 64)}
			}
		case o.Kind == value.Boolean:
			return &datum.Node{Kind: datum.Literal, Text: o.Text}
		case o.Kind == value.List:
			return r.dataOfItems(f, o.Object, depth)
		case r.IsSchema(o), o.Kind == value.Class:
			return r.read(f, v, depth).JSON()
		case o.Kind == value.Record, o.Kind == value.Instance, o.Kind == value.External && o.Object != nil && o.Object.Order != nil:
			return r.dataOfFields(f, o.Object, depth)
		}
	}
	return nil
}

func (r *Reader) dataOfItems(f *interp.Frame, list *value.Object, depth int) *datum.Node {
	n := &datum.Node{Kind: datum.List}
	for _, item := range list.Items {
		if element := r.data(f, item, depth+1); element != nil {
			n.Children = append(n.Children, element)
		}
	}
	return n
}

func (r *Reader) dataOfFields(f *interp.Frame, object *value.Object, depth int) *datum.Node {
	n := PlaceAt(&datum.Node{Kind: datum.Map}, object.Site)
	for _, key := range object.Order {
		if member := r.data(f, f.Settle(object.Fields.Get(key)), depth+1); member != nil {
			member.Key = key
			n.Children = append(n.Children, member)
		}
	}
	return n
}

// Prose returns a text for people or models to read, or nil. Where it may be one of several, it is all of them, so
// that each is judged.
func (r *Reader) Prose(v value.Value) *datum.Node {
	var n *datum.Node
	for _, o := range v.Only(value.Text) {
		if strings.Contains(o.Text, ir.Unread) {
			r.SawUnread = true
		}
		shown, isKnown := r.shown[o.Text]
		if !isKnown {
			shown = strings.ReplaceAll(strings.ReplaceAll(o.Text, ir.Unread, ""), hazard.Hole, "…")
			r.shown[o.Text] = shown
		}
		if n == nil {
			n = String(shown, o.At)
		} else if !strings.Contains(n.Text, shown) && len(n.Text) < value.MaxTextBytes {
			n.Text += "\n\n" + shown
		}
	}
	if n == nil {
		return r.proseGivenToLibrary(v)
	}
	return n
}

// proseGivenToLibrary takes what a library's function is given for what it returns, encoded or not.
func (r *Reader) proseGivenToLibrary(v value.Value) *datum.Node {
	for _, o := range v.Only(value.External) {
		if o.Object == nil {
			continue
		}
		if receiver := o.Object.Receiver; receiver != nil && receiver.Object != nil {
			if n := r.Prose(receiver.Object.Argument(0).Only(value.Text)); n != nil {
				return n
			}
		}
		if n := r.Prose(o.Object.Argument(0).Only(value.Text)); n != nil {
			return n
		}
	}
	return nil
}
