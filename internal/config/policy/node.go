package policy

import (
	"encoding"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/toolfence/toolfence/internal/ui/words"
)

const nullTag = "!!null"

// reader takes values out of YAML and keeps the first fault, with its line.
type reader struct {
	path  string
	fault error
}

func (r *reader) fail(at *yaml.Node, format string, args ...any) {
	if r.fault == nil {
		r.fault = fmt.Errorf("%s:%d: %s", r.path, at.Line, fmt.Sprintf(format, args...))
	}
}

func resolved(node *yaml.Node) *yaml.Node {
	if node.Alias != nil {
		return node.Alias
	}
	return node
}

// entries calls read for each key of a mapping.
func (r *reader) entries(node *yaml.Node, what string, read func(key, value *yaml.Node)) {
	node = resolved(node)
	if node.Kind != yaml.MappingNode {
		if node.Tag != nullTag {
			r.fail(node, "%s must be a mapping of keys to values", what)
		}
		return
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := pair[0], pair[1]
		if seen[key.Value] {
			r.fail(key, "%s is given twice; keep one", key.Value)
		}
		seen[key.Value] = true
		read(key, resolved(value))
	}
}

// fields reads a mapping whose keys are known.
func (r *reader) fields(node *yaml.Node, what string, readers map[string]func(*yaml.Node)) {
	r.entries(node, what, func(key, value *yaml.Node) {
		if read := readers[key.Value]; read != nil {
			read(value)
		} else if slices.Contains(commandLineOnly, key.Value) {
			r.fail(key, "%s cannot be set here, because a pull request can edit this file; pass it on the command line", key.Value)
		} else {
			known := slices.Sorted(maps.Keys(readers))
			r.unknown(key, "key", known, "the keys of "+what+" are "+strings.Join(known, ", "))
		}
	})
}

func (r *reader) unknown(at *yaml.Node, noun string, known []string, otherwise string) {
	if near := words.Nearest(strings.ToLower(at.Value), known); near != "" {
		otherwise = "did you mean " + near + "?"
	}
	r.fail(at, "unknown %s %s; %s", noun, at.Value, otherwise)
}

func (r *reader) list(node *yaml.Node, what string, read func(*yaml.Node)) {
	if node.Kind != yaml.SequenceNode && node.Tag != nullTag {
		r.fail(node, "%s must be a list; begin each entry with a hyphen", what)
		return
	}
	for _, element := range node.Content {
		read(resolved(element))
	}
}

// scalar returns a single value, which is "" for null.
func (r *reader) scalar(node *yaml.Node) string {
	if node.Kind != yaml.ScalarNode {
		r.fail(node, "a single value belongs here, not a list or a mapping")
		return ""
	}
	if node.Tag == nullTag {
		return ""
	}
	return node.Value
}

func (r *reader) text(to *string) func(*yaml.Node) {
	return func(node *yaml.Node) { *to = r.scalar(node) }
}

func (r *reader) texts(what string, to *[]string) func(*yaml.Node) {
	return func(node *yaml.Node) {
		r.list(node, what, func(element *yaml.Node) { *to = append(*to, r.scalar(element)) })
	}
}

func (r *reader) parsed(to encoding.TextUnmarshaler) func(*yaml.Node) {
	return func(node *yaml.Node) {
		if err := to.UnmarshalText([]byte(r.scalar(node))); err != nil {
			r.fail(node, "%v", err)
		}
	}
}
