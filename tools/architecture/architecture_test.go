// Package architecture holds the tests of how the packages fit together.
package architecture

import (
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const module = "github.com/toolfence/toolfence/"

// mayImport lists the public packages, and which of the others each may reach.
var mayImport = map[string][]string{
	"catalog": {}, "report": {},
	"transport": {"catalog"}, "baseline": {"catalog"},
	"signatures": {"report"}, "render": {"report"},
	"checks": {"catalog", "report", "signatures", "baseline"},
}

func list(t *testing.T, field string) map[string][]string {
	out, err := exec.Command("go", "list", "-f", "{{.ImportPath}} {{join ."+field+` " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	packages := map[string][]string{}
	for line := range strings.Lines(strings.ReplaceAll(string(out), module, "./")) {
		paths := strings.Fields(line)
		packages[paths[0][2:]] = paths[1:]
	}
	return packages
}

func TestImportsPointOneWay(t *testing.T) {
	reaches := list(t, "Deps")
	isPublic := func(path string) bool { return strings.HasPrefix(path, "./") && mayImport[path[2:]] != nil }
	for name, allowed := range mayImport {
		for _, path := range reaches[name] {
			own, isOwn := strings.CutPrefix(path, "./")
			// A leaf is an internal package that reaches no public one.
			isLeaf := strings.HasPrefix(own, "internal/") && !slices.ContainsFunc(reaches[own], isPublic)
			if isOwn && !slices.Contains(allowed, own) && (!isLeaf || len(allowed) == 0) {
				t.Errorf("%s reaches %s", name, own)
			}
		}
	}
}

func TestEachKindOfContactHasItsPlace(t *testing.T) {
	for name, imports := range list(t, "Imports") {
		for _, path := range imports {
			isContact := slices.Contains([]string{"os", "os/exec", "net", "net/http", "syscall"}, path)
			if isContact && slices.Contains([]string{"catalog", "report", "checks", "render"}, name) {
				t.Errorf("%s is pure, but imports %s", name, path)
			}
			mayUseSDK := slices.Contains([]string{"transport", "internal/mcpserver", "internal/mcpserver/catalogserver", "tools/bench/floor", "tools/bench/server"}, name)
			if strings.HasSuffix(path, "go-sdk/mcp") && !mayUseSDK {
				t.Errorf("%s uses go-sdk itself", name)
			}
		}
	}
}

// UPDATE=1 rewrites the list. A line that leaves it breaks somebody's program.
func TestExportedNamesAreThoseOnRecord(t *testing.T) {
	var names []string
	for name := range mayImport {
		for _, exported := range exportsOf(t, name) {
			names = append(names, name+"."+exported+"\n")
		}
	}
	slices.Sort(names)
	if os.Getenv("UPDATE") != "" {
		os.WriteFile("testdata/exported.txt", []byte(strings.Join(names, "")), 0o644)
	}
	recorded, _ := os.ReadFile("testdata/exported.txt")
	if diff := cmp.Diff(strings.Fields(string(recorded)), strings.Fields(strings.Join(names, ""))); diff != "" {
		t.Error(diff)
	}
}

func exportsOf(t *testing.T, name string) (names []string) {
	paths, _ := filepath.Glob(filepath.Join("../..", name, "*.go"))
	positions := token.NewFileSet()
	var files []*ast.File
	for _, path := range paths {
		file, err := parser.ParseFile(positions, path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	public, err := doc.NewFromFiles(positions, files, module+name)
	if err != nil {
		t.Fatal(err)
	}
	add := func(prefix string, functions []*doc.Func, values ...*doc.Value) {
		for _, function := range functions {
			names = append(names, prefix+function.Name)
		}
		for _, value := range values {
			names = append(names, value.Names...)
		}
	}
	add("", public.Funcs, append(public.Consts, public.Vars...)...)
	for _, exported := range public.Types {
		names = append(names, exported.Name)
		add("", exported.Funcs, append(exported.Consts, exported.Vars...)...)
		add(exported.Name+".", exported.Methods)
		ast.Inspect(exported.Decl, func(node ast.Node) bool {
			field, isField := node.(*ast.Field)
			for i := 0; isField && i < len(field.Names); i++ {
				names = append(names, exported.Name+"."+field.Names[i].Name)
			}
			return !isField
		})
	}
	return names
}
