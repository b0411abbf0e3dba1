package interp

import (
	"path"
	"slices"
	"strings"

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

// anyNode is ir.Contains, but spends a step on each node.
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
		info.Fields = value.NewFields()
		info.Fields.Put("name", name)
		info.Fields.Put("ispkg", isPackage)
		return info.Value()
	})
}
