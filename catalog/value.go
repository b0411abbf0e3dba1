package catalog

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Type is the JSON type of a Value.
type Type uint8

// The JSON types, and Absent for a value that was not sent.
const (
	Absent Type = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

// Value is a JSON value exactly as it was sent. The zero Value is absent, and every method accepts a
// value of any type, so that a mistyped field reads as a missing one.
type Value struct {
	doc *document
	at  int32
}

// node returns another value of the same document.
func (v Value) node(at int32) Value { return Value{doc: v.doc, at: at} }

// keyNode returns the key of a value that is an object's member.
func (v Value) keyNode() Value { return v.node(v.at - 1) }

// Raw returns the value's JSON text.
func (v Value) Raw() string {
	if v.doc == nil {
		return ""
	}
	n := &v.doc.nodes[v.at]
	return v.doc.text[n.start:n.end]
}

// Type returns the value's JSON type.
func (v Value) Type() Type {
	if v.doc == nil {
		return Absent
	}
	switch v.Raw()[0] {
	case '{':
		return Object
	case '[':
		return Array
	case '"':
		return String
	case 't', 'f':
		return Bool
	case 'n':
		return Null
	default:
		return Number
	}
}

// Exists reports whether the value was sent, even as null.
func (v Value) Exists() bool { return v.doc != nil }

// IsTrue reports whether the value is the literal true.
func (v Value) IsTrue() bool { return v.Raw() == "true" }

// Text returns the content of a string, and "" for any other type.
func (v Value) Text() string {
	raw := v.Raw()
	if v.isPlain() {
		return raw[1 : len(raw)-1]
	}
	if raw == "" || raw[0] != '"' {
		return ""
	}
	// The only error left after parsing is invalid Unicode, which comes back as U+FFFD.
	text, _ := jsontext.AppendUnquote(make([]byte, 0, len(raw)), raw)
	return string(text)
}

func (v Value) isPlain() bool { return v.doc != nil && v.doc.nodes[v.at].isPlain }

// Members yields an object's keys and values in wire order, repeated keys included.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if v.Type() != Object {
			return
		}
		nodes := v.doc.nodes
		for key := v.at + 1; key < nodes[v.at].next; key = nodes[key+1].next {
			if !yield(v.node(key).Text(), v.node(key+1)) {
				return
			}
		}
	}
}

// Elements yields an array's values.
func (v Value) Elements() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.Type() != Array {
			return
		}
		nodes := v.doc.nodes
		for at := v.at + 1; at < nodes[v.at].next; at = nodes[at].next {
			if !yield(v.node(at)) {
				return
			}
		}
	}
}

// Get returns an object's member. Of a repeated key it returns the last, as most clients do.
func (v Value) Get(key string) Value {
	var found Value
	for name, member := range v.Members() {
		if name == key {
			found = member
		}
	}
	return found
}

// Walk yields the value and every key and value within it, in wire order. Keys are yielded as strings.
func (v Value) Walk() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.doc == nil {
			return
		}
		for at := v.at; at < v.doc.nodes[v.at].next; at++ {
			if !yield(v.node(at)) {
				return
			}
		}
	}
}

// Parent returns the object or array that holds the value.
func (v Value) Parent() Value {
	if v.doc == nil || v.at == 0 {
		return Value{}
	}
	return v.node(v.doc.nodes[v.at].parent)
}

// IsKey reports whether the value is the key of an object's member.
func (v Value) IsKey() bool {
	return v.Parent().Type() == Object && v.doc.nodes[v.at].ordinal%2 == 0
}

// Key returns the key or the array index under which the value stands. For a key, that is the key itself.
func (v Value) Key() string {
	switch {
	case v.IsKey():
		return v.Text()
	case v.Parent().Type() == Object:
		return v.keyNode().Text()
	case v.Parent().Type() == Array:
		return strconv.Itoa(int(v.doc.nodes[v.at].ordinal))
	default:
		return ""
	}
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// PointerFrom returns the JSON Pointer that leads from an enclosing value to this one.
func (v Value) PointerFrom(ancestor Value) string {
	var steps []string
	for ; v != ancestor && v.Parent().Exists(); v = v.Parent() {
		steps = append(steps, "/"+pointerEscapes.Replace(v.Key()))
	}
	slices.Reverse(steps)
	return strings.Join(steps, "")
}

// Line returns the line on which the value starts, counted from 1, or 0 if it is absent.
func (v Value) Line() int {
	if v.doc == nil {
		return 0
	}
	return v.doc.line(int(v.doc.nodes[v.at].start))
}
