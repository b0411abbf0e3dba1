package interp

import (
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/models"
	"github.com/toolfence/toolfence/internal/source/value"
)

// Folders is a Project whose folders a program can list, to load the modules that it finds there.
type Folders interface {
	// FindFolder finds a folder by the end of its path, and returns the paths from there of the files below it.
	FindFolder(from *ir.Module, pathEnd string) (folder string, files []string)
	// FindModule finds a module by the end of its file's path.
	FindModule(from *ir.Module, pathEnd string) *ir.Module
}

// actOnRegistry returns nil once the program is set up, and for whatever is not known.
func (f *Frame) actOnRegistry(act models.Act, v value.Value, c *Call) value.Value {
	if !f.isSettingUp {
		return nil
	}
	switch act {
	case models.Imports, models.ImportsFile:
		return f.each(v, func(o *value.Option) value.Value { return f.importNamed(o, act, c) })
	case models.ListsFolder:
		return f.listFolder(v, "*", c.At, func(_, name string) value.Value { return value.TextAt(name, c.At) })
	case models.ListsPaths:
		pattern := "*"
		if given := c.Args.Argument(0); given != nil {
			pattern = given.Literal()
		}
		if models.LastOf(c.Name) == "rglob" {
			pattern = anyFolders + pattern
		}
		return f.listPaths(v, pattern, c.At)
	case models.ListsMatches:
		return f.listMatches(v, c.At)
	case models.ImportsAll:
		return f.importMatches(v, c)
	case models.ListsModules:
		return f.listModules(v, c)
	case models.ListsMembers:
		return f.listMembers(v, c.Args.Argument(1, "predicate"), c.At)
	case models.ListsFields:
		return f.fieldsOf(v, c.At)
	case models.NamesFile:
		return f.nameFile(v, c)
	case models.Locates:
		if c.Name == "URL" && !strings.HasPrefix(v.Literal(), ".") {
			return nil
		}
		return v.Only(value.Text, value.Module, value.Instance, value.Class)
	case models.Reflects:
		return f.reflect(models.LastOf(c.Name), v, c)
	}
	return nil
}

// knownEnd returns what follows the last hole in a text.
func knownEnd(text string) string {
	if last := strings.LastIndex(text, hazard.Hole); last >= 0 {
		return text[last+len(hazard.Hole):]
	}
	return text
}

func (f *Frame) importNamed(name *value.Option, act models.Act, c *Call) value.Value {
	if name.Kind != value.Text {
		return nil
	}
	from, end := c.At.Module, knownEnd(name.Text)
	var target *ir.Module
	if base := c.Args.Argument(1, "package").First(value.Text); act == models.Imports && base != nil && strings.HasPrefix(name.Text, ".") {
		target = f.project.Resolve(from, base.Text+end)
	}
	if target == nil && end != "" && (act == models.Imports || end == name.Text) {
		target = f.project.Resolve(from, end)
	}
	isPath := act == models.ImportsFile && (strings.Contains(end, "/") || path.Ext(end) != "")
	if folders, ok := f.project.(Folders); ok && target == nil && isPath {
		target = folders.FindModule(from, end)
	}
	switch {
	case target != nil:
		return f.wholeModule(target)
	case path.Ext(end) == ".json":
		return f.DataIn(name.Value(), c.At)
	}
	return value.Anything
}

// anyFolders starts a pattern that matches at any depth.
const anyFolders = "**/"

// listFolder makes a list with an item for each path within a folder that matches a pattern.
func (f *Frame) listFolder(v value.Value, pattern string, at *ir.Node, item func(folder, name string) value.Value) value.Value {
	folders, ok := f.project.(Folders)
	end := ""
	if o := v.First(value.Text); o != nil {
		end = strings.Trim(path.Clean("/"+knownEnd(o.Text)), "/")
	}
	if end == "" && f.isBesideCode(at) {
		end = path.Dir(at.Module.Path)
	}
	if !ok || end == "" {
		return nil
	}
	folder, files := folders.FindFolder(at.Module, end)
	f.steps -= len(files)
	list := f.NewList(at)
	for _, name := range matching(files, pattern) {
		isItself := withoutExtension(path.Join(folder, name)) == withoutExtension(at.Module.Path)
		if made := item(folder, name); made != nil && !isItself {
			list.Push(made)
		}
	}
	if list.Items == nil {
		return nil
	}
	return list.Value()
}

