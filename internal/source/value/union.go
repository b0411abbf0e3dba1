package value

import (
	"slices"

	"github.com/toolfence/toolfence/internal/source/taint"
)

// Join returns the options of both values. It returns a itself if b adds nothing to it.
func Join(a, b Value) Value {
	if len(a) == 0 {
		return b
	}
	if len(b) == 0 || len(b) <= len(a) && &a[0] == &b[0] {
		return a
	}
	joined := Union{options: a}
	joined.Add(b)
	return joined.Value()
}

// Union joins many values, in time that grows only with their sizes. Its zero value is empty.
type Union struct {
	options Value
	// isOwn is set once the options are a copy that nothing else refers to.
	isOwn bool
	// compared counts the work of plain searches, which give way to an index once that is cheaper.
	compared int
	index    *index
	// lastMerge is for the options that follow, which mostly have the same facts.
	lastMerge struct{ old, added, merged *taint.Facts }
}

// index is a hash table of options.
type index struct {
	// slots hold a position plus one, or zero.
	slots  [2 * maxOptions]uint16
	ofKind [Pending + 1]uint16
}

// Value returns all that has been added.
func (u *Union) Value() Value {
	u.isOwn = false
	return slices.Clip(u.options)
}

// Add joins one more value.
func (u *Union) Add(v Value) {
	if len(u.options) == 0 {
		u.options = v
		return
	}
	for i := range v {
		next := &v[i]
		at, ofKind := i, 0
		// Two values that come from one have most of their options in the same places.
		if i >= len(u.options) || !u.options[i].same(next) {
			at, ofKind = u.find(next)
		}
		isLimited := next.Kind <= Number || next.Kind == External
		switch {
		case at >= 0:
			u.mergeFacts(at, next.Facts)
		case len(u.options) < maxOptions && (!isLimited || ofKind < MaxOfKind):
			u.own(min(len(v)-i, MaxOfKind))
			u.options = append(u.options, *next)
			if u.index != nil {
				u.index.add(next, len(u.options)-1)
			}
		}
	}
}

func (u *Union) own(room int) {
	if !u.isOwn {
		u.options = append(make(Value, 0, len(u.options)+room), u.options...)
		u.isOwn = true
	}
}

func (u *Union) mergeFacts(at int, added *taint.Facts) {
	old := u.options[at].Facts
	if old == added || old == nil {
		return
	}
	last := &u.lastMerge
	if last.old != old || last.added != added {
		last.old, last.added, last.merged = old, added, taint.Either(old, added, true)
	}
	if last.merged != old {
		u.own(0)
		u.options[at].Facts = last.merged
	}
}

// find returns the position of an option. If it is not there, find returns -1 and how many are of its kind.
func (u *Union) find(o *Option) (at, ofKind int) {
	const comparisonsPerIndex = 256
	if u.index == nil && u.compared > comparisonsPerIndex+4*len(u.options) && len(u.options) > 8 && len(u.options) <= maxOptions {
		u.index = &index{}
		for i := range u.options {
			u.index.add(&u.options[i], i)
		}
	}
	if u.index != nil {
		return u.index.find(o, u.options)
	}
	u.compared += len(u.options)
	for i := range u.options {
		if u.options[i].Kind != o.Kind {
			continue
		}
		if u.options[i].same(o) {
			return i, 0
		}
		ofKind++
	}
	return -1, ofKind
}

func (x *index) add(o *Option, at int) {
	slot := slotOf(o)
	for x.slots[slot] != 0 {
		slot = (slot + 1) % len(x.slots)
	}
	x.slots[slot] = uint16(at + 1)
	x.ofKind[o.Kind]++
}

func (x *index) find(o *Option, options Value) (at, ofKind int) {
	for slot := slotOf(o); x.slots[slot] != 0; slot = (slot + 1) % len(x.slots) {
		if at := int(x.slots[slot]) - 1; options[at].same(o) {
			return at, 0
		}
	}
	return -1, int(x.ofKind[o.Kind])
}

// slotOf is the same for options that are the same. Of a text it reads only a few bytes.
func slotOf(o *Option) int {
	hash := uint64(o.Kind)
	if n := len(o.Text); n > 0 {
		hash += uint64(n)<<4 + uint64(o.Text[0])<<12 + uint64(o.Text[n/2])<<20 + uint64(o.Text[n-1])<<28
	}
	if o.Object != nil {
		hash += uint64(o.Object.ID) << 8
	}
	if o.Self != nil {
		hash += uint64(o.Self.ID) << 24
	}
	if o.Taint != nil {
		hash += uint64(o.Taint.Input.ID())<<8 + uint64(o.Taint.Marks)<<32
	}
	return int(hash * 0x9e3779b97f4a7c15 >> 40 % (2 * maxOptions))
}
