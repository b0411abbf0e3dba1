// Package baseline remembers what a server listed, and tells how a later catalog differs from it.
package baseline

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolfence/toolfence/catalog"
)

// Mask hides the credentials in a text. Nothing is stored or shown without passing through it.
type Mask func(string) string

// Baseline is a catalog as it was.
type Baseline struct {
	entries []entry
	// nodeHashes holds a hash for each tool name, if the Node program wrote the baseline.
	nodeHashes map[string]string
	// isLocked is set for a lock's, whose fingerprints follow from the definitions that a reviewer sees.
	isLocked bool
	// storedAs is set if it was loaded from a file in the current format.
	storedAs place
}

type place struct{ path, shownTarget string }

// HasDefinitions is false for a baseline of the Node program, which holds only hashes and cannot be saved.
func (b *Baseline) HasDefinitions() bool { return b.nodeHashes == nil }

type entry struct {
	Kind catalog.Kind `json:"kind"`
	Name string       `json:"name"`
	// Fingerprint is of the unmasked definition, so that a changed credential is a change.
	Fingerprint string         `json:"fingerprint"`
	Definition  jsontext.Value `json:"definition"`
	line        int
}

// isTracked leaves out the server's account of itself, whose version changes with every release.
func isTracked(item *catalog.Item) bool {
	if item.Kind == catalog.ServerField {
		return item.Name == "instructions" && item.Value.Text() != ""
	}
	return true
}

// Of returns the baseline that a catalog makes.
func Of(c *catalog.Catalog, mask Mask) *Baseline { return (&Baseline{}).with(c, mask) }

func (b *Baseline) with(c *catalog.Catalog, mask Mask) *Baseline {
	b.entries = []entry{}
	for _, item := range c.Items {
		if isTracked(item) {
			b.entries = append(b.entries, entry{
				Kind:        item.Kind,
				Name:        mask(item.Name),
				Fingerprint: b.fingerprint(item, mask),
				Definition:  masked(item, mask),
			})
		}
	}
	return b
}

func masked(item *catalog.Item, mask Mask) []byte {
	return catalog.Encoding{Rewrite: mask}.Append(nil, item.Value)
}

// fingerprint is the item's own. In a lock, that of its masked form goes before it if the two differ.
func (b *Baseline) fingerprint(item *catalog.Item, mask Mask) string {
	if b.isLocked {
		if shown, _ := catalog.Parse(masked(item, mask)); shown.Fingerprint() != item.Fingerprint() {
			return shown.Fingerprint() + ":" + item.Fingerprint()
		}
	}
	return item.Fingerprint()
}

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
}

// Compare returns how a catalog differs from the baseline. The order of items and of keys is no difference.
func (b *Baseline) Compare(c *catalog.Catalog, mask Mask) []Difference {
	if b.nodeHashes != nil {
		return b.compareWithNode(c)
	}
	// Equal definitions are paired first, so that two tools of one name cannot hide a change.
	newItems, oldEntries := b.withoutEqualPairs(c, mask)
	var differences []Difference
	newByName := map[identity][]int{}
	for i, item := range newItems {
		differences = append(differences, Difference{Kind: item.Kind, Name: item.Name, Added: true, After: item})
		name := identity{kind: item.Kind, text: mask(item.Name)}
		newByName[name] = append(newByName[name], i)
	}
	for _, e := range oldEntries {
		before, _ := catalog.Parse(e.Definition) // without it the change is still reported
		name := identity{kind: e.Kind, text: e.Name}
		if namesakes := newByName[name]; len(namesakes) > 0 {
			changed := &differences[namesakes[0]]
			changed.Added = false
			changed.Before = before
			newByName[name] = namesakes[1:]
		} else {
			differences = append(differences, Difference{Kind: e.Kind, Name: e.Name, Before: before})
		}
	}
	return differences
}

// identity is a name or a fingerprint within a kind.
type identity struct {
	kind catalog.Kind
	text string
}

// withoutEqualPairs returns the items and the entries that have no equal on the other side.
func (b *Baseline) withoutEqualPairs(c *catalog.Catalog, mask Mask) (items []*catalog.Item, entries []entry) {
	unmatched := map[identity]int{}
	for _, e := range b.entries {
		unmatched[identity{kind: e.Kind, text: e.Fingerprint}]++
	}
	for _, item := range c.Items {
		if !isTracked(item) {
			continue
		}
		definition := identity{kind: item.Kind, text: b.fingerprint(item, mask)}
		if unmatched[definition] > 0 {
			unmatched[definition]--
		} else {
			items = append(items, item)
		}
	}
	for _, e := range b.entries {
		definition := identity{kind: e.Kind, text: e.Fingerprint}
		if unmatched[definition] > 0 {
			unmatched[definition]--
			entries = append(entries, e)
		}
	}
	return items, entries
}
