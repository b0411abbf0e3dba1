package flow

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/source/ir"
)

// load runs a module once, and returns its scope.
func (e *engine) load(m *ir.Module) *object {
	if scope := e.scopes[m]; scope != nil {
		return scope
	}
	scope := e.newObject(module, m.Body.At)
	scope.code, e.scopes[m] = m.Body, scope
	if m.Language == ir.Script {
		exports, self := e.newObject(record, m.Body.At), e.newObject(record, m.Body.At)
		self.set(ir.Exports, exports.value())
		scope.set(ir.Exports, exports.value())
		scope.set(ir.ThisModule, self.value())
	} else {
		scope.set("__name__", anything)
	}
	depth, effects := e.depth, e.effects
	e.depth = 0
	e.newFrame(scope, nil).eval(m.Body.Body)
	e.depth, e.effects = depth, effects
	return scope
}

func (f *frame) imported(n *ir.Node) value {
	var whole value
	if target := f.resolve(n.Module, n.Text); target != nil {
		whole = f.load(target).value()
	} else if strings.HasSuffix(n.Text, ".json") {
		if whole = f.parsed(f.fileText(textAt(n.Text, n), n), n); len(n.Args) == 0 || n.Args[0].Text == "default" {
			return whole
		}
		return f.member(whole, n.Args[0].Text, n)
	} else {
		whole = f.library(n.Text)
	}
	if len(n.Args) == 0 {
		if whole[0].kind == module && f.language == ir.Script {
			return join(whole, f.replacedExports(whole[0].object))
		}
		return whole
	}
	name := n.Args[0].Text
	if whole[0].kind == external {
		return f.member(whole, name, n)
	}
	if v := f.ownExport(whole[0].object, name); v != nil {
		return v
	}
	return value{{kind: pending, object: whole[0].object, text: name}}
}

// settle looks up names that were imported in a circle.
func (f *frame) settle(v value) value {
	if !v.has(pending) {
		return v
	}
	return v.each(func(o *option) value {
		if o.kind != pending {
			return value{*o}
		}
		return f.exported(o.object, o.text)
	})
}

func (f *frame) exported(scope *object, name string) value {
	const mostHops = 8
	v := f.ownExport(scope, name)
	for hops := 0; len(v) == 1 && v[0].kind == pending && hops < mostHops; hops++ {
		v = f.ownExport(v[0].object, v[0].text)
	}
	return v.where(func(o *option) bool { return o.kind != pending }).orAnything()
}

// replacedExports returns what a script assigned to module.exports.
func (f *frame) replacedExports(scope *object) value {
	if self := scope.fields[ir.ThisModule].first(record); self != nil && len(self.object.fields[ir.Exports]) > 0 {
		return self.object.fields[ir.Exports][1:]
	}
	return nil
}

// exportsOf returns the objects that hold a module's public names.
func (f *frame) exportsOf(scope *object) (holders []*object) {
	if scope.site.Module.Language == ir.Python {
		return []*object{scope}
	}
	for _, o := range join(f.replacedExports(scope), scope.fields[ir.Exports]) {
		if o.object != nil && o.kind != external && o.kind != module {
			holders = append(holders, o.object)
		}
	}
	return holders
}

// ownExport returns nil for a name that a module does not have, or not yet.
func (f *frame) ownExport(scope *object, name string) value {
	for _, holder := range f.exportsOf(scope) {
		if v := holder.fields[name]; v != nil && (v[0].kind != pending || v[0].object != scope) {
			return v
		}
	}
	if v := f.inherited(scope, name, 0); v != nil {
		return v
	}
	m := scope.site.Module
	if path.Base(m.Path) == "__init__.py" {
		if inner := f.resolve(m, "."+name); inner != nil {
			return f.load(inner).value()
		}
	}
	if name == "default" && m.Language == ir.Script {
		return f.replacedExports(scope)
	}
	return nil
}

func (f *frame) importAll(n *ir.Node) {
	f.scope.bases = join(f.scope.bases, f.eval(n.Args[0]).only(module, external))
}

// inherited finds a name in the modules whose names another has taken over.
func (f *frame) inherited(o *object, name string, depth int) value {
	const deepest = 8
	if o.kind != module || depth == deepest {
		return nil
	}
	for _, base := range o.bases {
		if f.steps--; base.kind == external && f.models.Has(base.text+"."+name) {
			return f.library(base.text + "." + name)
		} else if base.kind != module || f.steps < 0 {
			continue
		}
		for _, holder := range f.exportsOf(base.object) {
			if v := holder.fields[name]; v != nil {
				return v
			}
		}
		if v := f.inherited(base.object, name, depth+1); v != nil {
			return v
		}
	}
	return nil
}

// namesOf returns the names that an object is known to have.
func (f *frame) namesOf(o *option) (names []string) {
	holders := []*object{o.object}
	switch o.kind {
	case record:
		return o.object.order
	case module:
		holders = f.exportsOf(o.object)
		for _, base := range o.object.bases.only(module) {
			holders = append(holders, f.exportsOf(base.object)...)
		}
	case instance, class:
		holders = f.lineage(o.object)
	}
	for _, holder := range holders {
		names = slices.AppendSeq(names, maps.Keys(holder.fields))
	}
	f.steps -= len(names)
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		return name == "" || name[0] == '%' || name == "constructor" || len(name) > 2 && name[:2] == "__"
	})
}
