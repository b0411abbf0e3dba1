package baseline

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/toolfence/toolfence/catalog"
)

func mask(text string) string { return strings.ReplaceAll(text, "hunter2", "****") }

func catalogOf(t *testing.T, text string) *catalog.Catalog {
	t.Helper()
	c, err := catalog.Read([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func plant(store Store, target, text string) {
	os.WriteFile(filepath.Join(store.Dir, fileName(target)), []byte(text), 0o600)
}

func summary(differences []Difference) string {
	var parts []string
	for _, d := range differences {
		sign := "~"
		if d.Added {
			sign = "+"
		} else if d.After == nil {
			sign = "-"
		}
		parts = append(parts, sign+d.Name)
		for _, field := range d.Fields(mask, 9) {
			parts = append(parts, field.Before.Raw()+">"+field.After.Raw())
		}
	}
	return strings.Join(parts, " ")
}

func TestDifferencesSurviveTheStore(t *testing.T) {
	for _, c := range []struct{ before, after, want string }{
		{`[{"name":"a","x":1,"y":2},{"name":"b"}]`, `[{"name":"b"},{"y":2,"x":1.0,"name":"a"}]`, ""},
		{`[{"name":"a","s":{"x":1}},{"name":"b"}]`, `[{"name":"a","s":{"x":2,"y":3}},{"name":"c"}]`, "~a 1>2 >3 +c -b"},
		{`[{"name":"a","x":1},{"name":"a","x":2}]`, `[{"name":"a","x":3},{"name":"a","x":1}]`, "~a 2>3"},
		{`[{"name":"a","x":1,"x":2}]`, `[{"name":"a","x":0,"x":2}]`, "~a 1>0"},
		{`[{"name":"a","x":"hunter2"}]`, `[{"name":"a","x":"hunter2"}]`, ""},
		{`{"tools":[],"instructions":"a","serverInfo":1}`, `{"tools":[],"instructions":"b","serverInfo":2}`, `~instructions "a">"b"`},
		{`{"prompts":[{"name":"p"}]}`, `{"tools":[{"name":"p"}]}`, "+p -p"},
	} {
		store := Store{t.TempDir()}
		key := URLKey("u")
		if err := store.Save(key, "u", Of(catalogOf(t, c.before), mask), time.Now()); err != nil {
			t.Fatal(err)
		}
		if stored, _ := os.ReadFile(filepath.Join(store.Dir, fileName("u"))); strings.Contains(string(stored), "hunter2") {
			t.Error("a credential was stored")
		}
		b, err := store.Load(key)
		if err != nil {
			t.Fatal(err)
		}
		if got := summary(b.Compare(catalogOf(t, c.after), mask)); got != c.want {
			t.Errorf("%s to %s: got %q, want %q", c.before, c.after, got, c.want)
		}
	}
}

func TestNodeBaselines(t *testing.T) {
	now := catalogOf(t, `[{"name":"a","description":"d","annotations":{"readOnlyHint":true,"title":"T"},
		"inputSchema":{"$schema":"s","required":[],"properties":{"z":{"max":1.50},"2":{}},"type":"object"}}]`)
	const hashed = "a\nd\n" + `{"type":"object","properties":{"2":{},"z":{"max":1.5}},"required":[],"$schema":"s"}`
	const withAnnotations = hashed + "\n" + `{"title":"T","readOnlyHint":true}`
	for _, target := range []string{`srv two words`, `"srv" "two words"`, `["srv","two words"]`} {
		for text, want := range map[string]string{hashed: "-gone", withAnnotations: "-gone", "other": "~a -gone"} {
			store := Store{t.TempDir()}
			sum := sha256.Sum256([]byte(text))
			plant(store, target, fmt.Sprintf(`{"toolFingerprints":{"a":"%x","gone":"0"}}`, sum[:8]))
			b, err := store.Load(CommandKey([]string{"srv", "two words"}, store.Dir))
			if err != nil || b == nil {
				t.Fatalf("%s: got %v, %v", target, b, err)
			}
			if got := summary(b.Compare(now, mask)); got != want {
				t.Errorf("%s, %q: got %q, want %q", target, text, got, want)
			}
		}
	}
}

func TestFolderCountsOnlyWithARelativePath(t *testing.T) {
	here, there := t.TempDir(), t.TempDir()
	os.WriteFile(filepath.Join(here, "server.js"), nil, 0o600)
	for command, differs := range map[string]bool{
		"node server.js":       true,
		"./server":             true,
		"srv --root=.":         true,
		"npx -y @scope/server": false,
	} {
		args := strings.Fields(command)
		if got := CommandKey(args, here).target != CommandKey(args, there).target; got != differs {
			t.Errorf("%s: differs by folder: %v", command, got)
		}
	}
}

func TestUnusableFilesAreNamed(t *testing.T) {
	store := Store{t.TempDir()}
	for _, text := range []string{
		"", "null", "{}", "{ broken", `{"formatVersion":1}`, `{"formatVersion":1,"items":[{}]}`, `{"formatVersion":2,"items":7}`,
	} {
		plant(store, "u", text)
		_, err := store.Load(URLKey("u"))
		if err == nil || !strings.Contains(err.Error(), fileName("u")) || errors.Is(err, ErrNewerFormat) != strings.Contains(text, ":2") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

// This is the first released format. Every later release must open it.
func TestFormat1Opens(t *testing.T) {
	store := Store{t.TempDir()}
	plant(store, "u", fmt.Sprintf(`{"formatVersion":1,"target":"u","createdAt":"2026-12-25T00:00:00Z",
		"items":[{"kind":"tool","name":"a","fingerprint":"%x","definition":{"name":"a"}}]}`, sha256.Sum256([]byte(`{"name":"a"}`))))
	if b, err := store.Load(URLKey("u")); err != nil || len(b.Compare(catalogOf(t, `[{"name":"a"}]`), mask)) > 0 {
		t.Errorf("got %v, %v", b, err)
	}
}

func TestParallelScansLeaveAWholeFile(t *testing.T) {
	store := Store{t.TempDir()}
	key := URLKey("u")
	var scans sync.WaitGroup
	for i := range 16 {
		b := Of(catalogOf(t, fmt.Sprintf(`[{"name":"a","description":%q}]`, strings.Repeat("x", i*10_000))), mask)
		scans.Go(func() {
			saved := store.Save(key, "u", b, time.Now())
			if _, err := store.Load(key); saved != nil || err != nil {
				t.Error(saved, err)
			}
		})
	}
	scans.Wait()
	if left, _ := os.ReadDir(store.Dir); len(left) != 1 {
		t.Errorf("left %v", left)
	}
}

func TestALoadedBaselineIsOnlyTouchedUnlessItsFileMustChange(t *testing.T) {
	store := Store{Dir: t.TempDir()}
	key := URLKey("u")
	day := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	path := filepath.Join(store.Dir, fileName("u"))
	store.Save(key, "u", Of(catalogOf(t, `[{"name":"a"}]`), strings.Clone), day)
	for i, step := range []struct {
		shown     string
		mode      os.FileMode
		createdAt string
	}{
		{shown: "u", mode: 0o600, createdAt: "01-01"},
		{shown: "****", mode: 0o600, createdAt: "01-03"},
		{shown: "****", mode: 0o644, createdAt: "01-04"},
	} {
		now := day.AddDate(0, 0, i+1)
		os.Chmod(path, step.mode)
		b, _ := store.Load(key)
		err := store.Save(key, step.shown, b, now)
		text, _ := os.ReadFile(path)
		info, _ := os.Stat(path)
		header := `"` + step.shown + `","createdAt":"2026-` + step.createdAt
		hasContent := strings.Contains(string(text), header) && strings.Contains(string(text), `{"name":"a"}`)
		if err != nil || info.Mode() != 0o600 || info.ModTime().Before(now) || !hasContent {
			t.Errorf("step %d: %v, %v, %s", i, err, info.Mode(), text)
		}
	}
}
