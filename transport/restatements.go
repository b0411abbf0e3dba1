package transport

import (
	"slices"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/likeness"
)

// restatements tells the items that only say again, in the forms of another revision, what a catalog says already.
type restatements struct {
	items map[itemName]*catalog.Item
	// handshakeTexts holds every string and key outside the lists.
	handshakeTexts map[string]bool
}

type itemName struct {
	kind catalog.Kind
	name string
}

func newRestatements(c *catalog.Catalog) restatements {
	r := restatements{items: map[itemName]*catalog.Item{}, handshakeTexts: map[string]bool{}}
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
	switch {
	case known == nil || item.Value.Type() != catalog.Object:
		return false
	case known.Value.Raw() == item.Value.Raw(), likeness.Between(known.Value, item.Value) != likeness.Different:
		return true
	}
	stated := map[string]string{}
	for key, member := range known.Value.Members() {
		stated[key] = member.Fingerprint()
	}
	for key, member := range item.Value.Members() {
		if stated[key] != member.Fingerprint() && !isTaskSupport(key, member) {
			return false
		}
	}
	return true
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

// isTaskSupport knows the one field of a tool that only revision 2025-11-25 has.
func isTaskSupport(key string, value catalog.Value) bool {
	compact := string(catalog.Encoding{}.Append(nil, value))
	return key == "execution" && slices.ContainsFunc([]string{"forbidden", "optional", "required"}, func(support string) bool {
		return compact == `{"taskSupport":"`+support+`"}`
	})
}
