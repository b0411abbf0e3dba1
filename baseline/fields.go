package baseline

import (
	"maps"
	"slices"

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
	case len(c.changes) == c.limit:
	case before.Type() == catalog.Object && after.Type() == catalog.Object:
		c.compareObjects(before, after, role)
	case role.Canonical(before, c.mask) != role.Canonical(after, c.mask) || before.Exists() != after.Exists():
		c.changes = append(c.changes, FieldChange{Before: before, After: after})
	}
}

func (c *comparison) compareObjects(before, after catalog.Value, role likeness.Role) {
	old, current := c.membersOf(before), c.membersOf(after)
	keys := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(current))
	slices.Sort(keys)
	roleOf := role.OfMembers(after)
	for _, key := range slices.Compact(keys) {
		for i := range max(len(old[key]), len(current[key])) {
			c.compare(valueAt(old[key], i), valueAt(current[key], i), roleOf(key))
		}
	}
}

// membersOf returns a list of values for each masked key, since a key may be repeated.
func (c *comparison) membersOf(object catalog.Value) map[string][]catalog.Value {
	members := map[string][]catalog.Value{}
	for key, value := range object.Members() {
		key = c.mask(key)
		members[key] = append(members[key], value)
	}
	return members
}

func valueAt(values []catalog.Value, i int) catalog.Value {
	if i < len(values) {
		return values[i]
	}
	return catalog.Value{}
}
