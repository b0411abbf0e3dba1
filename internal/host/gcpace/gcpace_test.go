package gcpace

import "testing"

func TestAHeapThatIsLargeOrHasFewPointersIsCollectedSooner(t *testing.T) {
	for _, c := range []struct{ live, pointers, want uint64 }{
		{0, 0, 64}, {100, 50, 408}, {100, 25, 258}, {400, 200, 648}, {1000, 500, 1508}, {400, 1, 458},
	} {
		if got := limitFor(c.live<<20, c.pointers<<20) >> 20; got != c.want {
			t.Errorf("%+v: got %d MiB", c, got)
		}
	}
}
