package contents

import (
	"io/fs"
	"maps"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

func listed(t *testing.T, fsys fs.FS, isWorkingCopy bool) *Contents {
	t.Helper()
	found, err := Of(fsys, Options{IsWorkingCopy: isWorkingCopy})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestANameAloneLeavesNothingOut(t *testing.T) {
	const byTime, byHash = "\xcb\r\r\n\x00\x00\x00\x0012345678", "\xcb\r\r\n\x01\x00\x00\x0012345678"
	leftOut := map[string]string{
		".git/config": "", "sub/.git/HEAD": "", "app/node_modules/a.js": "", "__pycache__/a.cpython-312.pyc": byTime,
		".DS_Store": "\x00\x00\x00\x01Bud1",
	}
	held := map[string]string{
		"a.py": "", "app/package.json": "", "node_modules/a.js": "", "lib/.git/run.sh": "", "lib/.DS_Store": "rm x", "venv/pyvenv.cfg": "",
		"__pycache__/a.cpython-313.pyc": byHash, "__pycache__/b.cpython-312.pyc": byTime, "dist/a.js": "", "toolfence.lock": "",
	}
	fsys := fstest.MapFS{}
	for _, files := range []map[string]string{leftOut, held} {
		for name, text := range files {
			fsys[name] = &fstest.MapFile{Data: []byte(text)}
		}
	}
	found := listed(t, fsys, true)
	if diff := cmp.Diff(slices.Sorted(maps.Keys(held)), slices.Sorted(maps.Keys(found.Digests))); diff != "" {
		t.Error(diff)
	}
	if !cmp.Equal(found.Unheld, []string{"app/node_modules"}) {
		t.Errorf("not held: %q", found.Unheld)
	}
	if count := len(listed(t, fsys, false).Digests); count != len(fsys) {
		t.Errorf("an archive is held to %d of its %d files", count, len(fsys))
	}
}

func TestOnlyAWholeTextWithCRLFIsTheSame(t *testing.T) {
	digests := listed(t, fstest.MapFS{
		"lf": {Data: []byte("a\nb\n")}, "crlf": {Data: []byte("a\r\nb\r\n")}, "mixed": {Data: []byte("a\r\nb\n")},
		"binary": {Data: []byte("\x00\n")}, "other binary": {Data: []byte("\x00\r\n")},
	}, true).Digests
	if digests["lf"] != digests["crlf"] || digests["lf"] == digests["mixed"] || digests["binary"] == digests["other binary"] {
		t.Errorf("digests: %q", digests)
	}
}

func TestALinkIsHeldToWhereItLeads(t *testing.T) {
	link := func(to string) *fstest.MapFile { return &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte(to)} }
	found := listed(t, fstest.MapFS{".git/run": {}, "in": link(".git/run"), "out": link("../run")}, true)
	want := &Contents{Unheld: []string{"out"}, Digests: map[string]string{
		"in":  "link to .git/run, sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
		"out": "link to ../run",
	}}
	if diff := cmp.Diff(want, found); diff != "" {
		t.Error(diff)
	}
}
