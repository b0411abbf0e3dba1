package baseline

import (
	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/likeness"
)

// Difference is one item that was added, removed or changed.
type Difference struct {
	Kind catalog.Kind
	Name string
	// Added is set if the baseline did not have the item.
	Added bool
	// Before is the masked definition. It is absent if the item was added, or if only its hash was kept.
	Before catalog.Value
	// After is nil if the item was removed.
	After *catalog.Item
	// OnlyDates is set if nothing changed but dates and times that limit nothing, as in "Today is 2026-12-31".
	OnlyDates bool
}

// Compare returns how a catalog differs from the baseline. The order of items, of keys, and of a schema's
// required and enum is no difference.
func (b *Baseline) Compare(c *catalog.Catalog, mask Mask) (differences []Difference) {
	if b.nodeHashes != nil {
		return b.compareWithNode(c)
	}
	for _, p := range b.pairWith(c, mask) {
		if p.likeness == likeness.Same {
			continue
		}
		d := Difference{Added: p.entry == nil, After: p.item, OnlyDates: p.likeness == likeness.Redated}
		if p.entry != nil {
			d.Kind, d.Name = p.entry.Kind, p.entry.Name
			if d.Before = p.original; d.Before.Raw() != string(p.entry.Definition) {
				d.Before, _ = catalog.Parse(p.entry.Definition) // without it the change is still reported
			}
		}
		if p.item != nil {
			d.Kind, d.Name = p.item.Kind, p.item.Name
		}
		differences = append(differences, d)
	}
	return differences
}

// pair is an item and its entry. An added item has no entry, and a removed one has no item.
type pair struct {
	item     *catalog.Item
	entry    *entry
	likeness likeness.Degree
	// original is the entry's definition before it was masked, if that could be told.
	original catalog.Value
}

// identity is a name or a fingerprint within a kind.
type identity struct {
	kind catalog.Kind
	text string
}

// queues hold positions in a list, under an identity.
type queues map[identity][]int

func (q queues) push(id identity, position int) { q[id] = append(q[id], position) }

func (q queues) pop(id identity) (position int, ok bool) {
	if len(q[id]) == 0 {
		return 0, false
	}
	position, q[id] = q[id][0], q[id][1:]
	return position, true
}

// pairWith returns a pair for each item, in order, and then for each entry that is left.
func (b *Baseline) pairWith(c *catalog.Catalog, mask Mask) (pairs []pair) {
	// Equal definitions are paired first, so that two tools of one name cannot hide a change.
	byFingerprint, byName := queues{}, queues{}
	for i, e := range b.entries {
		byFingerprint.push(identity{kind: e.Kind, text: e.fingerprintAsSent()}, i)
	}
	isPaired := make([]bool, len(b.entries))
	for _, item := range c.Items {
		if !isTracked(item) {
			continue
		}
		if i, ok := byFingerprint.pop(identity{kind: item.Kind, text: item.Fingerprint()}); ok {
			isPaired[i] = true
			pairs = append(pairs, b.compareItem(item, &b.entries[i], mask))
		} else {
			byName.push(identity{kind: item.Kind, text: mask(item.Name)}, len(pairs))
			pairs = append(pairs, pair{item: item})
		}
	}
	for i := range b.entries {
		if isPaired[i] {
			continue
		}
		e := &b.entries[i]
		if at, ok := byName.pop(identity{kind: e.Kind, text: mask(e.Name)}); ok {
			pairs[at] = b.compareItem(pairs[at].item, e, mask)
		} else {
			pairs = append(pairs, pair{entry: e})
		}
	}
	return pairs
}

// compareItem tells whether one listed item is the one that an entry holds.
func (b *Baseline) compareItem(item *catalog.Item, e *entry, mask Mask) pair {
	p := pair{item: item, entry: e}
	if e.Fingerprint == item.Fingerprint() || e.Fingerprint == b.fingerprint(item, mask) {
		p.likeness, p.original = likeness.Same, item.Value
	} else if p.original = e.unmasked(item, mask); p.original.Exists() {
		p.likeness = likeness.Between(p.original, item.Value)
	}
	return p
}
