package baseline

import (
	"maps"
	"slices"

	"github.com/toolfence/toolfence/catalog"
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
	c.compare(d.Before, d.After.Value)
	return c.changes
}

type comparison struct {
	mask    Mask
	limit   int
	changes []FieldChange
}

func (c *comparison) compare(before, after catalog.Value) {
	switch {
	case len(c.changes) == c.limit:
	case before.Type() == catalog.Object && after.Type() == catalog.Object:
		c.compareObjects(before, after)
	case c.canonical(before) != c.canonical(after) || before.Exists() != after.Exists():
		c.changes = append(c.changes, FieldChange{Before: before, After: after})
	}
}

func (c *comparison) canonical(v catalog.Value) string {
	return string(catalog.Encoding{Canonical: true, Rewrite: c.mask}.Append(nil, v))
}

func (c *comparison) compareObjects(before, after catalog.Value) {
	old, current := c.membersOf(before), c.membersOf(after)
	keys := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(current))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		for i := range max(len(old[key]), len(current[key])) {
			c.compare(valueAt(old[key], i), valueAt(current[key], i))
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
