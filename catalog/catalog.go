// Package catalog holds what an MCP server listed, exactly as it was sent, and the facts of the
// connection it came over. Every kind of target becomes a Catalog, so each check is written once.
package catalog

import (
	"iter"
	"slices"
	"strconv"
)

// Kind says what an Item is.
type Kind string

// The kinds of item.
const (
	Tool     Kind = "tool"
	Prompt   Kind = "prompt"
	Resource Kind = "resource"
	Template Kind = "resourceTemplate"
	// ServerField is anything sent outside the lists, such as instructions or serverInfo.
	ServerField Kind = "server"
)

// Lists returns the kinds that a server lists, tools first.
func Lists() []Kind { return []Kind{Tool, Prompt, Resource, Template} }

// ListKey returns the JSON key under which items of this kind are listed.
func (k Kind) ListKey() string { return string(k) + "s" }

func kindListedUnder(key string) (Kind, bool) {
	for _, kind := range Lists() {
		if isSpellingOf(key, kind.ListKey()) {
			return kind, true
		}
	}
	return "", false
}

// Item is one thing that a server sent. Its Value may be of any type, as servers send anything.
type Item struct {
	Kind Kind
	// Name identifies the item within its kind: a name, a URI, or the key of a server field.
	Name string
	// Index is the item's position in its list, across all pages.
	Index int
	Value Value

	fingerprint string
}

// Fingerprint returns the fingerprint of the item's value, and remembers it.
func (it *Item) Fingerprint() string {
	if it.fingerprint == "" {
		it.fingerprint = it.Value.Fingerprint()
	}
	return it.fingerprint
}

// Pointer returns the item's JSON Pointer in the catalog, such as /tools/0.
func (it *Item) Pointer() string {
	if it.Kind == ServerField {
		return "/" + pointerEscapes.Replace(it.Name)
	}
	return "/" + it.Kind.ListKey() + "/" + strconv.Itoa(it.Index)
}

// Description returns the item's description, or "" if it has none.
func (it *Item) Description() string { return it.Value.Get("description").Text() }

// Strings yields every string and key in the item, known field or not, repeated key or not.
func (it *Item) Strings() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if it.Kind == ServerField && !yield(it.Value.keyNode()) {
			return
		}
		for v := range it.Value.Walk() {
			if v.Type() == String && !yield(v) {
				return
			}
		}
	}
}

// Catalog is everything that one server listed.
type Catalog struct {
	// Items are in the order they were read.
	Items []*Item
	// RepeatedKeys are the keys that a reply or file had twice at its top level.
	RepeatedKeys []string
	// Connection is nil unless the catalog came from a live server.
	Connection *Connection
	// Source is nil unless the catalog was read from a server's code.
	Source *Source
	// Experiment is nil unless tools were called or a program was analysed. Then only that is judged.
	Experiment *Experiment

	counts map[Kind]int
	listed int
	// merged holds the first mergedUpTo items, for Merge.
	merged     map[definition]bool
	mergedUpTo int
}

// Of returns the items of one kind.
func (c *Catalog) Of(kind Kind) []*Item {
	items := make([]*Item, 0, c.counts[kind])
	for _, item := range c.Items {
		if item.Kind == kind {
			items = append(items, item)
		}
	}
	return items
}

// Field returns what the server sent under a key outside its lists, such as "instructions".
func (c *Catalog) Field(key string) Value {
	for _, item := range slices.Backward(c.Items) {
		if item.Kind == ServerField && item.Name == key {
			return item.Value
		}
	}
	return Value{}
}

// ServerInfo returns the server's account of itself, from either era of the protocol.
func (c *Catalog) ServerInfo() Value {
	if info := c.Field("serverInfo"); info.Exists() {
		return info
	}
	for _, item := range c.Of(ServerField) {
		if info := item.Value.Get("io.modelcontextprotocol/serverInfo"); item.Name == "_meta" && info.Exists() {
			return info
		}
	}
	return Value{}
}

// Add takes in a handshake result, a page or a whole catalog: its lists become items and its other
// members become server fields. Past MaxItems it keeps what fits and returns a *LimitError.
func (c *Catalog) Add(result Value) error {
	seen := map[string]bool{}
	for written, member := range result.Members() {
		key := usualSpelling(written)
		if seen[key] {
			c.RepeatedKeys = append(c.RepeatedKeys, written)
		}
		seen[key] = true
		var err error
		if kind, ok := kindListedUnder(key); ok && member.Type() == Array {
			err = c.addList(kind, member)
		} else if !isPagingField(key, member) {
			err = c.add(ServerField, key, member)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// isPagingField tells the protocol's own bookkeeping, which no client shows to a model.
func isPagingField(key string, v Value) bool {
	switch key {
	case cursorKey:
		return v.Type() < Array
	case "ttlMs":
		return v.Type() == Number
	case "resultType":
		return v.Text() == "complete"
	case "cacheScope":
		return v.Text() == "public" || v.Text() == "private"
	}
	return false
}

func (c *Catalog) addList(kind Kind, list Value) error {
	for element := range list.Elements() {
		if err := c.add(kind, NameOf(kind, element), element); err != nil {
			return err
		}
	}
	return nil
}

func (c *Catalog) add(kind Kind, name string, v Value) error {
	if c.counts == nil {
		c.counts = map[Kind]int{}
	}
	if kind != ServerField {
		c.listed++
	}
	if c.listed > MaxItems || c.counts[kind] == MaxItems {
		return errTooManyItems
	}
	c.Items = append(c.Items, &Item{Kind: kind, Name: name, Index: c.counts[kind], Value: v})
	c.counts[kind]++
	return nil
}

// NameOf returns what identifies a definition among those of its kind.
func NameOf(kind Kind, definition Value) string {
	var uri string
	switch kind {
	case Resource:
		uri = definition.Get("uri").Text()
	case Template:
		uri = definition.Get("uriTemplate").Text()
	}
	if uri != "" {
		return uri
	}
	return definition.Get("name").Text()
}
