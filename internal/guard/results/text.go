package results

import (
	"bytes"
	"hash/maphash"
	"math/bits"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

const (
	// JSON within strings is opened this many times. Deeper layers are read as they stand.
	mostLayers = 4
	// Copies are recognised among this many strings, so that a huge result needs no huge table.
	mostRemembered = 1 << 16
	// A string up to this long takes its meaning from its key or from the lines around it, so a copy elsewhere is read again.
	longestFragment = 200
)

// What stands before a string in the text. A sentence may run on over a line break, but not over a paragraph's end.
const (
	nextLine      = "\n"
	nextParagraph = "\n\n"
	// A field keeps the marks that the detector knows it by.
	afterKey   = `": "`
	afterValue = `"}`
)

// place says where a value stands in a result. Outside the protocol's own content, "type" and "blob" mean nothing.
type place int

const (
	elsewhere place = iota
	inResult
	inContent
)

func (p place) below(key []byte) place {
	switch string(key) {
	case "content", "contents", "messages", "resource":
		if p != elsewhere {
			return inContent
		}
	}
	return elsewhere
}

// collector gathers the strings of a result, in their order, into one text.
type collector struct {
	text strings.Builder
	seed maphash.Seed
	seen map[uint64]bool
	// layers counts the strings that the JSON being read lies within.
	layers int
}

// textOf returns all of a result that can reach a model as text.
func textOf(result []byte) string {
	c := &collector{seed: maphash.MakeSeed(), seen: map[uint64]bool{}}
	c.addJSON(result, inResult)
	return c.text.String()
}

// Clients differ in which of two equal keys they keep, so both are read.
var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

func (c *collector) addJSON(data []byte, at place) {
	if err := c.addValue(jsontext.NewDecoder(bytes.NewBuffer(data), lenient...), at, nextParagraph); err != nil {
		// What cannot be taken apart is still read.
		c.write(data, nextParagraph)
	}
}

func (c *collector) addValue(decoder *jsontext.Decoder, at place, separator string) error {
	switch decoder.PeekKind() {
	case '{':
		return c.addObject(decoder, at)
	case '[':
		return c.addArray(decoder, at)
	case '"':
		text, err := readString(decoder)
		c.addString(text, separator)
		return err
	}
	return decoder.SkipValue()
}

func (c *collector) addArray(decoder *jsontext.Decoder, at place) error {
	_, err := decoder.ReadToken()
	for separator := nextParagraph; err == nil && decoder.PeekKind() != ']'; separator = nextLine {
		err = c.addValue(decoder, at, separator)
	}
	if err == nil {
		_, err = decoder.ReadToken()
	}
	return err
}

func (c *collector) addObject(decoder *jsontext.Decoder, at place) error {
	var block contentBlock
	_, err := decoder.ReadToken()
	for err == nil && decoder.PeekKind() != '}' {
		err = c.addMember(decoder, at, &block)
	}
	if err != nil {
		return err
	}
	for _, text := range block.encodedTexts() {
		c.addString(text, nextParagraph)
	}
	_, err = decoder.ReadToken()
	return err
}

func (c *collector) addMember(decoder *jsontext.Decoder, at place, block *contentBlock) error {
	key, err := readString(decoder)
	if err != nil {
		return err
	}
	if decoder.PeekKind() != '"' {
		c.addString(key, nextParagraph)
		return c.addValue(decoder, at.below(key), nextParagraph)
	}
	value, err := readString(decoder)
	switch {
	case at == inContent && string(key) == "text":
		// Clients join the blocks of a result, so one sentence can be spread over several.
		c.addString(value, nextLine)
	case at != inContent || !block.keep(string(key), value):
		c.addField(key, value)
	}
	return err
}

// addField keeps a value behind its key, which says whether a request is in its place there.
func (c *collector) addField(key, value []byte) {
	if c.isCopy(key, value) {
		return
	}
	if len(value) > longestFragment && c.isCopy(value) {
		c.addString(key, nextParagraph)
		return
	}
	c.write(key, nextParagraph)
	c.open(value, afterKey)
	c.text.WriteString(afterValue)
}

// readString copies nothing unless the string has escapes. That is safe since a decoder reads a bytes.Buffer in place.
func readString(decoder *jsontext.Decoder) ([]byte, error) {
	quoted, err := decoder.ReadValue()
	if err != nil {
		return nil, err
	}
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1], nil
	}
	text, _ := jsontext.AppendUnquote(make([]byte, 0, len(quoted)), quoted) // it only reports the invalid UTF-8 that it replaced
	return text, nil
}

func (c *collector) addString(text []byte, separator string) {
	if separator == nextLine && len(text) <= longestFragment || !c.isCopy(text) {
		c.open(text, separator)
	}
}

// open writes a string, or the strings of the JSON that it holds.
func (c *collector) open(text []byte, separator string) {
	if c.layers == mostLayers || !isJSON(text) {
		c.write(text, separator)
		return
	}
	c.layers++
	c.addJSON(text, elsewhere)
	c.layers--
}

// isCopy reports whether a string, or a key with its value, has been read before, and remembers it.
func (c *collector) isCopy(texts ...[]byte) bool {
	var sum uint64
	for _, text := range texts {
		sum = bits.RotateLeft64(sum, 1) ^ maphash.Bytes(c.seed, text)
	}
	if c.seen[sum] {
		return true
	}
	if len(c.seen) == mostRemembered {
		clear(c.seen)
	}
	c.seen[sum] = true
	return false
}

func isJSON(text []byte) bool {
	text = bytes.TrimSpace(text)
	return len(text) > 0 && (text[0] == '{' || text[0] == '[' || text[0] == '"') && jsontext.Value(text).IsValid(lenient...)
}

func (c *collector) write(text []byte, separator string) {
	c.text.Grow(len(separator) + len(text))
	c.text.WriteString(separator)
	c.text.Write(text)
}
