package main

import (
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/mcpserver/catalogserver"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"toolfence": main, "toolfence-sandbox": main, "snoop": snoop,
		"server": func() { serveStdio(os.Args[1]) },
		"npx":    npx,
		// With no path among its arguments, its baseline has the same name everywhere.
		"notes-server": func() { serveStdio("notes.json") },
	})
}

// npx stands in for the launcher, and starts NAME@VERSION from NAME@VERSION.json in the home folder.
func npx() {
	at := slices.IndexFunc(os.Args, func(arg string) bool { return strings.Contains(arg, "@") })
	serveStdio(filepath.Join(os.Getenv("HOME"), os.Args[at]+".json"))
}

func serveStdio(path string) {
	if err := catalogserver.ServeStdio(path); err != nil {
		log.Fatal(err)
	}
}

// UPDATE=1 go test ./cmd/toolfence rewrites the expected output in the transcripts.
func TestTranscripts(t *testing.T) {
	repository, _ := filepath.Abs("../..")
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", UpdateScripts: os.Getenv("UPDATE") != "",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, "HOME="+env.WorkDir, "REPO="+repository, "COLUMNS=80")
			// approve asks a registry about each package, and no test may reach a real one.
			const closedPort = "http://127.0.0.1:1"
			env.Vars = append(env.Vars, "npm_config_registry="+closedPort, "UV_DEFAULT_INDEX="+closedPort)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "serve": serve, "listen": listen, "firstid": firstID, "keepskeys": keepsKeys, "samechecks": sameChecks,
			"pack": pack, "npmregistry": npmRegistry, "expand": expand,
		},
	})
}

// exits CODE PROGRAM ARGS... runs a program and checks its exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		var exit *exec.ExitError
		if !errors.As(err, &exit) {
			ts.Fatalf("%v", err)
		}
		code = exit.ExitCode()
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// serve FILE TOKEN serves a catalog over HTTP at $URL. Its refusals repeat the token they were sent.
func serve(ts *testscript.TestScript, _ bool, args []string) {
	server, err := catalogserver.New(ts.MkAbs(args[0]))
	ts.Check(err)
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if sent := r.Header.Get("Authorization"); sent != "Bearer "+args[1] {
			http.Error(w, fmt.Sprintf("%q is not valid", sent), http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	ts.Defer(listener.Close)
	ts.Setenv("URL", listener.URL)
}

// firstid FILE sets $ID to the first id in a JSON array.
func firstID(ts *testscript.TestScript, _ bool, args []string) {
	var listed []struct {
		ID string `json:"id"`
	}
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &listed))
	ts.Setenv("ID", listed[0].ID)
}

// keepskeys OLD NEW checks that one JSON file has every key of another, with a value of the same type.
func keepsKeys(ts *testscript.TestScript, _ bool, args []string) {
	index := regexp.MustCompile(`/\d+`)
	keysOf := func(file string) map[string]bool {
		root, err := catalog.Parse([]byte(ts.ReadFile(file)))
		ts.Check(err)
		keys := map[string]bool{}
		for value := range root.Walk() {
			pointer := index.ReplaceAllString(value.PointerFrom(root), "/N")
			keys[fmt.Sprint(pointer, " of type ", value.Type())] = true
		}
		return keys
	}
	now := keysOf(args[1])
	for key := range keysOf(args[0]) {
		if !now[key] {
			ts.Fatalf("%s is gone", key)
		}
	}
}

// samechecks A B compares two pages of checks but for the signatures' rows, so that one can be added without Go.
func sameChecks(ts *testscript.TestScript, _ bool, args []string) {
	signature := regexp.MustCompile(`.*\[Reference\]\(.*\n`)
	read := func(file string) string { return signature.ReplaceAllString(ts.ReadFile(file), "") }
	if diff := cmp.Diff(read(args[1]), read(args[0])); diff != "" {
		ts.Fatalf("run go generate ./...\n%s", diff)
	}
}
