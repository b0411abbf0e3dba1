package memcheck

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestASanIsAskedForLeaksOnlyWhereItHasThem(t *testing.T) {
	for _, c := range []struct {
		system string
		extra  []string
		want   bool
	}{{"linux", nil, true}, {"darwin", nil, false}, {"windows", nil, false}, {"darwin", []string{"detect_leaks=1"}, true}} {
		options := Options{Analyzer: asan, Leaks: leaksPossible, Extra: c.extra}
		a := &Analysis{Folder: t.TempDir(), options: options, SkipsLeaks: options.skipsLeaksOn(c.system)}
		env, err := a.sanitizerEnvironment()
		asks := strings.Contains(strings.Join(env, " "), "detect_leaks=true")
		if err != nil || asks != c.want || slices.Contains(a.Kinds(), definiteLeak) != c.want {
			t.Errorf("%+v: got %q, %q, %v", c, env, a.Kinds(), err)
		}
	}
}

func TestOnlyUBSansReportsAreTakenFromStderr(t *testing.T) {
	const stderr = "panic: runtime error: index out of range\nscript.lua:3: runtime error: nil value\nready\n" +
		"a.c:4:27: runtime error: load of address 0x7ffd98f72030 with insufficient space for an object of type 'int'\n" +
		"0x7ffd98f72030: note: pointer points here\n 00 00\n ^\n    #0 0x55 in add (/srv/a+0x11cc)\n    #1 0x56 in main /srv/a.c:7\n\n" +
		"    #0 0x57 in other /srv/b.c:1\n"
	var filter reportFilter
	for piece := range slices.Chunk([]byte(stderr), 7) {
		filter.Write(piece)
	}
	found, fault := parseSanitizer(filter.reports())
	if len(found) != 1 || fault != "" {
		t.Fatalf("got %+v, %q", found, fault)
	}
	e := found[0]
	if e.Message != "load of address with insufficient space for an object of type 'int'" || len(e.Stack) != 2 || e.Stack[0].Line != 4 {
		t.Errorf("got %+v", e)
	}
}

func TestRemoveEmptiesAFolderThatTheProgramLocked(t *testing.T) {
	a := &Analysis{Folder: filepath.Join(t.TempDir(), "reports")}
	os.MkdirAll(filepath.Join(a.Folder, "locked", "inner"), 0o700)
	os.Chmod(filepath.Join(a.Folder, "locked"), 0)
	a.Remove()
	if _, err := os.Stat(a.Folder); err == nil {
		t.Error("the folder is left")
	}
}
