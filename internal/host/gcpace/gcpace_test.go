package gcpace

import "testing"

func TestOnlyAHeapWithFewPointersIsCollectedSooner(t *testing.T) {
	const mib = 1 << 20
	for _, c := range []struct {
		live, pointers uint64
		want           int
	}{{0, 0, 300}, {3 * mib, 0, 300}, {400 * mib, 200 * mib, 300}, {400 * mib, 100 * mib, 150}, {400 * mib, mib, lowestPercent}} {
		if got := percentFor(c.live, c.pointers); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}
