package baseline

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolfence/toolfence/internal/secret"
)

func TestOrderAndDatesAreJudgedBesideAMaskButNotUnderIt(t *testing.T) {
	mask := secret.NewMasker("hunter2-one", "hunter2-two", "12345678").Mask
	const shape = `[{"name":"a","title":"%s","description":"Today is %s.","pin":12345678,"inputSchema":{"required":%s}}]`
	before := catalogOf(t, fmt.Sprintf(shape, "hunter2-one", "2026-12-31", `["x","y"]`))
	for _, b := range []*Baseline{Of(before, mask), ForLock(before, mask)} {
		if stored := string(b.entries[0].Definition); strings.Contains(stored, "1234") {
			t.Errorf("a number was stored unmasked in %s", stored)
		}
		for after, want := range map[string]string{
			fmt.Sprintf(shape, "hunter2-one", "2026-12-31", `["y","x"]`): "",
			fmt.Sprintf(shape, "hunter2-one", "2027-01-01", `["y","x"]`): "dates in 1",
			fmt.Sprintf(shape, "hunter2-two", "2026-12-31", `["y","x"]`): "changed in 0",
			fmt.Sprintf(shape, "hunter2-two", "2027-01-01", `["x","y"]`): "changed in 1",
		} {
			got := ""
			for _, d := range b.Compare(catalogOf(t, after), mask) {
				got = fmt.Sprint("changed in ", len(d.Fields(mask, 9)))
				if d.OnlyDates {
					got = strings.Replace(got, "changed", "dates", 1)
				}
			}
			if got != want {
				t.Errorf("%s: got %q, want %q", after, got, want)
			}
		}
	}
}
