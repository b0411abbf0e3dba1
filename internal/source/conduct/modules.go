package conduct

import (
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/source/ir"
)

// assetExtensions are those of files that a bundler lets code import as data.
var assetExtensions = []string{
	".css", ".scss", ".sass", ".less", ".svg", ".html", ".vue", ".svelte", ".astro", ".md", ".mdx", ".txt", ".yaml", ".yml", ".toml",
	".graphql", ".gql", ".sql",
}

// require loads a file as JavaScript whatever its name, as Node does. It returns the exports, or nil if there is no such file.
func (a *analysis) require(at *site, name string) *value {
	own, ok := a.ownFile(at, name)
	if !ok {
		return nil
	}
	key := start{own.File, a.trigger}
	if a.required[key] == nil {
		top := newScope(nil)
		a.required[key] = top
		own.Language, own.Trigger = JavaScript, a.trigger
		code := &unit{Script: own.Script, mayBeData: slices.Contains(assetExtensions, path.Ext(own.File))}
		a.within(at.step("loads %s", own.File), func() { a.runUnit(code, top) })
	}
	if module := a.required[key].lookup(ir.ThisModule); module != nil {
		return module.field(ir.Exports)
	}
	return nil
}

// runPythonModule follows python -m into the project.
func (a *analysis) runPythonModule(at *site, name string, args []*value) {
	stem := strings.ReplaceAll(name, ".", "/")
	for _, file := range []string{path.Dir(stem) + "/__init__.py", stem + ".py", stem + "/__init__.py", stem + "/__main__.py"} {
		if _, ok := a.ownFile(at, file); ok && file != "./__init__.py" {
			a.runFile(at, Python, text(file), args)
		}
	}
}
