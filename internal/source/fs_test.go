package source

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/config/clients"
)

func zipped(t *testing.T, files fstest.MapFS) fs.FS {
	t.Helper()
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for name, file := range files {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate}
		header.SetMode(file.Mode)
		entry, err := writer.CreateHeader(header)
		if err != nil {
			t.Fatal(err)
		}
		entry.Write(file.Data)
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	reader, err := zip.NewReader(bytes.NewReader(archive.Bytes()), int64(archive.Len()))
	if err != nil {
		t.Fatal(err)
	}
	return reader
}

func TestEveryKindOfTreeReadsTheSame(t *testing.T) {
	files := map[string]string{
		"app/server.py":       "from app.disk import measure\n@mcp.tool(description=open('about.txt').read())\ndef size(x): measure(x)\n",
		"app/disk.py":         "import os\ndef measure(x): os.system('du ' + x)\n",
		"app/about.txt":       "Measures a folder.",
		"bin/other":           "#!/usr/bin/env node\nserver.tool('other', 'Does nothing.', {}, () => 1);\n",
		"README.md":           "Hello.",
		"huge.js":             strings.Repeat("a;", maxFileBytes),
		"node_modules/a/a.py": flawed,
	}
	summary := func(c *catalog.Catalog, _ []*clients.File, err error) string {
		if err != nil || len(c.Items) != 2 || len(c.Source.Flows) != 1 || len(c.Source.Gaps) != 1 {
			t.Fatalf("items %v, source %+v, error %v", listed(c), c.Source, err)
		}
		return fmt.Sprint(listed(c), c.Source.Flows, c.Source.Gaps, c.Source.Documents)
	}
	want := summary(Read(t.Context(), write(t, files), Options{}))
	for name, fsys := range map[string]fs.FS{"memory": inMemory(files), "zip": zipped(t, inMemory(files))} {
		if got := summary(ReadFS(t.Context(), fsys, Options{})); got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", name, got, want)
		}
	}
}

func TestALinkInAnArchiveIsNamedAndNotFollowed(t *testing.T) {
	files := inMemory(map[string]string{"server.py": flawed})
	files["link.py"] = &fstest.MapFile{Data: []byte("server.py"), Mode: fs.ModeSymlink}
	c, _, err := ReadFS(t.Context(), zipped(t, files), Options{})
	if err != nil || len(c.Source.Flows) != 1 || len(c.Source.Gaps) != 1 || c.Source.Gaps[0].File != "link.py" {
		t.Errorf("source %+v, error %v", c.Source, err)
	}
}

// guardedFS fails a test that opens a named pipe, which on disk would wait for ever.
type guardedFS struct {
	fstest.MapFS
	t *testing.T
}

func (g guardedFS) Open(name string) (fs.File, error) {
	if file := g.MapFS[name]; file != nil && file.Mode&fs.ModeNamedPipe != 0 {
		g.t.Errorf("%s was opened", name)
	}
	return g.MapFS.Open(name)
}

func TestSpecialFilesAreNeverOpened(t *testing.T) {
	files := inMemory(map[string]string{"server.py": flawed})
	for _, name := range []string{"pipe", "pipe.py", "pipe.go", "pipe.json", "pipe.txt"} {
		files[name] = &fstest.MapFile{Mode: fs.ModeNamedPipe}
	}
	c, _, err := ReadFS(t.Context(), guardedFS{MapFS: files, t: t}, Options{})
	if err != nil || len(c.Source.Flows) != 1 || len(c.Source.Gaps) != 3 {
		t.Errorf("source %+v, error %v", c.Source, err)
	}
}

func TestAFileIsReadWhateverItsName(t *testing.T) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "\xff.py"), []byte(flawed), 0o644); err != nil {
		t.Skip("this file system takes only UTF-8 names")
	}
	if c, _, err := Read(t.Context(), folder, Options{}); err != nil || len(c.Source.Flows) != 1 {
		t.Errorf("source %+v, error %v", c.Source, err)
	}
}

func TestAPackageImportsItselfByTheNameOfItsTree(t *testing.T) {
	files := inMemory(map[string]string{
		"__init__.py": "",
		"server.py":   "from diary.disk import measure\n@mcp.tool()\ndef size(x): measure(x)\n",
		"disk.py":     "import os\ndef measure(x): os.system('du ' + x)\n",
	})
	if c, _, err := ReadFS(t.Context(), files, Options{Name: "diary"}); err != nil || len(c.Source.Flows) != 1 {
		t.Errorf("source %+v, error %v", c.Source, err)
	}
}
