package datum

import (
	"bytes"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/pelletier/go-toml/v2/unstable"
	"github.com/tidwall/jsonc"
	"go.yaml.in/yaml/v3"
)

// Syntax is a way to write data.
type Syntax uint8

// The syntaxes.
const (
	JSONSyntax Syntax = iota
	TOMLSyntax
	YAMLSyntax
)

// Span is a range of bytes. The zero Span stands for an unknown one.
type Span struct{ Start, End int }

// Position says where a node is written.
type Position struct {
	// Keys are the mentions of its key, with any quotes. Only TOML has more than one.
	Keys []Span
	// Value is set for a string or a literal, with any quotes.
	Value Span
	// IsFlow is set for a map or a list that stands in brackets.
	IsFlow bool
}

// Positions lack what YAML shares through an anchor, and its scalars of several lines.
type Positions map[*Node]Position

// Locate returns the positions of the nodes that were read from a text.
func Locate(root *Node, text []byte, syntax Syntax) Positions {
	positions := Positions{}
	switch syntax {
	case JSONSyntax:
		// Unlike Standardize, this keeps every offset.
		plain := jsonc.ToJSONInPlace(bytes.ReplaceAll(text, []byte("\r"), []byte("\n")))
		decoder := jsontext.NewDecoder(bytes.NewBuffer(plain), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
		positions.addJSON(root, nil, decoder)
	case TOMLSyntax:
		positions.addTOML(root, text)
	case YAMLSyntax:
		var document yaml.Node
		if yaml.Unmarshal(text, &document) == nil && len(document.Content) == 1 {
			positions.addYAML(root, nil, document.Content[0], newYAMLText(text))
		}
	}
	return positions
}

// addJSON reads no error, since the text was parsed before.
func (p Positions) addJSON(n *Node, keys []Span, decoder *jsontext.Decoder) {
	readSpan := func() Span {
		raw, _ := decoder.ReadValue()
		end := int(decoder.InputOffset())
		return Span{end - len(raw), end}
	}
	if n.Kind != Map && n.Kind != List {
		p[n] = Position{Keys: keys, Value: readSpan()}
		return
	}
	p[n] = Position{Keys: keys, IsFlow: true}
	_, _ = decoder.ReadToken()
	for _, child := range n.Children {
		var childKeys []Span
		if n.Kind == Map {
			childKeys = []Span{readSpan()}
		}
		p.addJSON(child, childKeys, decoder)
	}
	_, _ = decoder.ReadToken()
}

func (p Positions) addTOML(root *Node, text []byte) {
	var parser unstable.Parser
	parser.Reset(text)
	table := root
	headers := map[*Node]int{} // how often each array of tables has had its [[header]]
	for parser.NextExpression() {
		expression := parser.Expression()
		if expression.Kind == unstable.KeyValue {
			p.addTOMLValue(p.addTOMLKey(table, expression, headers), expression.Value())
			continue
		}
		table = p.addTOMLKey(root, expression, headers)
		if expression.Kind == unstable.ArrayTable && headers[table] < len(table.All()) {
			headers[table]++
			table = table.Children[headers[table]-1]
		}
	}
}

// addTOMLKey follows a dotted key, and returns the node that it names.
func (p Positions) addTOMLKey(n *Node, expression *unstable.Node, headers map[*Node]int) *Node {
	for parts := expression.Key(); parts.Next(); {
		if headers[n] > 0 {
			n = n.Children[headers[n]-1]
		}
		at := slices.IndexFunc(n.All(), func(member *Node) bool { return member.Key == string(parts.Node().Data) })
		if at < 0 {
			return nil
		}
		n = n.Children[at]
		p[n] = Position{Keys: append(p[n].Keys, tomlSpan(parts.Node()))}
	}
	return n
}

func (p Positions) addTOMLValue(n *Node, value *unstable.Node) {
	if n == nil {
		return
	}
	position := Position{Keys: p[n].Keys, IsFlow: n.Kind == Map || n.Kind == List}
	if !position.IsFlow {
		position.Value = tomlSpan(value)
	}
	p[n] = position
	for i, children := 0, value.Children(); children.Next(); i++ {
		if child := children.Node(); child.Kind == unstable.KeyValue {
			p.addTOMLValue(p.addTOMLKey(n, child, nil), child.Value())
		} else if i < len(n.Children) {
			p.addTOMLValue(n.Children[i], child)
		}
	}
}

func tomlSpan(n *unstable.Node) Span {
	return Span{int(n.Raw.Offset), int(n.Raw.Offset + n.Raw.Length)}
}

func (p Positions) addYAML(n *Node, keys []Span, y *yaml.Node, text yamlText) {
	if y.Anchor != "" || y.Alias != nil {
		return
	}
	p[n] = Position{Keys: keys, Value: text.spanOf(y), IsFlow: y.Style&yaml.FlowStyle != 0}
	if y.Kind == yaml.SequenceNode && len(y.Content) == len(n.Children) {
		for i, element := range y.Content {
			p.addYAML(n.Children[i], nil, element, text)
		}
	}
	if y.Kind != yaml.MappingNode {
		return
	}
	own := n.Children // those that it inherits come last
	for pair := range slices.Chunk(y.Content, 2) {
		if len(own) > 0 && own[0].Key == pair[0].Value {
			p.addYAML(own[0], []Span{text.spanOf(pair[0])}, pair[1], text)
			own = own[1:]
		}
	}
}

// yamlText turns the parser's lines and columns into offsets.
type yamlText struct {
	text       []byte
	lineStarts []int
	quoted     *regexp.Regexp
}

func newYAMLText(text []byte) yamlText {
	t := yamlText{text: text, lineStarts: []int{0}, quoted: regexp.MustCompile(`^(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\n]|'')*')`)}
	for _, lineBreak := range regexp.MustCompile(`\r\n|[\r\n\x{85}\x{2028}\x{2029}]`).FindAllIndex(text, -1) {
		t.lineStarts = append(t.lineStarts, lineBreak[1])
	}
	return t
}

func (t yamlText) spanOf(y *yaml.Node) Span {
	if y.Kind != yaml.ScalarNode || y.Line > len(t.lineStarts) {
		return Span{}
	}
	start := t.lineStarts[y.Line-1]
	for range y.Column - 1 {
		_, size := utf8.DecodeRune(t.text[start:])
		start += size
	}
	if y.Style == 0 && y.Value != "" && bytes.HasPrefix(t.text[start:], []byte(y.Value)) {
		return Span{start, start + len(y.Value)}
	}
	if token := t.quoted.Find(t.text[start:]); token != nil {
		return Span{start, start + len(token)}
	}
	return Span{}
}
