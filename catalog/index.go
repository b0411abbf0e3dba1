package catalog

import (
	"math"
	"sort"
	"strings"
	"sync"
)

// document is JSON text with a flat index of its keys and values in wire order. A tree of Go maps would
// lose repeated keys, key order, exact numbers and positions, and cost several times the memory.
type document struct {
	text  string
	nodes []node
	// large holds the extents that do not fit their nodes.
	large map[int32]extent
	// milestones holds, for each container with many children, every milestoneGap-th of them.
	milestones map[int32][]int32

	countLines sync.Once
	// linesBefore holds the number of line breaks before each block of the text.
	linesBefore []int
}

const (
	milestoneGap   = 32
	lineBlockBytes = 512
)

// node is one key or value. It takes eight bytes, since the text may hold a value in every two.
// Its parent and its position among its siblings are searched for when they are needed.
type node struct {
	// head is the offset of its first byte, shifted to make room for the flags.
	head uint32
	// size is inLarge if the extent is in the document's table.
	size, descendants uint16
}

const (
	// plainFlag marks a string of valid UTF-8 with no escape, whose text can be used in place.
	plainFlag = 1 << 0
	keyFlag   = 1 << 1
	flagBits  = 2

	inLarge = math.MaxUint16
)

// extent is how many bytes a node spans, and how many nodes lie within it.
type extent struct{ size, descendants int32 }

func (d *document) start(at int32) int32 { return int32(d.nodes[at].head >> flagBits) }

func (d *document) hasFlag(at int32, flag uint32) bool { return d.nodes[at].head&flag != 0 }

func (d *document) extent(at int32) extent {
	n := d.nodes[at]
	if n.size == inLarge {
		return d.large[at]
	}
	return extent{size: int32(n.size), descendants: int32(n.descendants)}
}

// next returns the first node that is not part of a node.
func (d *document) next(at int32) int32 { return at + 1 + d.extent(at).descendants }

// finish records that a node ends at an offset, and holds all the nodes that were added after it.
func (d *document) finish(at, end int32) {
	size, descendants := end-d.start(at), int32(len(d.nodes))-at-1
	if size < inLarge {
		d.nodes[at].size, d.nodes[at].descendants = uint16(size), uint16(descendants)
		return
	}
	d.nodes[at].size = inLarge
	d.large[at] = extent{size: size, descendants: descendants}
}

// childToward returns the child of a container that is or holds a descendant, and the child's position.
func (d *document) childToward(container, descendant int32) (child int32, position int) {
	child = container + 1
	milestones := d.milestones[container]
	if passed := sort.Search(len(milestones), func(i int) bool { return milestones[i] > descendant }); passed > 0 {
		child, position = milestones[passed-1], passed*milestoneGap
	}
	for next := d.next(child); next <= descendant; next = d.next(child) {
		child = next
		position++
	}
	return child, position
}

// parentOf returns the container of a node other than the root, and the node's position in it.
func (d *document) parentOf(at int32) (parent int32, position int) {
	for child := int32(0); child != at; {
		parent = child
		child, position = d.childToward(parent, at)
	}
	return parent, position
}

func (d *document) line(offset int) int {
	d.countLines.Do(func() {
		breaks := 0
		for start := 0; start <= len(d.text); start += lineBlockBytes {
			d.linesBefore = append(d.linesBefore, breaks)
			breaks += strings.Count(d.text[start:min(start+lineBlockBytes, len(d.text))], "\n")
		}
	})
	block := offset / lineBlockBytes
	return 1 + d.linesBefore[block] + strings.Count(d.text[block*lineBlockBytes:offset], "\n")
}
