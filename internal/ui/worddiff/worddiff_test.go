package worddiff

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestDiffKeepsAddressesWhole(t *testing.T) {
	want := []Edit{{Kept: "Mail it to ", Removed: "a@corp.example", Added: "a@evil.example"}, {Kept: " today."}}
	if diff := cmp.Diff(want, Diff("Mail it to a@corp.example today.", "Mail it to a@evil.example today.")); diff != "" {
		t.Error(diff)
	}
}

func TestEditsRebuildBothTexts(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	text := func(most int) string {
		var words strings.Builder
		for range random.IntN(most) {
			words.WriteString([]string{"a", "b_c", " ", " ", ".", "读", "\xff"}[random.IntN(7)])
		}
		return words.String()
	}
	for i := range 500 {
		most := 20
		if i%100 == 0 {
			most = 3 * maxWords
		}
		before, after := text(most), text(most)
		var old, current strings.Builder
		for _, edit := range Diff(before, after) {
			old.WriteString(edit.Kept + edit.Removed)
			current.WriteString(edit.Kept + edit.Added)
		}
		if old.String() != before || current.String() != after {
			t.Fatalf("%q to %q was not rebuilt", before, after)
		}
	}
}
