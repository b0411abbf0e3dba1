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
	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"

	"github.com/toolfence/toolfence/catalog"
)

// JSON reads JSON that may have comments and trailing commas.
func JSON(text []byte) (*Node, error) {
	if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > 500_000 {
		return nil, errors.New("it has more than 500,000 brackets")
	}
	standard, err := hujson.Standardize(append(slices.Clone(text), '\n'))
	if err != nil {
		return nil, syntaxError("JSON", err)
	}
	root, err := catalog.Parse(standard)
	return fromJSON(root), err
}

// TOML reads TOML. The decoder keeps neither lines nor order.
func TOML(text []byte) (*Node, error) {
	var root map[string]any
	if err := toml.Unmarshal(text, &root); err != nil {
		return nil, fmt.Errorf("it is not valid TOML: %w", err)
	}
	return fromTOML(root), nil
}

// YAML reads each document that is not empty.
func YAML(text []byte) (documents []*Node, err error) {
	decoder, budget := yaml.NewDecoder(bytes.NewReader(text)), 100_000
	for {
		var root yaml.Node
		if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, syntaxError("YAML", err)
		}
		if document := fromYAML(&root, &budget); budget < 0 {
			return nil, errors.New("it has more than 100,000 values once its aliases are expanded")
		} else if document.Kind != Null {
			documents = append(documents, document)
		}
	}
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
	kinds := [...]Kind{catalog.Bool: Literal, catalog.Number: Literal, catalog.String: String, catalog.Array: List, catalog.Object: Map}
	n := &Node{Kind: kinds[v.Type()], Text: v.Text(), Line: v.Line()}
	if n.Kind == Literal {
		n.Text = v.Raw()
	}
	for key, member := range v.Members() {
		n.Children = append(n.Children, fromJSON(member))
		n.Children[len(n.Children)-1].Key = key
	}
	for element := range v.Elements() {
		n.Children = append(n.Children, fromJSON(element))
	}
	return n
}

func fromYAML(y *yaml.Node, budget *int) *Node {
	if *budget--; *budget < 0 {
		return &Node{}
	}
	n := &Node{Line: y.Line}
	switch {
	case y.Kind == yaml.DocumentNode:
		return fromYAML(y.Content[0], budget)
	case y.Alias != nil:
		return fromYAML(y.Alias, budget)
	case y.Kind == yaml.MappingNode:
		n.Kind = Map
		var merged []*Node
		for pair := range slices.Chunk(y.Content, 2) {
			child := fromYAML(pair[1], budget)
			if child.Key, child.Line = pair[0].Value, pair[0].Line; child.Key != "<<" {
				n.Children = append(n.Children, child)
			} else if child.Is(List) {
				merged = append(merged, child.Children...)
			} else {
				merged = append(merged, child)
			}
		}
		for _, source := range merged {
			for _, inherited := range source.Children {
				if *budget -= len(n.Children) / 100; *budget >= 0 && !slices.ContainsFunc(n.Children, func(own *Node) bool { return own.Key == inherited.Key }) {
					n.Children = append(n.Children, inherited)
				}
			}
		}
	case y.Kind == yaml.SequenceNode:
		n.Kind = List
		for _, element := range y.Content {
			n.Children = append(n.Children, fromYAML(element, budget))
		}
	case y.Tag == "!!bool", y.Tag == "!!int", y.Tag == "!!float":
		n.Kind, n.Text = Literal, y.Value
	case y.Tag != "!!null":
		n.Kind, n.Text = String, y.Value
	}
	return n
}

func fromTOML(value any) *Node {
	n := &Node{}
	switch value := value.(type) {
	case map[string]any:
		n.Kind = Map
		for _, key := range slices.Sorted(maps.Keys(value)) {
			n.Children = append(n.Children, fromTOML(value[key]))
			n.Children[len(n.Children)-1].Key = key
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
