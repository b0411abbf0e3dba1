package interp

import (
	"path"
	"strings"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/value"
)

// defaultExport is the name under which a module with an exports object offers itself as a whole.
const defaultExport = "default"

// load runs a module once, and returns its scope.
func (e *Engine) load(module *ir.Module) *value.Object {
	if scope := e.scopes[module]; scope != nil {
		return scope
	}
	at := module.Body.At
	scope := e.NewObject(value.Module, at)
	scope.Code = module.Body
	e.scopes[module] = scope
	if module.Language.HasExportsObject {
		exports, self := e.NewRecord(at), e.NewRecord(at)
		self.Set(ir.Exports, exports.Value())
		scope.Set(ir.Exports, exports.Value())
		scope.Set(ir.ThisModule, self.Value())
	}
	for _, name := range module.Language.ModuleVariables {
		scope.Set(name, asPartial(e.aboutModule(module, name)).OrAnything()) // partial, since it may be run as the main one
	}

	// What a module does as it loads is not the doing of the function that imports it.
	depth := e.depth
	e.depth = 0
	e.hooks.Analysis.BeginEffects()
	e.NewFrame(scope).Eval(module.Body.Body)
	e.hooks.Analysis.EndEffects()
	e.depth = depth
	return scope
}

func (f *Frame) imported(n *ir.Node) value.Value {
	target := f.project.Resolve(n.Module, n.Text)
	isWhole := len(n.Args) == 0
	switch {
	case target != nil && isWhole:
		return f.wholeModule(target)
	case target != nil:
		return f.importedName(f.load(target), n.Args[0].Text)
	case strings.HasSuffix(n.Text, ".json"), strings.HasSuffix(n.Text, ".yaml"), strings.HasSuffix(n.Text, ".yml"):
		data := f.DataIn(value.TextAt(n.Text, n), n)
		if isWhole || n.Args[0].Text == defaultExport {
			return data
		}
		return f.Member(data, n.Args[0].Text, n)
	case isWhole:
		return f.Library(n.Text)
	}
	return f.Member(f.Library(n.Text), n.Args[0].Text, n)
}

func (f *Frame) wholeModule(module *ir.Module) value.Value {
	scope := f.load(module)
	if f.language.HasExportsObject {
		return value.Join(scope.Value(), replacedExports(scope))
	}
	return scope.Value()
}

func (f *Frame) importedName(scope *value.Object, name string) value.Value {
	if v := f.ownExport(scope, name); v != nil {
		return v
	}
	return value.Value{{Kind: value.Pending, Object: scope, Text: name}}
}

// Settle looks up names that were imported in a circle.
func (f *Frame) Settle(v value.Value) value.Value {
	if !v.Has(value.Pending) {
		return v
	}
	return v.Each(func(o *value.Option) value.Value {
		if o.Kind != value.Pending {
			return o.Value()
		}
		return f.exported(o.Object, o.Text)
	})
}

func (f *Frame) exported(scope *value.Object, name string) value.Value {
	const maxHops = 8
	v := f.ownExport(scope, name)
	for hops := 0; v.Is(value.Pending) && hops < maxHops; hops++ {
		v = f.ownExport(v[0].Object, v[0].Text)
	}
	return v.Without(value.Pending).OrAnything()
}

// replacedExports returns what a module has assigned in place of the exports object that it was given.
func replacedExports(scope *value.Object) value.Value {
	self := scope.Fields.Get(ir.ThisModule).First(value.Record)
	if self == nil || len(self.Object.Fields.Get(ir.Exports)) == 0 {
		return nil
	}
	return self.Object.Fields.Get(ir.Exports)[1:]
}

// exportsOf returns the objects that hold a module's public names.
func exportsOf(scope *value.Object) (holders []*value.Object) {
	if !scope.Site.Module.Language.HasExportsObject {
		return []*value.Object{scope}
	}
	for _, o := range value.Join(replacedExports(scope), scope.Fields.Get(ir.Exports)) {
		if o.Object != nil && o.Kind != value.External && o.Kind != value.Module {
			holders = append(holders, o.Object)
		}
	}
	return holders
}

// ownExport returns nil for a name that a module does not have, or not yet.
func (f *Frame) ownExport(scope *value.Object, name string) value.Value {
	for _, holder := range exportsOf(scope) {
		if v := holder.Fields.Get(name); v != nil && (v[0].Kind != value.Pending || v[0].Object != scope) {
			return v
		}
	}
	if v := f.inherited(scope, name, 0); v != nil {
		return v
	}
	module := scope.Site.Module
	if path.Base(module.Path) == module.Language.PackageFile {
		if inner := f.project.Resolve(module, "."+name); inner != nil {
			return f.load(inner).Value()
		}
	}
	if name == defaultExport && module.Language.HasExportsObject {
		return replacedExports(scope)
	}
	return nil
}

func (f *Frame) importAll(n *ir.Node) {
	f.Scope.Bases = value.Join(f.Scope.Bases, f.Eval(n.Args[0]).Only(value.Module, value.External))
}

// inherited finds a name in the modules whose names another has taken over.
func (f *Frame) inherited(scope *value.Object, name string, depth int) value.Value {
	const maxDepth = 8
	if scope.Kind != value.Module || depth == maxDepth {
		return nil
	}
	for _, base := range scope.Bases {
		f.steps--
		if base.Kind == value.External && f.Models.Has(base.Text+"."+name) {
			return f.Library(base.Text + "." + name)
		}
		if base.Kind != value.Module || f.IsExhausted() {
			continue
		}
		for _, holder := range exportsOf(base.Object) {
			if v := holder.Fields.Get(name); v != nil {
				return v
			}
		}
		if v := f.inherited(base.Object, name, depth+1); v != nil {
			return v
		}
	}
	return nil
}
