package catalog

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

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
	type member struct {
		key   string
		value Value
	}
	members := make([]member, 0, 8)
	for key, value := range object.Members() {
		members = append(members, member{key: key, value: value})
	}
	if e.Canonical {
		slices.SortStableFunc(members, func(a, b member) int { return strings.Compare(a.key, b.key) })
	}
	if e.NameFirst {
		rank := func(m member) int { return slices.Index([]string{"description", "title", "name"}, m.key) }
		slices.SortStableFunc(members, func(a, b member) int { return rank(b) - rank(a) })
	}
	dst = append(dst, '{')
	for i, m := range members {
		dst = e.separate(dst, i)
		dst = e.appendString(dst, m.value.keyNode())
		dst = append(dst, ':')
		if e.Indent > 0 {
			dst = append(dst, ' ')
		}
		dst = e.deeper().Append(dst, m.value)
	}
	return e.close(dst, len(members), '}')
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
