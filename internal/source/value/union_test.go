package value

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/taint"
)

func someRecords(count int) (v Value) {
	var heap Heap
	for range count {
		v = append(v, heap.NewRecord(nil).Option())
	}
	return v
}

func TestUnionKeepsEachOptionOnceAndInOrder(t *testing.T) {
	pool := someRecords(300)
	for i := range MaxOfKind {
		pool = append(pool, TextAt("text "+strconv.Itoa(i), nil)...)
	}
	random := rand.New(rand.NewPCG(1, 2))
	var union Union
	var want Value
	for range 400 {
		start := random.IntN(len(pool) - 5)
		union.Add(pool[start : start+5])
		for _, o := range pool[start : start+5] {
			if !slices.Contains(want, o) {
				want = append(want, o)
			}
		}
	}
	if got := union.Value(); !slices.Equal(got, want) {
		t.Errorf("got %d options, want %d", len(got), len(want))
	}
}

func TestJoinIsBounded(t *testing.T) {
	var texts Value
	for i := range 200 {
		texts = Join(texts, TextAt(strconv.Itoa(i), nil))
	}
	if len(texts) != MaxOfKind {
		t.Errorf("kept %d texts", len(texts))
	}
	if all := Join(texts, someRecords(2000)); len(all) != maxOptions {
		t.Errorf("kept %d options", len(all))
	}
}

func TestValuesAreNotChangedInPlace(t *testing.T) {
	var inputs taint.Inputs
	in := inputs.New(&taint.Origin{})
	guarded := OfInput(in).Under(taint.Serving("a"))
	v := slices.Concat(guarded, someRecords(3), None)
	before, taintBefore := slices.Clone(v), *v[0].Taint

	Join(v[:2], Anything)
	Join(v, guarded.Changed(func(o *Option) { o.Facts = nil }))
	_ = append(v.Only(Record), Anything...)
	v.Under(taint.Guarding(in, hazard.All))
	v.Marked(taint.Embedded)
	if !slices.Equal(v, before) || *v[0].Taint != taintBefore {
		t.Errorf("got %v, want %v", v, before)
	}
}

func TestJoinKeepsTheFactsOfBothPaths(t *testing.T) {
	var inputs taint.Inputs
	in := inputs.New(&taint.Origin{})
	joined := Join(None.Under(taint.Guarding(in, hazard.Slash|hazard.Space)), None.Under(taint.Guarding(in, hazard.Slash)))
	if len(joined) != 1 || joined[0].Facts.About(in) != hazard.Slash {
		t.Errorf("got %v", joined)
	}
}

func TestAListRemembersItsJoinUntilItChanges(t *testing.T) {
	var heap Heap
	list := heap.NewList(nil, Position(0), Position(1), Position(2), Position(1))
	list.Joined()
	if joined, work := list.Joined(); len(joined) != 3 || work != 0 {
		t.Errorf("got %v for %d", joined, work)
	}
	list.AddRest(nil, None)
	if joined, _ := list.Joined(); len(joined) != 4 {
		t.Errorf("after a change, got %v", joined)
	}
}

func BenchmarkJoinLargeValues(b *testing.B) {
	records := someRecords(maxOptions)
	for b.Loop() {
		Join(records[:300], records[200:])
	}
}
