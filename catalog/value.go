package catalog

import (
	"iter"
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
	start := v.doc.start(v.at)
	return v.doc.text[start : start+v.doc.extent(v.at).size]
}

// Type returns the value's JSON type.
func (v Value) Type() Type {
	if v.doc == nil {
		return Absent
	}
	switch v.doc.text[v.doc.start(v.at)] {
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

func (v Value) isPlain() bool { return v.doc != nil && v.doc.hasFlag(v.at, plainFlag) }

// Members yields an object's keys and values in wire order, repeated keys included.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if v.Type() != Object {
			return
		}
		for key, end := v.at+1, v.doc.next(v.at); key < end; key = v.doc.next(key + 1) {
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
		for at, end := v.at+1, v.doc.next(v.at); at < end; at = v.doc.next(at) {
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
		for at, end := v.at, v.doc.next(v.at); at < end; at++ {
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
	parent, _ := v.doc.parentOf(v.at)
	return v.node(parent)
}

// IsKey reports whether the value is the key of an object's member.
func (v Value) IsKey() bool { return v.doc != nil && v.doc.hasFlag(v.at, keyFlag) }

// Key returns the key or the array index under which the value stands. For a key, that is the key itself.
func (v Value) Key() string {
	switch {
	case v.at == 0:
		return ""
	case v.IsKey():
		return v.Text()
	case v.keyNode().IsKey():
		return v.keyNode().Text()
	}
	_, position := v.doc.parentOf(v.at)
	return strconv.Itoa(position)
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// PointerFrom returns the JSON Pointer that leads from an enclosing value to this one.
func (v Value) PointerFrom(ancestor Value) string {
	if v.doc == nil {
		return ""
	}
	if !ancestor.encloses(v) {
		ancestor = v.node(0)
	}
	var pointer strings.Builder
	for ancestor != v {
		child, position := v.doc.childToward(ancestor.at, v.at)
		pointer.WriteByte('/')
		if ancestor.Type() == Array {
			pointer.WriteString(strconv.Itoa(position))
		} else {
			pointer.WriteString(pointerEscapes.Replace(v.node(child).Key()))
		}
		ancestor = v.node(child)
	}
	return pointer.String()
}

func (v Value) encloses(other Value) bool {
	return v.doc == other.doc && v.at <= other.at && other.at < v.doc.next(v.at)
}

// Line returns the line on which the value starts, counted from 1, or 0 if it is absent.
func (v Value) Line() int {
	if v.doc == nil {
		return 0
	}
	return v.doc.line(int(v.doc.start(v.at)))
}