func withoutExtension(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// matching also offers each TypeScript file under the name that it has once it is built.
func matching(files []string, pattern string) (names []string) {
	pattern, isDeep := strings.CutPrefix(pattern, anyFolders)
	depth := strings.Count(pattern, "/") + 1
	for _, file := range files {
		parts := strings.Split(file, "/")
		if !isDeep {
			parts = parts[:min(depth, len(parts))]
		}
		spellings := []string{path.Join(parts...)}
		if stem, ok := strings.CutSuffix(spellings[0], ".ts"); ok {
			spellings = append(spellings, stem+".js")
		}
		for _, name := range spellings {
			own := strings.Split(name, "/")
			if ok, _ := path.Match(pattern, path.Join(own[max(len(own)-depth, 0):]...)); ok { // a bad pattern matches nothing
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

var ownPlaces = []string{"__file__", "__dirname", "dirname"}

// isBesideCode reports whether a call's folder is written as that of its own module, there or in a variable.
func (f *Frame) isBesideCode(call *ir.Node) bool {
	names := map[string]bool{}
	namesOwnPlace := func(within *ir.Node) bool {
		return f.anyNode(within, func(n *ir.Node) bool {
			if n.Op == ir.Name && within == call {
				names[n.Text] = true
			}
			return n.Op != ir.Text && slices.Contains(ownPlaces, n.Text)
		})
	}
	isSetSo := func(n *ir.Node) bool {
		return (n.Op == ir.Declare || n.Op == ir.Assign) && names[n.Args[0].Text] && namesOwnPlace(n.Args[1])
	}
	return namesOwnPlace(call) || f.anyNode(f.Scope.Code.Body, isSetSo) || f.anyNode(call.Module.Body.Body, isSetSo)
}

// anyNode does not look into functions.
func (e *Engine) anyNode(n *ir.Node, test func(*ir.Node) bool) bool {
	e.steps--
	return n != nil && (test(n) || slices.ContainsFunc(n.Args, func(arg *ir.Node) bool { return e.anyNode(arg, test) }))
}

func (f *Frame) listPaths(v value.Value, pattern string, at *ir.Node) value.Value {
	return f.listFolder(v, pattern, at, func(folder, name string) value.Value { return value.TextAt(path.Join(folder, name), at) })
}

func (f *Frame) listMatches(v value.Value, at *ir.Node) value.Value {
	o := v.First(value.Text)
	if o == nil || !strings.Contains(o.Text, "*") {
		return nil
	}
	fixed, _, _ := strings.Cut(o.Text, "*")
	cut := strings.LastIndex(fixed, "/") + 1
	return f.listPaths(value.TextAt(o.Text[:cut], at), o.Text[cut:], at)
}

// importMatches does what Vite's import.meta.glob does when it is eager.
func (f *Frame) importMatches(pattern value.Value, c *Call) value.Value {
	matches := f.listMatches(pattern, c.At)
	if matches == nil {
		return nil
	}
	export := f.Member(c.Args.Argument(1).Only(value.Record), "import", c.At).Only(value.Text).Literal()
	modules := f.NewRecord(c.At)
	for _, file := range matches[0].Object.Items {
		module := f.importNamed(&file[0], models.ImportsFile, c)
		if export != "" {
			module = f.Member(module, export, c.At)
		}
		modules.Set(file[0].Text, module)
	}
	return modules.Value()
}

// listModules gives each module as pkgutil does: a finder, a name and whether it is a package.
func (f *Frame) listModules(v value.Value, c *Call) value.Value {
	prefix, pattern := "", "*"
	if o := c.Args.Argument(1, "prefix").First(value.Text); o != nil {
		prefix = o.Text
	}
	if models.LastOf(c.Name) == "walk_packages" {
		pattern = anyFolders + pattern
	}
	return f.listFolder(f.Elements(v.Only(value.List)), pattern, c.At, func(_, file string) value.Value {
		stem, isFile := strings.CutSuffix(strings.TrimSuffix(file, "/"+f.language.PackageFile), ".py")
		if file == f.language.PackageFile || strings.Contains(stem, ".") {
			return nil
		}
		name, isPackage := value.TextAt(prefix+strings.ReplaceAll(stem, "/", "."), c.At), decided(!isFile, false)
		info := f.NewList(c.At, value.Anything, name, isPackage)
		info.Fields = map[string]value.Value{"name": name, "ispkg": isPackage}
		return info.Value()
	})
}

// partOfPath returns a property of a path that is known well enough, or nil.
func partOfPath(o *value.Option, name string) value.Value {
	base := path.Base(o.Text)
	if o.Text == "" || strings.Contains(base, hazard.Hole) {
		return nil
	}
	switch name {
	case "name", "basename":
		return value.TextAt(base, o.At)
	case "stem":
		return value.TextAt(withoutExtension(base), o.At)
	case "suffix", "extname":
		return value.TextAt(path.Ext(base), o.At)
	case "parent":
		if folder := path.Dir(o.Text); folder != "." {
			return asPartial(value.TextAt(folder, o.At))
		}
	case "href":
		return o.Value()
	}
	return nil
}

func (f *Frame) nameFile(v value.Value, c *Call) value.Value {
	if !v.IsOneConstant() || v[0].IsDefault {
		return nil
	}
	if name := models.LastOf(c.Name); name != "splitext" {
		return respelled(partOfPath(&v[0], name), func(s string) string { return strings.TrimSuffix(s, c.Args.Argument(1).Literal()) })
	}
	extension := path.Ext(v[0].Text)
	return f.NewList(c.At, value.TextAt(strings.TrimSuffix(v[0].Text, extension), c.At), value.TextAt(extension, c.At)).Value()
}
