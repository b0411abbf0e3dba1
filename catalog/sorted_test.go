package catalog

import (
	"fmt"
	"strings"
	"testing"
)

func TestSortedMembersGoByDecodedKeysAndThenWireOrder(t *testing.T) {
	object, _ := Parse([]byte(`{"b": 1, "\u0061": 2, "B": 3, "a": 4}`))
	for want, rewrite := range map[string]func(string) string{"B3a2a4b1": nil, "a2a4b1b3": strings.ToLower} {
		var got strings.Builder
		for key, value := range object.SortedMembers(rewrite) {
			fmt.Fprint(&got, key, value.Raw())
		}
		if got.String() != want {
			t.Errorf("got %s, want %s", &got, want)
		}
	}
}

func TestACatalogOfVeryManyValuesIsSavedAtItsOwnSize(t *testing.T) {
	text := `{"tools":[{"name":"a","enum":[` + strings.Repeat("0,", maxIndentedValues) + `0]}]}`
	c, _ := Read([]byte(text))
	saved := c.Marshal(strings.Clone)
	again, err := Read(saved)
	if err != nil || len(saved) > len(text)+100 || again.Items[0].Fingerprint() != c.Items[0].Fingerprint() {
		t.Errorf("%d bytes became %d: %v", len(text), len(saved), err)
	}
}
