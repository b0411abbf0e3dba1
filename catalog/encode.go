package catalog

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// Deeper levels stay on one line, or indentation would multiply the size of a hostile value.
const maxIndentedDepth = 14

// Encoding says how to write a Value. Its zero value writes compact JSON in wire order.
// Every encoding keeps repeated keys.
type Encoding struct {
	// Canonical sorts keys and spells equal numbers alike.
	Canonical bool
	// NameFirst, with Canonical, puts name and description before the other keys, for people to read.
	NameFirst bool
	// Indent puts each member on a line of its own, as if the value stood at this depth. 0 is compact.
	Indent int
	// Rewrite, if set, gives the text to write for each string, key and number. A number that it changes becomes a string.
	Rewrite func(string) string
}

// Append adds the JSON text of v to dst.
func (e Encoding) Append(dst []byte, v Value) []byte {
	switch v.Type() {
	case Object:
		return e.appendObject(dst, v)
	case Array:
		dst = append(dst, '[')
		count := 0
		for element := range v.Elements() {
			dst = e.deeper().Append(e.separate(dst, count), element)
			count++
		}
		return e.close(dst, count, ']')
	case String:
		return e.appendString(dst, v)
	case Number:
		if written := e.rewritten(v.Raw()); written != v.Raw() {
			return appendQuoted(dst, written)
		}
		if e.Canonical {
			return appendCanonicalNumber(dst, v.Raw())
		}
	case Absent:
		return append(dst, "null"...)
	}
	return append(dst, v.Raw()...)
}

func (e Encoding) appendObject(dst []byte, object Value) []byte {
	dst = append(dst, '{')
	count := 0
	if !e.Canonical && !e.NameFirst {
		for _, value := range object.Members() {
			dst = e.appendMember(e.separate(dst, count), value)
			count++
		}
		return e.close(dst, count, '}')
	}
	var order func(string) string
	if e.NameFirst {
		order = e.readingOrder
	}
	for _, value := range object.SortedMembers(order) {
		dst = e.appendMember(e.separate(dst, count), value)
		count++
	}
	return e.close(dst, count, '}')
}

func (e Encoding) appendMember(dst []byte, value Value) []byte {
	dst = append(e.appendString(dst, value.keyNode()), ':')
	if e.Indent > 0 {
		dst = append(dst, ' ')
	}
	return e.deeper().Append(dst, value)
}

// readingOrder returns a text that sorts as a key should for people.
func (e Encoding) readingOrder(key string) string {
	if rank := slices.Index([]string{"name", "title", "description"}, key); rank >= 0 {
		return strconv.Itoa(rank)
	}
	if e.Canonical {
		return "_" + key
	}
	return "_"
}

func (e Encoding) appendString(dst []byte, v Value) []byte {
	text := v.Text()
	written := e.rewritten(text)
	if v.isPlain() && written == text {
		return append(dst, v.Raw()...)
	}
	return appendQuoted(dst, written)
}

func (e Encoding) rewritten(text string) string {
	if e.Rewrite == nil {
		return text
	}
	return e.Rewrite(text)
}

func appendQuoted(dst []byte, text string) []byte {
	dst, _ = jsontext.AppendQuote(dst, text) // invalid UTF-8 is written as U+FFFD
	return dst
}

// appendCanonicalNumber leaves alone a number that a float64 might not hold exactly.
func appendCanonicalNumber(dst []byte, raw string) []byte {
	const exactDigits = 15
	number, err := strconv.ParseFloat(raw, 64)
	if err != nil || len(raw) > exactDigits {
		return append(dst, raw...)
	}
	return jsontext.AppendFloat(dst, number, 64)
}

func (e Encoding) deeper() Encoding {
	if e.Indent > 0 {
		e.Indent = (e.Indent + 1) % maxIndentedDepth // 0 is compact from there on
	}
	return e
}

func (e Encoding) separate(dst []byte, written int) []byte {
	if written > 0 {
		dst = append(dst, ',')
	}
	if e.Indent > 0 {
		dst = appendLineStart(dst, e.Indent+1)
	}
	return dst
}

func (e Encoding) close(dst []byte, written int, bracket byte) []byte {
	if e.Indent > 0 && written > 0 {
		dst = appendLineStart(dst, e.Indent)
	}
	return append(dst, bracket)
}

func appendLineStart(dst []byte, depth int) []byte {
	dst = append(dst, '\n')
	for range depth {
		dst = append(dst, "  "...)
	}
	return dst
}

// Fingerprint returns a SHA-256 that changes with anything in the value but key order and spelling.
func (v Value) Fingerprint() string {
	sum := sha256.Sum256(Encoding{Canonical: true}.Append(make([]byte, 0, len(v.Raw())), v))
	return hex.EncodeToString(sum[:])
}
