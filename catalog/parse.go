package catalog

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// Parse reads one JSON value. Repeated keys, invalid UTF-8 and lone surrogates are accepted, because
// clients accept them and so they have to be scanned.
func Parse(data []byte) (Value, error) {
	if len(data) > MaxServerBytes {
		return Value{}, ErrServerTooLarge
	}
	doc := &document{text: string(data), large: map[int32]extent{}, milestones: map[int32][]int32{}}
	doc.nodes = make([]node, 0, mostNodesIn(doc.text))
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

// mostNodesIn is an upper bound, so that the index is never copied to grow. Each node but the first follows one of these marks.
func mostNodesIn(text string) int {
	marks := 0
	for _, mark := range []string{",", ":", "[", "{"} {
		marks += strings.Count(text, mark)
	}
	return 1 + min(marks, len(text)/2)
}

func (d *document) index(decoder *jsontext.Decoder) error {
	type container struct {
		node, children int32
		isObject       bool
	}
	open := []container{{node: -1}}
	for len(d.nodes) == 0 || len(open) > 1 {
		kind, size, err := readToken(decoder)
		if err != nil {
			return err
		}
		end := int32(decoder.InputOffset())
		inside := &open[len(open)-1]
		if kind == '}' || kind == ']' {
			d.finish(inside.node, end)
			open = open[:len(open)-1]
			continue
		}
		at, start := int32(len(d.nodes)), end-int32(size)
		head := uint32(start) << flagBits
		if kind == '"' && strings.IndexByte(d.text[start:end], '\\') < 0 && utf8.ValidString(d.text[start:end]) {
			head |= plainFlag
		}
		if inside.isObject && inside.children%2 == 0 {
			head |= keyFlag
		}
		d.nodes = append(d.nodes, node{head: head})
		if inside.children > 0 && inside.children%milestoneGap == 0 {
			d.milestones[inside.node] = append(d.milestones[inside.node], at)
		}
		inside.children++
		if kind != '{' && kind != '[' {
			d.finish(at, end)
			continue
		}
		open = append(open, container{node: at, isObject: kind == '{'})
		if len(open) > maxDepth+1 {
			return errTooDeep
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
