package wrap

import (
	"bytes"
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/config/datum"
)

var errLayout = errors.New("it is written in a way that cannot be edited and restored exactly, such as with a YAML anchor")

// splice puts a text in place of a range of bytes.
type splice struct {
	datum.Span
	text string
}

// apply makes the splices. Those that begin at one offset keep their order, and deletions may overlap.
func apply(text []byte, splices []splice) []byte {
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	var edited []byte
	done := 0
	for _, s := range splices {
		edited = append(edited, text[done:max(done, s.Start)]...)
		edited = append(edited, s.text...)
		done = max(done, s.End)
	}
	return append(edited, text[done:]...)
}

// editor gathers the splices for one entry. Each of its edits has an inverse that gives back the same bytes.
type editor struct {
	*clients.Source
	splices []splice
	// isLost is set once an edit needed a position that is not known.
	isLost bool
}

func (e *editor) replace(start, end int, text string) {
	e.isLost = e.isLost || start > end
	e.splices = append(e.splices, splice{datum.Span{Start: start, End: end}, text})
}

func (e *editor) insert(at int, text string) { e.replace(at, at, text) }

func (e *editor) known(span datum.Span) datum.Span {
	e.isLost = e.isLost || span.End == 0
	return span
}

func (e *editor) value(n *datum.Node) datum.Span { return e.known(e.Positions[n].Value) }

func (e *editor) key(n *datum.Node) datum.Span {
	if keys := e.Positions[n].Keys; len(keys) > 0 {
		return e.known(keys[0])
	}
	return e.known(datum.Span{})
}

func (e *editor) between(start, end int) string { return string(e.Text[start:max(start, end)]) }

// token returns a value as it is written, with its quotes and escapes.
func (e *editor) token(n *datum.Node) string { return e.between(e.value(n).Start, e.value(n).End) }

func (e *editor) setToken(n *datum.Node, token string) {
	e.replace(e.value(n).Start, e.value(n).End, token)
}

// setWord keeps the quotes around a value, so the word must need no escape.
func (e *editor) setWord(n *datum.Node, word string) { e.replaceWithinQuotes(e.value(n), word) }

// rename keeps the quotes around a key.
func (e *editor) rename(n *datum.Node, key string) {
	e.key(n)
	for _, mention := range e.Positions[n].Keys {
		e.replaceWithinQuotes(e.known(mention), key)
	}
}

func (e *editor) replaceWithinQuotes(span datum.Span, word string) {
	if e.isAt(span.Start, `"'`) {
		span.Start, span.End = span.Start+1, span.End-1
	}
	e.replace(span.Start, span.End, word)
}

// isAt reports whether one of the characters stands at an offset.
func (e *editor) isAt(at int, characters string) bool {
	return at >= 0 && at < len(e.Text) && strings.IndexByte(characters, e.Text[at]) >= 0
}

const whitespace = " \t\r\n"

// skip returns the first offset from at on that holds no space, no comment and none of the punctuation.
func (e *editor) skip(at int, punctuation string) int {
	for {
		switch rest := e.Text[at:]; {
		case e.isAt(at, whitespace+punctuation):
			at++
		case e.isAt(at, "#"), bytes.HasPrefix(rest, []byte("//")):
			at = e.lineEnd(at)
		case bytes.HasPrefix(rest, []byte("/*")) && bytes.Contains(rest[2:], []byte("*/")):
			at += bytes.Index(rest[2:], []byte("*/")) + len("/**/")
		default:
			return at
		}
	}
}

// skipBack returns the offset at which the spaces before at begin.
func (e *editor) skipBack(at int) int { return len(bytes.TrimRight(e.Text[:at], whitespace)) }

func (e *editor) lineEnd(at int) int {
	if length := bytes.IndexAny(e.Text[at:], "\r\n"); length >= 0 {
		return at + length
	}
	return len(e.Text)
}

// lead returns what stands before an offset on its line.
func (e *editor) lead(at int) string { return e.between(bytes.LastIndexAny(e.Text[:at], "\r\n")+1, at) }

// newline returns the line ending before an offset.
func (e *editor) newline(at int) string {
	before := e.Text[:at-len(e.lead(at))]
	switch {
	case bytes.HasSuffix(before, []byte("\r\n")):
		return "\r\n"
	case bytes.HasSuffix(before, []byte("\r")):
		return "\r"
	}
	return "\n"
}

// comma returns what parts the item at an offset from a neighbour in the same brackets.
func (e *editor) comma(at int) string {
	if indent := e.lead(at); strings.TrimSpace(indent) == "" {
		return "," + e.newline(at) + indent
	}
	return ", "
}

// isBlock reports whether YAML's indentation, and no bracket, holds a map or a list together.
func (e *editor) isBlock(n *datum.Node) bool {
	return e.Syntax == datum.YAMLSyntax && !e.Positions[n].IsFlow
}

var plainInYAML = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^((--|/)[\w./-]+|guard|toolfence)$`) })

// quote writes a string. JSON's escapes are also those of TOML and YAML.
func (e *editor) quote(word string) string {
	if e.Syntax == datum.YAMLSyntax && plainInYAML().MatchString(word) {
		return word
	}
	token, err := jsontext.AppendQuote(nil, word)
	e.isLost = e.isLost || err != nil
	return string(token)
}

func (e *editor) quoteAll(words []string) (tokens []string) {
	for _, word := range words {
		tokens = append(tokens, e.quote(word))
	}
	return tokens
}
