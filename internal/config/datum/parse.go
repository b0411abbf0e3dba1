package datum

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/host/worker"
)

// JSON reads JSON that may have comments and trailing commas.
func JSON(text []byte) (*Node, error) {
	const maxValues = 2_000_000
	root, err := catalog.Parse(Standardize(text))
	if err != nil {
		return nil, err
	}
	values := 0
	for range root.Walk() {
		if values++; values > maxValues {
			return nil, errors.New("it has more than 2,000,000 keys and values")
		}
	}
	return fromJSON(root), nil
}

// tomlTrial is for large texts, since the decoder's time grows with the square of their keys, and a dotted key nests without limit.
var tomlTrial = worker.New("toml", func(_ string, text []byte) bool {
	_, err := decodeTOML(text)
	return err == nil
})

func init() { tomlTrial.ServeIfAsked() }

// TOML reads TOML. The decoder keeps neither lines nor order.
func TOML(text []byte) (*Node, error) {
	const maxUntriedBytes = 64 << 10
	if len(text) > maxUntriedBytes {
		if _, err := tomlTrial.Run("", text); err != nil {
			return nil, err
		}
	}
	return decodeTOML(text)
}

func decodeTOML(text []byte) (*Node, error) {
	var root map[string]any
	if err := toml.Unmarshal(text, &root); err != nil {
		return nil, fmt.Errorf("it is not valid TOML: %w", err)
	}
	return fromTOML(root), nil
}

// YAML reads each document that is not empty.
func YAML(text []byte) (documents []*Node, err error) {
	if hasTooManyMarks(text) {
		return nil, errors.New("it has more than 1,000,000 commas, colons, dashes and brackets")
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	converter := &yamlConverter{budget: 100_000}
	for {
		var root yaml.Node
		err := decoder.Decode(&root)
		if errors.Is(err, io.EOF) {
			return documents, nil
		}
		if err != nil {
			return nil, syntaxError("YAML", err)
		}
		document := converter.convert(&root)
		if converter.budget < 0 {
			return nil, errors.New("it has more than 100,000 values once its aliases are expanded")
		}
		if document.Kind != Null {
			documents = append(documents, document)
		}
	}
}

// hasTooManyMarks bounds the values that the YAML decoder would build before they can be counted.
func hasTooManyMarks(text []byte) bool {
	const maxMarks = 1_000_000
	marks := 0
	for _, mark := range []string{",", ":", "-", "?", "[", "{"} {
		marks += bytes.Count(text, []byte(mark))
	}
	return marks > maxMarks
}

// syntaxError leaves out the text that a parser quotes, which may be an unquoted credential.
func syntaxError(syntax string, err error) error {
	_, cause, _ := strings.Cut(err.Error(), ": ")
	for _, quoting := range []string{"invalid literal", "unknown anchor"} {
		if before, _, found := strings.Cut(cause, quoting); found {
			cause = before + quoting
		}
	}
	return fmt.Errorf("it is not valid %s: %s", syntax, cause)
}

func fromJSON(v catalog.Value) *Node {
	n := &Node{Line: v.Line()}
	switch v.Type() {
	case catalog.Bool, catalog.Number:
		n.Kind, n.Text = Literal, v.Raw()
	case catalog.String:
		n.Kind, n.Text = String, v.Text()
	case catalog.Array:
		n.Kind = List
		for element := range v.Elements() {
			n.Children = append(n.Children, fromJSON(element))
		}
	case catalog.Object:
		n.Kind = Map
		for key, value := range v.Members() {
			member := fromJSON(value)
			member.Key = key
			n.Children = append(n.Children, member)
		}
	}
	return n
}

// yamlConverter expands aliases, within a budget that stops a small file from growing without end.
type yamlConverter struct{ budget int }

func (c *yamlConverter) convert(y *yaml.Node) *Node {
	c.budget--
	if c.budget < 0 {
		return &Node{}
	}
	n := &Node{Line: y.Line}
	switch {
	case y.Kind == yaml.DocumentNode:
		return c.convert(y.Content[0])
	case y.Alias != nil:
		return c.convert(y.Alias)
	case y.Kind == yaml.MappingNode:
		n.Kind = Map
		n.Children = c.members(y)
	case y.Kind == yaml.SequenceNode:
		n.Kind = List
		for _, element := range y.Content {
			n.Children = append(n.Children, c.convert(element))
		}
	case y.Tag == "!!bool", y.Tag == "!!int", y.Tag == "!!float":
		n.Kind, n.Text = Literal, y.Value
	case y.Tag != "!!null":
		n.Kind, n.Text = String, y.Value
	}
	return n
}

// members returns a mapping's own members, and then those that it inherits through the merge key.
func (c *yamlConverter) members(mapping *yaml.Node) (members []*Node) {
	const mergeKey = "<<"
	var merged []*Node
	for pair := range slices.Chunk(mapping.Content, 2) {
		key, member := pair[0], c.convert(pair[1])
		member.Key = key.Value
		member.Line = key.Line
		switch {
		case member.Key != mergeKey:
			members = append(members, member)
		case member.Is(List):
			merged = append(merged, member.Children...)
		default:
			merged = append(merged, member)
		}
	}
	for _, source := range merged {
		for _, inherited := range source.Children {
			c.budget -= len(members) / 100 // for the search below
			overrides := func(own *Node) bool { return own.Key == inherited.Key }
			if c.budget >= 0 && !slices.ContainsFunc(members, overrides) {
				members = append(members, inherited)
			}
		}
	}
	return members
}

func fromTOML(value any) *Node {
	n := &Node{}
	switch value := value.(type) {
	case map[string]any:
		n.Kind = Map
		for _, key := range slices.Sorted(maps.Keys(value)) {
			member := fromTOML(value[key])
			member.Key = key
			n.Children = append(n.Children, member)
		}
	case []any:
		n.Kind = List
		for _, element := range value {
			n.Children = append(n.Children, fromTOML(element))
		}
	case string:
		n.Kind, n.Text = String, value
	default:
		n.Kind, n.Text = Literal, fmt.Sprint(value)
	}
	return n
}
