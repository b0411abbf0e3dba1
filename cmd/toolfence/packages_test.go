package main

import (
	"crypto/sha512"
	"encoding/base64"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/toolfence/toolfence/internal/archive/archivetest"
	"github.com/toolfence/toolfence/internal/registry"
)

// pack ARCHIVE FOLDER [NAME=FILE...] packs a folder, and further files under any name. It sets $SHA256.
func pack(ts *testscript.TestScript, _ bool, args []string) {
	top, write := "", archivetest.ZIP
	if strings.HasSuffix(args[0], "gz") {
		top, write = "package/", archivetest.Tarball
	}
	var entries []archivetest.Entry
	ts.Check(fs.WalkDir(os.DirFS(ts.MkAbs(args[1])), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			entries = append(entries, archivetest.Entry{Name: top + name, Text: ts.ReadFile(path.Join(args[1], name))})
		}
		return err
	}))
	for _, pair := range args[2:] {
		name, file, _ := strings.Cut(pair, "=")
		entries = append(entries, archivetest.Entry{Name: top + name, Text: ts.ReadFile(file)})
	}
	data := write(entries...)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), data, 0o600))
	ts.Setenv("SHA256", strings.TrimPrefix(registry.DigestOf(data), "sha256:"))
}

// npmregistry NAME VERSION... serves the script's folder at $REGISTRY, and lists VERSION.tgz as they are now. The last is the latest.
func npmRegistry(ts *testscript.TestScript, _ bool, args []string) {
	var versions []string
	for _, version := range args[1:] {
		sum := sha512.Sum512([]byte(ts.ReadFile(version + ".tgz")))
		dist := fmt.Sprintf(`{"tarball": "/%s.tgz", "integrity": "sha512-%s"}`, version, base64.StdEncoding.EncodeToString(sum[:]))
		versions = append(versions, fmt.Sprintf(`%q: {"dist": %s}`, version, dist))
	}
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(ts.MkAbs("."))))
	mux.HandleFunc("/"+args[0], func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"dist-tags": {"latest": %q}, "versions": {%s}}`, args[len(args)-1], strings.Join(versions, ","))
	})
	server := httptest.NewServer(mux)
	ts.Defer(server.Close)
	ts.Setenv("REGISTRY", server.URL)
	ts.Setenv("npm_config_registry", server.URL)
}

// expand FILE fills in the script's variables in a file.
func expand(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(os.Expand(ts.ReadFile(args[0]), ts.Getenv)), 0o600))
}
