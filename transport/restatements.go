package transport

import (
	"slices"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/likeness"
)

// restatements tells the items that only say again, in the forms of another revision, what a catalog says already.
type restatements struct {
	revision string
	items    map[itemName]*catalog.Item
	// handshakeTexts holds every string and key outside the lists.
	handshakeTexts map[string]bool
}

type itemName struct {
	kind catalog.Kind
	name string
}

func newRestatements(c *catalog.Catalog, revision string) restatements {
	r := restatements{revision: revision, items: map[itemName]*catalog.Item{}, handshakeTexts: map[string]bool{}}
	for _, item := range c.Items {
		r.items[itemName{kind: item.Kind, name: item.Name}] = item
	}
	for _, field := range c.Of(catalog.ServerField) {
		for text := range field.Strings() {
			r.handshakeTexts[text.Text()] = true
		}
	}
	return r
}

func (r restatements) namesake(item *catalog.Item) *catalog.Item {
	return r.items[itemName{kind: item.Kind, name: item.Name}]
}

func (r restatements) includes(item *catalog.Item) bool {
	if item.Kind == catalog.ServerField {
		return r.includesField(item)
	}
	known := r.namesake(item)
	if known == nil || item.Value.Type() != catalog.Object {
		return false
	}
	return known.Value.Raw() == item.Value.Raw() || likeness.IsFormIn(r.revision, known.Value, item.Value)
}

func (r restatements) includesField(field *catalog.Item) bool {
	switch field.Name {
	case "protocolVersion":
		return slices.Contains(sessionRevisions, field.Value.Text())
	case "serverInfo", "capabilities":
		for value := range field.Value.Walk() {
			if value.Type() == catalog.String && !r.handshakeTexts[value.Text()] {
				return false
			}
		}
		return true
	}
	return false
}
