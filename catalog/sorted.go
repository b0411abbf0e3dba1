package catalog

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

// SortedMembers yields an object's members in the order of their keys, and those of one key in wire order.
// rewrite, if it is not nil, gives the text to take for each key. An object may have millions, so no key is copied needlessly.
func (v Value) SortedMembers(rewrite func(string) string) iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) { v.yieldSorted(rewrite, yield) }
}

func (v Value) yieldSorted(rewrite func(string) string, yield func(string, Value) bool) {
	count := 0
	for range v.Members() {
		count++
	}
	// A member's respelling is a place in respelled, counted from 1, or 0 if its key can be read in place.
	type member struct{ at, respelling int32 }
	members := slices.Grow(make([]member, 0, 16), count)
	var respelled []string
	for key, value := range v.Members() {
		m, text := member{at: value.at}, key
		if rewrite != nil {
			text = rewrite(key)
		}
		if text != key || !value.keyNode().isPlain() {
			respelled = append(respelled, text)
			m.respelling = int32(len(respelled))
		}
		members = append(members, m)
	}
	keyOf := func(m member) string {
		if m.respelling > 0 {
			return respelled[m.respelling-1]
		}
		return v.node(m.at).keyNode().Text()
	}
	slices.SortFunc(members, func(a, b member) int { return cmp.Or(strings.Compare(keyOf(a), keyOf(b)), cmp.Compare(a.at, b.at)) })
	for _, m := range members {
		if !yield(keyOf(m), v.node(m.at)) {
			return
		}
	}
}
