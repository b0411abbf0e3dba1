package catalog

import "slices"

// definition is equal for two items that differ in nothing but spelling and the order of keys.
type definition struct {
	kind              Kind
	name, fingerprint string
}

func definitionOf(item *Item) definition {
	return definition{kind: item.Kind, name: item.Name, fingerprint: item.Fingerprint()}
}

// Merge takes in a further page or listing of the same server, and returns the items that were not yet in c.
// An item that has changed is kept in both forms, since a client may hold either.
// Past MaxItems it keeps what fits and returns a *LimitError.
func (c *Catalog) Merge(other *Catalog) (added []*Item, err error) {
	c.RepeatedKeys = append(c.RepeatedKeys, other.RepeatedKeys...)
	if c.merged == nil {
		c.merged = map[definition]bool{}
	}
	for _, item := range c.Items[c.mergedUpTo:] {
		c.merged[definitionOf(item)] = true
	}
	c.mergedUpTo = len(c.Items)
	for _, item := range other.Items {
		if c.merged[definitionOf(item)] {
			continue
		}
		if err = c.add(item.Kind, item.Name, item.Value); err != nil {
			break
		}
		c.Items[len(c.Items)-1].fingerprint = item.fingerprint
	}
	return slices.Clip(c.Items[c.mergedUpTo:]), err
}
