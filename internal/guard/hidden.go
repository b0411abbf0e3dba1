package guard

import (
	"slices"
	"sync"
	"time"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/approval"
)

// HiddenStore keeps the definitions that guards have hidden, under the approval that lacked them. A scan may never be shown them.
// A nil one keeps none.
type HiddenStore struct {
	store baseline.Store
	mask  baseline.Mask
	mu    sync.Mutex
}

// NewHiddenStore returns the store in a folder.
func NewHiddenStore(folder string, mask baseline.Mask) *HiddenStore {
	return &HiddenStore{store: baseline.Store{Dir: folder}, mask: mask}
}

func keyOf(a *baseline.Approval) baseline.Key { return baseline.URLKey(approval.Label(a)) }

// Load returns the definitions, masked. Without any it returns an empty catalog.
func (h *HiddenStore) Load(a *baseline.Approval) (*catalog.Catalog, error) {
	if h == nil {
		return &catalog.Catalog{}, nil
	}
	kept, err := h.store.Load(keyOf(a))
	if kept == nil {
		return &catalog.Catalog{}, err
	}
	return kept.Catalog(), nil
}

// Clear forgets them.
func (h *HiddenStore) Clear(a *baseline.Approval) error {
	if h == nil {
		return nil
	}
	return h.store.Remove(keyOf(a))
}

// keep holds only the last form of each item, and only so many, since a server may make up new ones without end.
func (h *HiddenStore) keep(a *baseline.Approval, items []*catalog.Item) error {
	const mostOfAKind, mostBytes = 200, 4 << 20
	if h == nil {
		return nil
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	earlier, _ := h.Load(a) // a damaged file is replaced
	kept := &catalog.Catalog{}
	isKept, counts, size := map[use]bool{}, map[catalog.Kind]int{}, 0
	for _, item := range slices.Concat(items, earlier.Items) {
		name := use{kind: item.Kind, name: h.mask(item.Name)}
		if isKept[name] || counts[item.Kind] == mostOfAKind || size+len(item.Value.Raw()) > mostBytes {
			continue
		}
		isKept[name] = true
		counts[item.Kind]++
		size += len(item.Value.Raw())
		kept.Items = append(kept.Items, item)
	}
	return h.store.Save(keyOf(a), approval.Label(a), baseline.Of(kept, h.mask), time.Now())
}
