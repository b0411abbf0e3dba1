package source

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/models"
)

// imports is what is needed to find the file that an import names.
type imports struct {
	// byLastName holds Python's modules and packages, as paths without an extension.
	byLastName map[string][]string
	// aliases come from tsconfig.json and package.json, and are filed under that file's folder.
	aliases map[string][]alias
	// workspaces are the folders of the project's own npm packages, by name.
	workspaces map[string]string
	found      map[importKey]*file
}

type importKey struct{ folder, name string }

// alias maps a name, which may have a *, to a path.
type alias struct{ name, target string }

func (p *project) indexImports() *imports {
	index := &imports{byLastName: map[string][]string{}, aliases: map[string][]alias{}, workspaces: map[string]string{}, found: map[importKey]*file{}}
	known := map[string]bool{".": true}
	for _, f := range p.files {
		for stem := strings.TrimSuffix(f.path, ".py"); f.role == pythonCode && !known[stem]; stem = path.Dir(stem) {
			known[stem], index.byLastName[path.Base(stem)] = true, append(index.byLastName[path.Base(stem)], stem)
		}
		folder := path.Dir(f.path)
		for _, root := range f.documents {
			if name := root.Get("name").Value(); path.Base(f.path) == "package.json" && name != "" {
				index.workspaces[name] = folder
			}
			options := root.Get("compileroptions")
			base := path.Join(folder, options.Get("baseurl").Value())
			for _, mapping := range slices.Concat(options.Get("paths").All(), root.Get("imports").All()) {
				index.aliases[folder] = append(index.aliases[folder], alias{mapping.Key, path.Join(base, append(mapping.Values(), mapping.Text)[0])})
			}
			if options.Get("baseurl") != nil {
				index.aliases[folder] = append(index.aliases[folder], alias{"*", path.Join(base, "*")})
			}
		}
	}
	return index
}

func (p *project) resolve(from *ir.Module, name string) *ir.Module {
	if f := p.find(from, name); f != nil {
		return f.module
	}
	return nil
}

func (p *project) find(from *ir.Module, name string) *file {
	key := importKey{path.Dir(from.Path), string(from.Language) + ":" + name}
	f, ok := p.found[key]
	if !ok && from.Language == ir.Python {
		f = p.findPython(key.folder, name)
	} else if !ok {
		f = p.findScript(key.folder, name)
	}
	p.found[key] = f
	return f
}

func (p *project) findPython(folder, name string) *file {
	dotted := strings.TrimLeft(name, ".")
	tail := strings.ReplaceAll(dotted, ".", "/")
	if dots := len(name) - len(dotted); dots > 0 {
		return p.pythonAt(path.Join(folder, strings.Repeat("../", dots-1), tail))
	}
	// The import path is not known, so take the nearest file that some folder on it would give.
	best, nearest := "", -1
	for _, stem := range p.byLastName[path.Base(tail)] {
		root, matches := strings.CutSuffix("/"+stem, "/"+tail)
		isBeside, isPackage := path.Join(".", root) == folder, p.byPath[path.Join(".", root, "__init__.py")] != nil
		if !matches || isPackage && !isBeside || models.Of(ir.Python).Knows(name) && (isPackage || p.byPath[stem+".py"] == nil && p.byPath[stem+"/__init__.py"] == nil || !isBeside && root != "" && root != "/src") {
			continue
		}
		if shared := sharedPrefix(folder+"/", stem); shared > nearest {
			best, nearest = stem, shared
		}
	}
	// The folder that is scanned may be the package itself.
	if top, inner, _ := strings.Cut(tail, "/"); best == "" && p.byPath["__init__.py"] != nil && top == path.Base(p.root.Name()) {
		best = cmp.Or(inner, ".")
	}
	if best == "" {
		return nil
	}
	return p.pythonAt(best)
}

func sharedPrefix(a, b string) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

// pythonAt gives a folder without __init__.py an empty one, as Python does.
func (p *project) pythonAt(stem string) *file {
	initial := path.Join(stem, "__init__.py")
	if f := cmp.Or(p.byPath[initial], p.byPath[stem+".py"]); f != nil || stem != "." && !slices.Contains(p.byLastName[path.Base(stem)], stem) {
		return f
	}
	b := &ir.Builder{Module: &ir.Module{Path: initial, Language: ir.Python}, Line: 1}
	b.Module.Body = b.Function("", func(f *ir.Function) { f.Body = b.Node(ir.Sequence) }).Func
	p.byPath[initial+"/"] = cmp.Or(p.byPath[initial+"/"], &file{path: initial, module: b.Module})
	return p.byPath[initial+"/"]
}

func (p *project) findScript(folder, name string) *file {
	if name == "." || name == ".." || strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../") {
		return p.scriptAt(path.Join(folder, name))
	}
	for above := folder; ; above = path.Dir(above) {
		for _, a := range p.aliases[above] {
			prefix, suffix, hasStar := strings.Cut(a.name, "*")
			if rest, ok := strings.CutPrefix(name, prefix); ok && (hasStar || rest == "") {
				if f := p.scriptAt(strings.Replace(a.target, "*", strings.TrimSuffix(rest, suffix), 1)); f != nil {
					return f
				}
			}
		}
		if len(name) > 2 && (name[:2] == "@/" || name[:2] == "~/") {
			if f := p.scriptAt(path.Join(above, name[2:])); f != nil {
				return f
			}
		}
		if above == "." {
			break
		}
	}
	for own := name; own != "." && own != "/"; own = path.Dir(own) {
		if at, ok := p.workspaces[own]; ok && !models.Of(ir.Script).Knows(models.Of(ir.Script).Canonical(name)) {
			inner := strings.TrimPrefix(strings.TrimPrefix(name, own), "/dist")
			return cmp.Or(p.scriptAt(path.Join(at, "src", inner)), p.scriptAt(path.Join(at, inner)))
		}
	}
	return nil
}

// scriptAt prefers TypeScript, whose imports name the JavaScript that it is compiled to.
func (p *project) scriptAt(name string) *file {
	stem := name
	if roleOf(name) == scriptCode {
		stem = strings.TrimSuffix(name, path.Ext(name))
	}
	for _, candidate := range []string{stem, path.Join(name, "index")} {
		for _, extension := range []string{".ts", ".tsx", ".mts", ".cts", path.Ext(name), ".js", ".mjs", ".cjs", ".jsx"} {
			if f := p.byPath[candidate+extension]; f != nil && f.role == scriptCode {
				return f
			}
		}
	}
	return nil
}
