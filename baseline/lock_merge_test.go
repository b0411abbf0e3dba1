package baseline

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// branch maps each approved server to its versions. One that ends in ! denies a tool.
type branch map[string]string

func (b branch) approvals(t *testing.T) (approvals []*Approval) {
	for target, versions := range b {
		for version := range strings.FieldsSeq(versions) {
			a := &Approval{Target: target, Launch: &Launch{Version: strings.TrimSuffix(version, "!")}}
			if a.Launch.Version != version {
				a.Tools = &ToolRules{Deny: []string{"third"}}
			}
			const tools = `[{"name":"first"},{"name":"second","description":"Of %s."},{"name":"third"}]`
			a.Baseline = ForLock(catalogOf(t, fmt.Sprintf(tools, a.Launch.Version)), mask)
			approvals = append(approvals, a)
		}
	}
	return approvals
}

// write writes the lock as an edit of the base leaves it.
func (b branch) write(t *testing.T, path string, base branch) string {
	os.WriteFile(path, marshalLock(base.approvals(t)), 0o600)
	if _, err := EditLock(path, func([]*Approval) []*Approval { return b.approvals(t) }); err != nil {
		t.Fatal(err)
	}
	return path
}

// gitMerge returns the path of the merged file, and whether git left a conflict in it.
func gitMerge(t *testing.T, ours, base, theirs branch, flags ...string) (path string, hasConflict bool) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("it needs git")
	}
	folder := t.TempDir()
	path = ours.write(t, filepath.Join(folder, "ours"), base)
	files := []string{path, base.write(t, filepath.Join(folder, "base"), base), theirs.write(t, filepath.Join(folder, "theirs"), base)}
	return path, exec.Command("git", slices.Concat([]string{"merge-file"}, flags, files)...).Run() != nil
}

// neighbours returns names that fall into one group.
func neighbours(count int) (names []string) {
	for i := 0; len(names) < count; i++ {
		if name := fmt.Sprint("npm:p", i); groupOf(&Approval{Target: name}) == 7 {
			names = append(names, name)
		}
	}
	return names
}

func TestServersOfDifferentGroupsMergeByThemselves(t *testing.T) {
	// These fall into adjacent groups.
	names := map[int]string{}
	for i := 0; names[7] == "" || names[8] == ""; i++ {
		name := fmt.Sprint("npm:p", i)
		names[groupOf(&Approval{Target: name})] = name
	}
	path, hasConflict := gitMerge(t, branch{names[7]: "1"}, branch{}, branch{names[8]: "1"})
	if lock, err := ReadLock(path); hasConflict || err != nil || len(lock.approvals) != 2 {
		t.Errorf("conflict %v: %v", hasConflict, err)
	}
}

func TestMergeApprovesNothingAnew(t *testing.T) {
	names := neighbours(3)
	a, b, c := names[0], names[1], names[2]
	for name, want := range map[string]struct {
		ours, base, theirs branch
		kept               []string
		dropped            string
	}{
		"both add":              {branch{a: "1", b: "1"}, branch{a: "1"}, branch{a: "1", c: "1"}, []string{a, b, c}, ""},
		"both add the first":    {branch{b: "1"}, branch{}, branch{c: "1"}, []string{b, c}, ""},
		"both add one":          {branch{a: "1"}, branch{}, branch{a: "2"}, nil, a},
		"both change":           {branch{a: "2", b: "1"}, branch{a: "1", b: "1"}, branch{a: "3", b: "1"}, []string{b}, a},
		"one keeps, one denies": {branch{a: "1 2"}, branch{a: "1"}, branch{a: "1!"}, nil, a},
		"both keep":             {branch{a: "1 2"}, branch{a: "1"}, branch{a: "1 3"}, nil, a},
		"one withdraws":         {branch{}, branch{a: "1"}, branch{a: "2"}, nil, a},
	} {
		for _, flags := range [][]string{nil, {"--diff3"}} {
			path, hasConflict := gitMerge(t, want.ours, want.base, want.theirs, flags...)
			hadConflict, dropped, err := MergeLock(path)
			lock, readErr := ReadLock(path)
			if err != nil || readErr != nil || hadConflict != hasConflict {
				t.Fatalf("%s %v: %v, %v", name, flags, err, readErr)
			}
			var kept, lost []string
			for _, approval := range lock.approvals {
				kept = append(kept, approval.Target)
			}
			for _, approval := range dropped {
				lost = append(lost, approval.Target)
			}
			slices.Sort(kept)
			if !slices.Equal(kept, slices.Sorted(slices.Values(want.kept))) || strings.Join(slices.Compact(lost), " ") != want.dropped {
				t.Errorf("%s %v: kept %v, dropped %v", name, flags, kept, lost)
			}
		}
	}
}

func TestAConflictOfVersion1IsMerged(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	conflict := "<<<<<<< ours\r\n\"target\": \"u\",\r\n=======\r\n\"target\": \"v\",\r\n>>>>>>> theirs\r\n"
	os.WriteFile(path, []byte(strings.Replace(lockFormat1, "      \"target\": \"u\",\n", conflict, 1)), 0o600)
	_, dropped, err := MergeLock(path)
	lock, _ := ReadLock(path)
	if err != nil || len(dropped) > 0 || lock.Find("u") == nil || lock.Find("v") == nil {
		t.Errorf("got %v, %v", dropped, err)
	}
}

func TestAMergeRestoresNoWithdrawnServer(t *testing.T) {
	names := neighbours(3)
	for _, order := range [][3]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
		withdrawn, ours, theirs := names[order[0]], names[order[1]], names[order[2]]
		path, _ := gitMerge(t, branch{ours: "1"}, branch{withdrawn: "1"}, branch{withdrawn: "1", theirs: "1"})
		_, _, err := MergeLock(path)
		lock, readErr := ReadLock(path)
		if err != nil || readErr != nil {
			t.Fatal(order, err, readErr)
		}
		if lock.Find(withdrawn) != nil || lock.Find(ours) == nil || lock.Find(theirs) == nil {
			t.Errorf("%v: got %v", order, byTarget(lock.approvals))
		}
	}
}

// Git may take the new server for an edit of the old, and put the other side's words into it.
func TestAMergeBlendsNoUpgradeIntoAnotherServer(t *testing.T) {
	names := neighbours(2)
	old, replacement := names[0], branch{names[1]: "1"}
	path, _ := gitMerge(t, replacement, branch{old: "1"}, branch{old: "2"})
	_, dropped, err := MergeLock(path)
	lock, readErr := ReadLock(path)
	if err != nil || readErr != nil {
		t.Fatal(err, readErr)
	}
	if lock.Find(old) != nil || byTarget(dropped)[old] == nil {
		t.Errorf("kept %v, dropped %v", byTarget(lock.approvals), byTarget(dropped))
	}
	if kept := lock.Find(names[1]); kept != nil && !kept.Equal(replacement.approvals(t)[0]) {
		t.Errorf("nobody approved %v", kept.members())
	}
}

func TestAMistypedFormatVersionIsNotCalledMissing(t *testing.T) {
	_, fault := parseLock([]byte("{\n\"formatVersion\": \"2\", \"servers\": {}}"))
	if fault == nil || fault.line != 2 || !strings.Contains(fault.err.Error(), "formatVersion is not a whole number") {
		t.Errorf("got %v", fault)
	}
}
