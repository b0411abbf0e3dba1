// Package architecture holds the tests of how the packages fit together.
package architecture

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/toolfence/toolfence/"

// mayImport lists the public packages, and which of the others each may reach. One that may reach none imports nothing of ours.
var mayImport = map[string][]string{
	"catalog":    {},
	"report":     {},
	"transport":  {"catalog"},
	"baseline":   {"catalog"},
	"signatures": {"report"},
	"render":     {"report"},
	"checks":     {"catalog", "report", "signatures", "baseline"},
}

// list returns a list field of go list, such as Imports, for each of our packages.
func list(t *testing.T, field string) map[string][]string {
	out, err := exec.Command("go", "list", "-f", "{{.ImportPath}} {{join ."+field+` " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	packages := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		packages[strings.TrimPrefix(paths[0], module)] = paths[1:]
	}
	return packages
}

// Deps is transitive, so a public package that is reached through an internal one counts too.
func TestImportsPointOneWay(t *testing.T) {
	dependencies := list(t, "Deps")
	for name, allowed := range mayImport {
		for _, path := range dependencies[name] {
			reached, isOurs := strings.CutPrefix(path, module)
			isAllowedInternal := strings.HasPrefix(reached, "internal/") && len(allowed) > 0
			if isOurs && !isAllowedInternal && !slices.Contains(allowed, reached) {
				t.Errorf("%s reaches %s", name, reached)
			}
		}
	}
}

func TestPurePackagesDoNoInputOrOutput(t *testing.T) {
	imports := list(t, "Imports")
	for _, name := range []string{"catalog", "report", "checks", "render"} {
		for _, path := range []string{"os", "os/exec", "net", "net/http", "syscall"} {
			if slices.Contains(imports[name], path) {
				t.Errorf("%s is pure, but imports %s", name, path)
			}
		}
	}
}

func TestFewPackagesUseTheSDK(t *testing.T) {
	mayUseSDK := []string{
		"transport", "internal/mcpserver", "internal/mcpserver/catalogserver",
		"tools/bench/floor", "tools/bench/server", "tools/bench/relay",
	}
	for name, imports := range list(t, "Imports") {
		if slices.Contains(imports, "github.com/modelcontextprotocol/go-sdk/mcp") && !slices.Contains(mayUseSDK, name) {
			t.Errorf("%s uses go-sdk itself", name)
		}
	}
}
