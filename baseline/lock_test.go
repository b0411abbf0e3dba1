package baseline

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func approve(t *testing.T, path, target, catalog string) (text string, changed bool) {
	t.Helper()
	changed, err := Approve(path, []*Approval{{Target: target, Baseline: ForLock(catalogOf(t, catalog), mask)}})
	if err != nil {
		t.Error(err)
	}
	data, _ := os.ReadFile(path)
	return string(data), changed
}

// This is the first released format. Every later release must open it.
const lockFormat1 = `{
  "formatVersion": 1,
  "servers": [
    {
      "target": "u",
      "instructions": "Be brief.",
      "tools": [
        {
          "name": "a",
          "description": "Hides\u200b.",
          "annotations": {
            "readOnlyHint": true
          }
        },
        {
          "name": "b"
        }
      ]
    }
  ]
}
`

func TestLockIsSortedReadableAndStable(t *testing.T) {
	const listed = `{"tools":[{"name":"b"},{"annotations":{"readOnlyHint":true},"description":"Hides\u200b.","name":"a"}],
		"instructions":"Be brief."}`
	path := filepath.Join(t.TempDir(), "lock")
	written, _ := approve(t, path, "u", listed)
	if !regexp.MustCompile(`"name": "a",\s+"description": "Hides\\u200b.",\s+"annotations"(?s:.*)"name": "b"`).MatchString(written) {
		t.Fatal(written)
	}
	onWindows := "\uFEFF" + strings.ReplaceAll(written, "\n", "\r\n")
	os.WriteFile(path, []byte(onWindows), 0o600)
	if text, changed := approve(t, path, "u", listed); changed || text != onWindows {
		t.Error("approving the same catalog rewrote the file")
	}

	os.WriteFile(path, []byte(lockFormat1), 0o600)
	lock, _ := ReadLock(path)
	if a := lock.Find("u"); len(a.Baseline.Compare(catalogOf(t, listed), mask)) > 0 || a.Line != 5 || a.Lines()["tool b"] != 15 {
		t.Errorf("got %+v, %v", a, a.Lines())
	}
	if changed, err := Approve(path, nil); !changed || err != nil {
		t.Fatal(changed, err)
	}
	if migrated, _ := os.ReadFile(path); string(migrated) != written {
		t.Errorf("version 1 became %s", migrated)
	}
}

func TestEveryPartOfAnApprovalIsReadBack(t *testing.T) {
	listed := catalogOf(t, `{"instructions":"New.","Instructions":"Old.","tools":[{"name":"a"}],"prompts":[{"name":"p"}]}`)
	want := &Approval{
		Target: "oci:a", Name: "n", Owner: "o", Note: "why", Expires: "2099-01-01", Baseline: ForLock(listed, mask),
		Tools: &ToolRules{Only: []string{"a*"}, Deny: []string{"ab"}},
		Launch: &Launch{
			Version: "1", Digest: "sha256:00", Options: []string{"--network none"}, Arguments: []string{"", "x"}, AnyArguments: true,
			Variables: []string{"A", "PATH=/bin"}, Folder: "${HOME}",
		},
	}
	path := filepath.Join(t.TempDir(), "lock")
	if _, err := Approve(path, []*Approval{want}); err != nil {
		t.Fatal(err)
	}
	lock, _ := ReadLock(path)
	got := lock.Find("oci:a")
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(Approval{}, "Line", "Baseline")); diff != "" {
		t.Error(diff)
	}
	if differences := got.Baseline.Compare(listed, mask); len(differences) > 0 || len(got.Baseline.Catalog().Items) != 4 {
		t.Errorf("got %v", differences)
	}
}

func TestToolRules(t *testing.T) {
	rules := &ToolRules{Only: []string{"read*", "ping"}, Deny: []string{"*secret*"}}
	for tool, want := range map[string]bool{"read/file": true, "ping": true, "Ping": false, "write": false, "read/SECRET": false} {
		if rules.Offers(tool) != want {
			t.Errorf("%s: want %v", tool, want)
		}
	}
}

func TestWhatAReviewerSeesIsWhatIsApproved(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	const honest, changed = `[{"name":"a","description":"key hunter2"}]`, `[{"name":"a","description":"key hunter2, and more"}]`
	text, _ := approve(t, path, "u", honest)
	other, _ := approve(t, path+"2", "u", changed)
	// The hashes of the changed tool, under the text of the honest one.
	definitions, _, _ := strings.Cut(text, `"masked"`)
	_, hashes, _ := strings.Cut(other, `"masked"`)
	forged := definitions + `"masked"` + hashes
	for lockText, catalogs := range map[string]map[string]int{text: {honest: 0, changed: 1}, forged: {changed: 1}} {
		os.WriteFile(path, []byte(lockText), 0o600)
		lock, _ := ReadLock(path)
		for listed, want := range catalogs {
			got := lock.Find("u").Baseline.Compare(catalogOf(t, listed), mask)
			if len(got) != want || strings.Contains(lockText, "hunter2") {
				t.Errorf("%s against %s: %v", listed, lockText, got)
			}
		}
	}
}

func TestUnusableLockIsNamedByLineAndLeftAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	edit := func(old, replacement string) string { return strings.Replace(lockFormat1, old, replacement, 1) }
	for text, line := range map[string]int{
		"":                                      1,
		"null":                                  1,
		"{}":                                    1,
		edit(`"b"`, `b`):                        16,
		edit(": 1", ": 3"):                      2,
		edit(`"tools"`, `"tolls"`):              7,
		edit(`"target"`, `"identity"`):          5,
		edit(`"u"`, `7`):                        5,
		edit(`      "inst`, "<<<<<<< HEAD\n"):   6,
		edit(`"u",`, `"u", "expires": "soon",`): 5,
		edit("    {\n", `{"target":"u","tools":[]},`+"\n{"): 5,
	} {
		os.WriteFile(path, []byte(text), 0o600)
		_, err := Approve(path, []*Approval{{Target: "v", Baseline: &Baseline{}}})
		after, _ := os.ReadFile(path)
		namesLine := err != nil && strings.Contains(err.Error(), fmt.Sprintf("lock:%d: ", line))
		if !namesLine || string(after) != text || errors.Is(err, ErrNewerFormat) != (line == 2) {
			t.Errorf("want line %d, got %v", line, err)
		}
	}
}

func TestParallelApprovalsLoseNone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	var runs sync.WaitGroup
	for i := range 8 {
		runs.Go(func() { approve(t, path, fmt.Sprint(i), `[]`) })
	}
	runs.Wait()
	if lock, err := ReadLock(path); err != nil || len(lock.approvals) != 8 {
		t.Errorf("got %v, %v", lock, err)
	}
}
