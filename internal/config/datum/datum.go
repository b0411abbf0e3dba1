// Package datum is a tree of plain data that remembers where each value was written. JSON, YAML, TOML and
// the literals of a program all become one.
package datum

import (
	"slices"
	"strings"
)

// Kind is the type of a Node.
type Kind uint8

// The kinds. A Literal is a number or a boolean.
const (
	Null Kind = iota
	String
	Literal
	Map
	List
)

// Node is one value. The methods accept nil, so that a missing key reads as empty.
type Node struct {
	Kind Kind
	// Key is set on the members of a map.
	Key, Text string
	File      string
	// Line is 0 where the parser keeps none.
	Line     int
	Children []*Node
}

// Is reports whether the node is there and of the kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Get returns the first of the keys that is there.
func (n *Node) Get(keys ...string) *Node {
	if found := n.Every(keys...); len(found) > 0 {
		return found[0]
	}
	return nil
}

// IsKey reports whether a key is written as one of the wanted ones, in any letter case and with or without underscores.
func IsKey(written string, wanted ...string) bool {
	written = strings.ReplaceAll(written, "_", "")
	return slices.ContainsFunc(wanted, func(key string) bool { return strings.EqualFold(written, key) })
}

// Every returns each member that has one of the keys, as IsKey compares them.
func (n *Node) Every(keys ...string) (found []*Node) {
	for _, key := range keys {
		for _, child := range n.All() {
			if n.Kind == Map && IsKey(child.Key, key) {
				found = append(found, child)
			}
		}
	}
	return found
}

// All returns the members or elements.
func (n *Node) All() []*Node {
	if n == nil {
		return nil
	}
	return n.Children
}

// Value returns the text of a string or literal.
func (n *Node) Value() string {
	if n == nil {
		return ""
	}
	return n.Text
}

// Values returns the text of each member or element.
func (n *Node) Values() (texts []string) {
	for _, child := range n.All() {
		texts = append(texts, child.Text)
	}
	return texts
}

// Texts returns every string in a node, at any depth.
func (n *Node) Texts() (texts []string) {
	if n.Is(String) {
		return []string{n.Text}
	}
	for _, child := range n.All() {
		texts = append(texts, child.Texts()...)
	}
	return texts
}

// Set puts a copy of value in a map, in place of any member with exactly that key. A nil value is left out.
func (n *Node) Set(key string, value *Node) {
	if value == nil {
		return
	}
	member := *value
	member.Key = key
	for i, child := range n.Children {
		if child.Key == key {
			n.Children[i] = &member
			return
		}
	}
	n.Children = append(n.Children, &member)
}
