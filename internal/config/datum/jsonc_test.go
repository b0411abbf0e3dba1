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

func TestAnOpenCommentHidesNothing(t *testing.T) {
	for _, text := range []string{`{"a": 1} /* b`, `{"a": 1} /*`, `{"a": "/*", "b": /* "*/"}`} {
		if root, err := JSON([]byte(text)); err == nil {
			t.Errorf("%s: got %+v", text, root)
		}
	}
}
