// Package baseline remembers what a server listed, and tells how a later catalog differs from it.
package baseline

import (
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/likeness"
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
	storedAs      place
	inheritedFrom string
}

type place struct{ path, shownTarget string }

// HasDefinitions is false for a baseline of the Node program, which holds only hashes and cannot be saved.
func (b *Baseline) HasDefinitions() bool { return b.nodeHashes == nil }

// InheritedFrom returns the masked target whose baseline this is, if it was loaded for another of its family, and otherwise "".
func (b *Baseline) InheritedFrom() string { return b.inheritedFrom }

// Catalog returns the definitions as they are stored, with their credentials masked.
func (b *Baseline) Catalog() *catalog.Catalog {
	c := &catalog.Catalog{}
	for _, e := range b.entries {
		format := `{%q:[%s]}`
		key := e.Kind.ListKey()
		if e.Kind == catalog.ServerField {
			format, key = `{%q:%s}`, e.Name
		}
		// It was stored from a catalog, and so is within a catalog's limits.
		result, _ := catalog.Parse(fmt.Appendf(nil, format, key, []byte(e.Definition)))
		_ = c.Add(result)
	}
	return c
}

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
			b.add(item, mask)
		}
	}
	return b
}

// Updated returns the baseline that a catalog makes in place of this one. An item that differs only in the order
// of required or enum keeps its earlier order, so that a lock does not change for it.
func (b *Baseline) Updated(c *catalog.Catalog, mask Mask) *Baseline {
	next := &Baseline{isLocked: b.isLocked, entries: []entry{}}
	for _, p := range b.pairWith(c, mask) {
		switch {
		case p.item == nil:
		case p.likeness == likeness.Same:
			next.add(&catalog.Item{Kind: p.item.Kind, Name: p.item.Name, Value: p.original}, mask)
		default:
			next.add(p.item, mask)
		}
	}
	return next
}

func (b *Baseline) add(item *catalog.Item, mask Mask) {
	e := entry{Kind: item.Kind, Name: mask(item.Name), Fingerprint: b.fingerprint(item, mask), Definition: masked(item, mask)}
	b.entries = append(b.entries, e)
}

func masked(item *catalog.Item, mask Mask) []byte {
	return catalog.Encoding{Rewrite: mask}.Append(make([]byte, 0, len(item.Value.Raw())), item.Value)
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
