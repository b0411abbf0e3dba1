package clients

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"

	"github.com/toolfence/toolfence/catalog"
)

// node is a value of JSON, YAML or TOML. The methods accept nil, so that a missing key reads as empty.
type node struct {
	key, text     string
	line          int
	isMap, isList bool
	children      []*node
	// project is set on a section that is loaded only in one project.
	project string
}

// get returns the first of the keys that is there.
func (n *node) get(keys ...string) *node {
	if found := n.every(keys...); len(found) > 0 {
		return found[0]
	}
	return nil
}

// every returns each member that has one of the keys, in any letter case and with or without underscores.
func (n *node) every(keys ...string) (found []*node) {
	for _, key := range keys {
		for _, child := range n.all() {
			if n.isMap && strings.EqualFold(strings.ReplaceAll(child.key, "_", ""), key) {
				found = append(found, child)
			}
		}
	}
	return found
}

func (n *node) all() []*node {
	if n == nil {
		return nil
	}
	return n.children
}

func (n *node) value() string {
	if n == nil {
		return ""
	}
	return n.text
}

func (n *node) values() (texts []string) {
	for _, child := range n.all() {
		texts = append(texts, child.text)
	}
	return texts
}

var tomlTable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\s*(\[\s*["']?mcp_servers|mcp_servers[\w."' -]*=)`)
})

// parse tells the syntax by the content.
func parse(text []byte) (*node, error) {
	switch start := strings.TrimSpace(string(text[:min(len(text), 4096)])); {
	case strings.HasPrefix(start, "{") || strings.HasPrefix(start, "/"):
		if strings.Count(string(text), "[")+strings.Count(string(text), "{") > 500_000 {
			return nil, errors.New("it has more than 500,000 brackets")
		}
		standard, err := hujson.Standardize(append(slices.Clone(text), '\n'))
		if err != nil {
			return nil, syntaxError("JSON", err)
		}
		root, err := catalog.Parse(standard)
		return fromJSON(root), err
	case tomlTable().Match(text):
		var root map[string]any
		if err := toml.Unmarshal(text, &root); err != nil {
			return nil, fmt.Errorf("it is not valid TOML: %w", err)
		}
		return withTOMLLines(fromTOML(root), string(text)), nil
	}
	var root, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	if err := decoder.Decode(&root); err != nil && !errors.Is(err, io.EOF) {
		return nil, syntaxError("YAML", err)
	}
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) && (err != nil || second.Content[0].Tag != "!!null") {
		return nil, errors.New("it holds more than one YAML document")
	}
	budget := 100_000
	tree := fromYAML(&root, &budget)
	if budget < 0 {
		return nil, errors.New("it has more than 100,000 values once its aliases are expanded")
	}
	return tree, nil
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

func fromJSON(v catalog.Value) *node {
	n := &node{text: v.Text(), line: v.Line(), isMap: v.Type() == catalog.Object, isList: v.Type() == catalog.Array}
	if v.Type() == catalog.Bool || v.Type() == catalog.Number {
		n.text = v.Raw()
	}
	for key, member := range v.Members() {
		n.children = append(n.children, fromJSON(member))
		n.children[len(n.children)-1].key = key
	}
	for element := range v.Elements() {
		n.children = append(n.children, fromJSON(element))
	}
	return n
}

func fromYAML(y *yaml.Node, budget *int) *node {
	if *budget--; *budget < 0 {
		return &node{}
	}
	n := &node{line: y.Line, isMap: y.Kind == yaml.MappingNode, isList: y.Kind == yaml.SequenceNode}
	switch {
	case y.Kind == yaml.DocumentNode:
		return fromYAML(y.Content[0], budget)
	case y.Alias != nil:
		return fromYAML(y.Alias, budget)
	case n.isMap:
		var merged []*node
		for pair := range slices.Chunk(y.Content, 2) {
			child := fromYAML(pair[1], budget)
			if child.key, child.line = pair[0].Value, pair[0].Line; child.key != "<<" {
				n.children = append(n.children, child)
			} else if child.isList {
				merged = append(merged, child.children...)
			} else {
				merged = append(merged, child)
			}
		}
		for _, source := range merged {
			for _, inherited := range source.children {
				if *budget -= len(n.children) / 100; *budget >= 0 && !slices.ContainsFunc(n.children, func(own *node) bool { return own.key == inherited.key }) {
					n.children = append(n.children, inherited)
				}
			}
		}
	case n.isList:
		for _, element := range y.Content {
			n.children = append(n.children, fromYAML(element, budget))
		}
	case y.Tag != "!!null":
		n.text = y.Value
	}
	return n
}

func fromTOML(value any) *node {
	n := &node{}
	switch value := value.(type) {
	case map[string]any:
		n.isMap = true
		for _, key := range slices.Sorted(maps.Keys(value)) {
			n.children = append(n.children, fromTOML(value[key]))
			n.children[len(n.children)-1].key = key
		}
	case []any:
		n.isList = true
		for _, element := range value {
			n.children = append(n.children, fromTOML(element))
		}
	default:
		n.text = fmt.Sprint(value)
	}
	return n
}

// withTOMLLines gives each server the line that first names it, since the decoder keeps neither lines nor order.
func withTOMLLines(root *node, text string) *node {
	named := regexp.MustCompile(`^\s*\[?\s*(?:mcp_servers\.)?(?:"([^"]*)"|'([^']*)'|([\w-]+))`)
	lines, inServers := map[string]int{}, false
	for i, line := range strings.Split(text, "\n") {
		inServers = inServers || tomlTable().MatchString(line)
		if found := named.FindStringSubmatch(line); inServers && found != nil && lines[found[1]+found[2]+found[3]] == 0 {
			lines[found[1]+found[2]+found[3]] = i + 1
		}
	}
	servers := root.get("mcpservers").all()
	for _, server := range servers {
		server.line = cmp.Or(lines[server.key], 1)
	}
	slices.SortStableFunc(servers, func(a, b *node) int { return a.line - b.line })
	return root
}
