package catalog

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// document is JSON text with a flat index of its keys and values in wire order. A tree of Go maps would
// lose repeated keys, key order, exact numbers and positions, and cost several times the memory.
type document struct {
	text  string
	nodes []node

	indexLines sync.Once
	lineStarts []int
}

type node struct {
	start, end int32 // the node's bytes in the text
	next       int32 // the first node that is not part of this one
	parent     int32
	ordinal    int32 // position among the parent's children; in an object, keys are the even ones
	isPlain    bool  // a string of valid UTF-8 with no escape, whose text can be used in place
}

// Parse reads one JSON value. Repeated keys, invalid UTF-8 and lone surrogates are accepted, because
// clients accept them and so they have to be scanned.
func Parse(data []byte) (Value, error) {
	if len(data) > MaxServerBytes {
		return Value{}, ErrServerTooLarge
	}
	doc := &document{text: string(data), nodes: make([]node, 0, len(data)/16+1)}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if err := doc.index(decoder); err != nil {
		return Value{}, doc.explain(err)
	}
	end := int(decoder.InputOffset())
	if rest := bytes.TrimLeft(data[end:], " \t\r\n"); len(rest) > 0 {
		return Value{}, doc.errorAt(len(data)-len(rest), errors.New("more text follows the first value"))
	}
	return Value{doc: doc}, nil
}

func (d *document) index(decoder *jsontext.Decoder) error {
	type container struct{ node, children int32 }
	open := []container{{node: -1}}
	for len(d.nodes) == 0 || len(open) > 1 {
		kind, size, err := readToken(decoder)
		if err != nil {
			return err
		}
		end := int32(decoder.InputOffset())
		count := int32(len(d.nodes))
		inside := &open[len(open)-1]
		if kind == '}' || kind == ']' {
			d.nodes[inside.node].end = end
			d.nodes[inside.node].next = count
			open = open[:len(open)-1]
			continue
		}
		start := end - int32(size)
		isPlain := kind == '"' && strings.IndexByte(d.text[start:end], '\\') < 0 && utf8.ValidString(d.text[start:end])
		d.nodes = append(d.nodes, node{
			start:   start,
			end:     end,
			next:    count + 1,
			parent:  inside.node,
			ordinal: inside.children,
			isPlain: isPlain,
		})
		inside.children++
		if kind == '{' || kind == '[' {
			open = append(open, container{node: count})
			if len(open) > maxDepth+1 {
				return errTooDeep
			}
		}
	}
	return nil
}

func readToken(decoder *jsontext.Decoder) (kind jsontext.Kind, size int, err error) {
	switch kind = decoder.PeekKind(); kind {
	case '{', '}', '[', ']':
		_, err = decoder.ReadToken()
		return kind, 1, err
	default:
		raw, err := decoder.ReadValue()
		return kind, len(raw), err
	}
}

func (d *document) explain(err error) error {
	if errors.Is(err, io.EOF) {
		return errors.New("invalid JSON: it is empty")
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		line := d.line(len(d.text))
		return &syntaxError{line: line, err: fmt.Errorf("invalid JSON: it breaks off on line %d", line)}
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return d.errorAt(int(syntax.ByteOffset), syntax.Err)
	}
	return err
}

func (d *document) errorAt(offset int, cause error) error {
	line := d.line(offset)
	return &syntaxError{line: line, err: fmt.Errorf("invalid JSON on line %d: %w", line, cause)}
}

// syntaxError is invalid JSON. Other packages find its line through an interface with the method Line.
type syntaxError struct {
	line int
	err  error
}

func (e *syntaxError) Error() string { return e.err.Error() }
func (e *syntaxError) Unwrap() error { return e.err }
func (e *syntaxError) Line() int     { return e.line }

func (d *document) line(offset int) int {
	d.indexLines.Do(func() {
		for i := range len(d.text) {
			if d.text[i] == '\n' {
				d.lineStarts = append(d.lineStarts, i+1)
			}
		}
	})
	return sort.SearchInts(d.lineStarts, offset+1) + 1
}
