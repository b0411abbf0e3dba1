package datum

import (
	"strings"
	"testing"
)

func TestValuesKeepTheirLinesWhateverEndsAComment(t *testing.T) {
	for _, ending := range []string{"\n", "\r\n", "\r"} {
		root, err := JSON([]byte(strings.ReplaceAll("{ // one\n/* two\n */ \"a\": \"//\",\n} // end", "\n", ending)))
		if a := root.Get("a"); err != nil || a.Value() != "//" || a.Line != 3 {
			t.Errorf("%q: got %+v, %v", ending, a, err)
		}
	}
}

func TestOnlyRealNestingCountsTowardsTheLimit(t *testing.T) {
	many := strings.Repeat("[", 2000)
	if _, err := Standardize([]byte(`/* ` + many + ` */ ["\/\"` + many + `"]`)); err != nil {
		t.Error(err)
	}
	if _, err := Standardize([]byte(strings.Repeat(`["\/]", /* ] */`, 2000))); err == nil || !strings.Contains(err.Error(), "nested") {
		t.Errorf("got %v", err)
	}
}
