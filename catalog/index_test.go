package catalog

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

func TestValuesKnowTheirPlaceInWideAndLargeContainers(t *testing.T) {
	const count = 3000
	rows := make([]string, count)
	for i := range rows {
		rows[i] = fmt.Sprintf(`{"k%d": [[], "%s", %d]}`, i, strings.Repeat("x", i%50), i)
	}
	long := strings.Repeat("y", 70_000)
	list := "[\n" + strings.Join(rows, ",\n") + "\n]"
	root, err := Parse([]byte(`{"long": "` + long + `", "rows": ` + list + `, "last": 1}`))
	if err != nil || root.Get("long").Text() != long || root.Get("rows").Raw() != list || root.Get("last").Raw() != "1" {
		t.Fatalf("a large value is not whole: %v", err)
	}
	seen := 0
	for value := range root.Get("rows").Walk() {
		if value.Type() != Number {
			continue
		}
		row := value.Parent().Parent()
		got := fmt.Sprint(value.PointerFrom(root), " ", value.PointerFrom(row), " ", row.Key(), " ", value.Line(), " ", row.Raw())
		if want := fmt.Sprintf("/rows/%d/k%[1]d/2 /k%[1]d/2 %[1]d %d %s", seen, seen+2, rows[seen]); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
		seen++
	}
	if seen != count {
		t.Errorf("saw %d rows", seen)
	}
}

func TestTinyValuesTakeLittleMemory(t *testing.T) {
	for _, value := range []string{`0`, `""`, `{}`, `{"":0}`, "\n0", strings.Repeat("[", 150) + strings.Repeat("]", 150)} {
		data := []byte("[" + strings.Repeat(value+",", 1<<20/(len(value)+1)) + "0]")
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		root, err := Parse(data)
		root.Line()
		runtime.ReadMemStats(&after)
		if times := float64(after.TotalAlloc-before.TotalAlloc) / float64(len(data)); err != nil || times > 6 {
			t.Errorf("%.20q took %.1f times its size: %v", value, times, err)
		}
	}
}
