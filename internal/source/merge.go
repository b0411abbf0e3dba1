package source

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/source/discovery"
)

// mergeByName leaves one item for each kind and name: the first, with what the others add to it.
func mergeByName(all []discovery.Item) (items []discovery.Item) {
	type identity struct {
		kind catalog.Kind
		name string
	}
	positions := map[identity]int{}
	isSeen := map[string]bool{}
	for _, item := range all {
		id := identity{kind: item.Kind, name: item.Name()}
		spelling := string(appendJSON(nil, item.Definition))
		if at, isKnown := positions[id]; !isKnown {
			positions[id] = len(items)
			items = append(items, item)
		} else if !isSeen[spelling] {
			absorb(&items[at], item)
		}
		isSeen[spelling] = true
	}
	return items
}

// absorb fills an item's gaps from another definition of it. What differs is kept under _meta, and judged there.
func absorb(item *discovery.Item, other discovery.Item) {
	own := item.Definition
	item.HasUnreadPart = item.HasUnreadPart || other.HasUnreadPart
	variant := &datum.Node{Kind: datum.Map, File: other.Definition.File, Line: other.Definition.Line}
	for _, member := range other.Definition.Children {
		at := slices.IndexFunc(own.Children, func(child *datum.Node) bool { return child.Key == member.Key })
		if at < 0 {
			own.Set(member.Key, member)
		} else if !bytes.Equal(appendJSON(nil, member), appendJSON(nil, own.Children[at])) {
			variant.Children = append(variant.Children, member)
		}
	}
	if variant.Children == nil {
		return
	}
	if !own.Get("meta").Is(datum.Map) {
		variant.Set("_meta", own.Get("meta"))
		own.Set("_meta", &datum.Node{Kind: datum.Map})
	}
	meta := own.Get("meta")
	variant.Key = fmt.Sprint("toolfence/variant-", len(meta.Children)+1)
	meta.Children = append(meta.Children, variant)
}
