package catalog

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestReadAcceptsEveryShapeOfFile(t *testing.T) {
	const tools = `[{"name":"a"},7,{"name":"b"}]`
	for _, text := range []string{tools, `{"tools":` + tools + `}`, `{"jsonrpc":"2.0","id":1,"result":{"tools":` + tools + `}}`} {
		c, err := Read([]byte(text))
		if got := c.Of(Tool); err != nil || len(got) != 3 || got[2].Name != "b" || got[2].Pointer() != "/tools/2" {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
}

func TestReadNamesTheFault(t *testing.T) {
	for text, want := range map[string]string{
		"":                                "empty",
		"{\n\"tools\": [,]}":              "line 2",
		`{"tools":[{"name":"a"}`:          "breaks off",
		`{"tools":[]} {}`:                 "more text",
		`{"hello":1}`:                     "no list",
		`[1,2]`:                           "no list",
		`{"error":{"message":"down"}}`:    "error reply",
		`{"tools":[],"nextCursor":"2"}`:   "one page",
		`{"prompts":[],"tools":{"a":{}}}`: "not an array",
		strings.Repeat("[", maxDepth+1):   "200 levels",
		`{"tools":[0` + strings.Repeat(",0", MaxItems) + `]}`: "50,000 items",
	} {
		if _, err := Read([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func TestNestingAtTheLimitIsRead(t *testing.T) {
	if _, err := Parse([]byte(strings.Repeat("[", maxDepth) + strings.Repeat("]", maxDepth))); errors.Is(err, errTooDeep) {
		t.Error(err)
	}
}

func TestStringsYieldsRepeatedKeysWithTheirPointers(t *testing.T) {
	c, _ := Read([]byte(`{"tools":[{"a/b":["x"],"d":"first","d":"\ud800"}]}`))
	var got []string
	for v := range c.Items[0].Strings() {
		got = append(got, v.PointerFrom(c.Items[0].Value)+"="+v.Text())
	}
	if diff := cmp.Diff([]string{"/a~1b=a/b", "/a~1b/0=x", "/d=d", "/d=first", "/d=d", "/d=\ufffd"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestFingerprint(t *testing.T) {
	of := func(text string) string {
		v, _ := Parse([]byte(text))
		return v.Fingerprint()
	}
	if of(`{"a":1.0,"b":"\u0041"}`) != of(`{ "b":"A", "a":1 }`) {
		t.Error("order and spelling changed the fingerprint")
	}
	for _, pair := range [][2]string{{`[1,2]`, `[2,1]`}, {`9007199254740993`, `9007199254740992`}, {`{"a":1,"a":2}`, `{"a":2}`}} {
		if of(pair[0]) == of(pair[1]) {
			t.Errorf("%s and %s have one fingerprint", pair[0], pair[1])
		}
	}
}

func FuzzSavedCatalogReadsBackAlike(f *testing.F) {
	f.Add(`{"instructions":"x","tools":[{"name":"a","a":1e999,"a":[{}]}],"prompts":[null]}`)
	f.Add(`[{"name":"\ud800"}]`)
	f.Fuzz(func(t *testing.T, text string) {
		first, err := Read([]byte(text))
		if err != nil {
			return
		}
		second, err := Read(first.Marshal(strings.Clone))
		if err != nil && !errors.Is(err, errTooDeep) {
			t.Fatal(err)
		}
		byFingerprint := cmp.Comparer(func(a, b *Item) bool { return a.Fingerprint() == b.Fingerprint() })
		for _, kind := range Lists() {
			if err == nil && !cmp.Equal(first.Of(kind), second.Of(kind), byFingerprint) {
				t.Fatalf("the %s changed", kind.ListKey())
			}
		}
	})
}
