package gcpace

import "testing"

func TestOnlyAHeapWithFewPointersIsCollectedSooner(t *testing.T) {
	for _, c := range []struct{ live, pointers, want uint64 }{{0, 0, 64}, {400, 200, 1608}, {400, 100, 1008}, {400, 1, 458}} {
		if got := limitFor(c.live<<20, c.pointers<<20) >> 20; got != c.want {
			t.Errorf("%+v: got %d MiB", c, got)
		}
	}
}
