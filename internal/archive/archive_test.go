package archive

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/toolfence/toolfence/internal/archive/archivetest"
)

type member = archivetest.Entry

func file(name, text string) member { return member{Name: name, Text: text} }

func contents(t testing.TB, files fs.FS) map[string]string {
	all := map[string]string{}
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(files, name)
		all[name] = string(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestNoEntryHidesCode(t *testing.T) {
	for name, c := range map[string]struct {
		layout  Layout
		entries []member
		want    map[string]string
		// odd has the paths that are named, with ! after one that escapes.
		odd []string
	}{
		"a wheel keeps its folder": {Flat, []member{file("a/b.py", "1")}, map[string]string{"a/b.py": "1"}, nil},
		"an sdist loses it":        {Wrapped, []member{file("./a-1/b/c.py", "1")}, map[string]string{"b/c.py": "1"}, nil},
		"several folders stay": {
			Wrapped, []member{file("a/x", "1"), file("b/x", "2")}, map[string]string{"a/x": "1", "b/x": "2"}, nil,
		},
		"npm merges top folders": {
			NPM, []member{file("package/x.js", "1"), file("other/x.js", "2")}, map[string]string{"x.js": "2", "(copy 1)/x.js": "1"},
			[]string{"x.js"},
		},
		"the same file twice": {Flat, []member{file("x", "1"), file("./x", "1")}, map[string]string{"x": "1"}, nil},
		"escapes": {
			Wrapped, []member{file("p/a", "1"), file("p/../b", "2"), file("/etc/c", "3"), file(`..\d`, "4"), file(`C:\e`, "5")},
			map[string]string{"a": "1", "(outside)/b": "2", "(outside)/etc/c": "3", "(outside)/d": "4", "(outside)/C:/e": "5"},
			[]string{"(outside)/b!", "(outside)/etc/c!", "(outside)/d!", "(outside)/C:/e!"},
		},
		"letter case": {
			Flat, []member{file("package.json", "1"), file("Package.json", "2")},
			map[string]string{"package.json": "1", "Package.json": "2", "(copy 1)/package.json": "2"}, []string{"package.json"},
		},
		"a file where a folder is": {
			Flat, []member{file("a/b.js", "1"), file("a", "2")}, map[string]string{"a": "2", "(copy 1)/a/b.js": "1"}, []string{"a/b.js"},
		},
		"a link gives text the name of code": {
			Flat, []member{{Name: "lib/x.js", Link: "../y"}, {Name: "y", Link: "z.txt"}, file("z.txt", "1")},
			map[string]string{"lib/x.js": "1", "y": "1", "z.txt": "1"}, []string{"lib/x.js", "y"},
		},
		"a name that is no UTF-8": {Flat, []member{file("\xff.js", "1")}, map[string]string{"\uFFFD.js": "1"}, nil},
	} {
		for format, data := range map[string][]byte{"tar": archivetest.Tarball(c.entries...), "zip": archivetest.ZIP(c.entries...)} {
			t.Run(name+" in "+format, func(t *testing.T) {
				files, err := Read(data, c.layout)
				if err != nil {
					t.Fatal(err)
				}
				var odd []string
				for _, oddity := range files.Oddities {
					odd = append(odd, oddity.Path+map[bool]string{true: "!"}[oddity.Escapes])
				}
				if diff := cmp.Diff(c.want, contents(t, files)) + cmp.Diff(c.odd, odd); diff != "" {
					t.Error(diff)
				}
			})
		}
	}
}

func TestLinksThatLeadNowhereAreNamed(t *testing.T) {
	files, err := Read(archivetest.Tarball(member{Name: "key", Link: "/home/me/key"}, member{Name: "loop", Link: "loop"}), Flat)
	if err != nil || len(contents(t, files)) != 0 || len(files.Oddities) != 2 {
		t.Fatalf("got %+v, %v", files, err)
	}
	if !strings.Contains(files.Oddities[0].Reason, "/home/me/key, outside") || !strings.Contains(files.Oddities[1].Reason, "no file") {
		t.Errorf("got %+v", files.Oddities)
	}
}

func TestEntriesPastTheEndAreRead(t *testing.T) {
	data := slices.Concat(archivetest.Tar(file("a", "1")), make([]byte, 4096), archivetest.Tar(file("b", "2")))
	files, err := Read(archivetest.Gzip(data), Flat)
	if err != nil || contents(t, files)["b"] != "2" {
		t.Errorf("got %+v, %v", files, err)
	}
}

func TestLimits(t *testing.T) {
	var hugeTar, hugeZIP bytes.Buffer
	tar.NewWriter(&hugeTar).WriteHeader(&tar.Header{Name: "a", Size: 1 << 32})
	writer := zip.NewWriter(&hugeZIP)
	writer.CreateRaw(&zip.FileHeader{Name: "a", UncompressedSize64: 1 << 31})
	writer.Close()
	var many, deep []member
	links := []member{file("big", strings.Repeat("x", 1<<20))}
	for i := range maxEntries + 1 {
		many = append(many, file(strconv.Itoa(i), ""))
	}
	for i := range 300 {
		deep = append(deep, file(strconv.Itoa(i)+strings.Repeat("/a", 200), ""))
		links = append(links, member{Name: strconv.Itoa(i), Link: "big"})
	}
	for name, c := range map[string]struct {
		data []byte
		want error
	}{
		"a tar bomb":   {archivetest.Gzip(hugeTar.Bytes()), errExpandsTooFar},
		"a ZIP bomb":   {hugeZIP.Bytes(), errExpandsTooFar},
		"many links":   {archivetest.ZIP(links...), errExpandsTooFar},
		"many files":   {archivetest.ZIP(many...), errTooManyEntries},
		"many folders": {archivetest.ZIP(deep...), errTooManyEntries},
		"a long name":  {archivetest.Tarball(file(strings.Repeat("a", 2000), "")), errNameTooLong},
	} {
		if _, err := Read(c.data, Flat); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestDamageIsRefused(t *testing.T) {
	entries := []member{file("a", strings.Repeat("text ", 200)), file("b", "2")}
	for _, whole := range [][]byte{archivetest.Tarball(entries...), archivetest.ZIP(entries...)} {
		for length := range len(whole) {
			if _, err := Read(whole[:length], Flat); err == nil {
				t.Fatalf("the first %d of %d bytes were taken for an archive", length, len(whole))
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("p/a.js", "p/../A.js", "../a.js")
	f.Add("a", "a/b", ".")
	f.Fuzz(func(t *testing.T, first, second, link string) {
		if strings.HasSuffix(first, "/") || strings.HasSuffix(second, "/") || len(first+second+link) > maxNameBytes {
			return
		}
		files, err := Read(archivetest.ZIP(file(first, "one"), member{Name: second, Link: link}), NPM)
		if err != nil {
			t.Fatal(err)
		}
		for _, text := range contents(t, files) {
			if text == "one" {
				return
			}
		}
		t.Error("the file is gone")
	})
}
