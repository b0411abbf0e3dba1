package baseline

import (
	"iter"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/likeness"
)

// FieldChange is one field whose value differs between two definitions.
type FieldChange struct {
	// Before and After are absent where the field was added or removed.
	Before, After catalog.Value
}

// Fields returns the innermost fields in which a changed item differs, at most limit of them. It finds
// none if the earlier definition was not kept, or if only a masked credential changed.
func (d Difference) Fields(mask Mask, limit int) []FieldChange {
	if !d.Before.Exists() || d.After == nil {
		return nil
	}
	c := comparison{mask: mask, limit: limit}
	c.compare(d.Before, d.After.Value, likeness.Definition)
	return c.changes
}

type comparison struct {
	mask    Mask
	limit   int
	changes []FieldChange
}

func (c *comparison) compare(before, after catalog.Value, role likeness.Role) {
	switch {
	case len(c.changes) == c.limit, before.Raw() == after.Raw():
	case before.Type() == catalog.Object && after.Type() == catalog.Object:
		c.compareObjects(before, after, role)
	case role.Canonical(before, c.mask) != role.Canonical(after, c.mask) || before.Exists() != after.Exists():
		c.changes = append(c.changes, FieldChange{Before: before, After: after})
	}
}

// compareObjects pairs the members by their masked keys, and those of a repeated key in their order.
func (c *comparison) compareObjects(before, after catalog.Value, role likeness.Role) {
	roleOf := role.OfMembers(after)
	nextOld, stop := iter.Pull2(before.SortedMembers(c.mask))
	defer stop()
	oldKey, old, hasOld := nextOld()
	for key, current := range after.SortedMembers(c.mask) {
		for ; hasOld && oldKey < key; oldKey, old, hasOld = nextOld() {
			c.compare(old, catalog.Value{}, roleOf(oldKey))
		}
		if !hasOld || oldKey != key {
			c.compare(catalog.Value{}, current, roleOf(key))
			continue
		}
		c.compare(old, current, roleOf(key))
		oldKey, old, hasOld = nextOld()
	}
	for ; hasOld; oldKey, old, hasOld = nextOld() {
		c.compare(old, catalog.Value{}, roleOf(oldKey))
	}
}
