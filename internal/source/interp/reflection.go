package interp

import (
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/value"
)

// markedByLibrary is a field of a function that a library's decorator may have given any attribute.
const markedByLibrary = "%marked"

// dottedName returns the name by which a file or folder is imported.
func dottedName(file string, at *ir.Node) value.Value {
	stem := strings.TrimSuffix(strings.TrimSuffix(file, ".py"), "/__init__")
	return value.TextAt(strings.ReplaceAll(strings.TrimPrefix(stem, "src/"), "/", "."), at)
}

// aboutModule returns what the runtime tells of a module under a name, or nil.
func (e *Engine) aboutModule(module *ir.Module, name string) value.Value {
	switch at := module.Body.At; name {
	case "__name__", "__module__":
		return dottedName(module.Path, at)
	case "__package__":
		return dottedName(path.Dir(module.Path), at)
	case "__path__":
		return e.NewList(at, value.TextAt(path.Dir(module.Path), at)).Value()
	}
	return nil
}

// builtInMember returns a member that the runtime gives to a module, class, instance or function, or nil.
func (f *Frame) builtInMember(o *value.Option, name string, at *ir.Node) value.Value {
	object := o.Object
	switch {
	case !strings.HasPrefix(name, "__") && name != "constructor":
		return nil
	case name == "__dict__":
		return f.fieldsOf(o.Value(), at)
	case o.Kind == value.Module, name == "__module__" && o.Kind != value.Instance:
		return f.aboutModule(object.Site.Module, name)
	case o.Kind == value.Instance && (name == "__class__" || name == "constructor"):
		return object.Bases
	case o.Kind == value.Instance && name == "__doc__":
		return f.Member(object.Bases, name, at)
	case o.Kind != value.Class || object.Fields.Get(name) != nil:
		return nil
	case name == "__name__":
		return value.TextAt(object.Code.Name, object.Site)
	case name == "__doc__" && object.Code.Doc != nil:
		return value.TextAt(object.Code.Doc.Text, object.Code.Doc)
	}
	return nil
}

func (f *Frame) fieldsOf(v value.Value, at *ir.Node) value.Value {
	if !f.isSettingUp || len(v) != 1 || !v[0].Kind.IsObject() {
		return nil
	}
	fields := f.NewRecord(at)
	for _, name := range f.namesOf(&v[0]) {
		fields.Set(name, f.MemberOf(&v[0], name, at).OrAnything())
	}
	return fields.Value()
}

func (f *Frame) listMembers(v, test value.Value, at *ir.Node) value.Value {
	if test == nil || !v.Has(value.Module) && !v.Has(value.Instance) && !v.Has(value.Class) {
		return nil
	}
	kept := f.NewList(at)
	for _, pair := range f.listEntries(v.Without(value.Nothing), at)[0].Object.Items {
		name, member := pair[0].Object.Items[0], pair[0].Object.Argument(1)
		isOpaque := name.Is(value.Text) && member.Without(value.Unknown) == nil
		if !isOpaque && f.sideOf(f.CallBack(test, at, member), value.Yes).options != nil {
			kept.Push(pair)
		}
	}
	return kept.Value()
}

func (f *Frame) reflect(question string, v value.Value, c *Call) value.Value {
	second := c.Args.Argument(1)
	switch question {
	case "isfunction", "ismethod", "isroutine":
		return f.siftByKind(v, value.Function)
	case "iscoroutinefunction":
		if !v.Has(value.Function) {
			return f.siftByKind(v)
		}
	case "isclass":
		return f.siftByKind(v, value.Class)
	case "ismodule":
		return f.siftByKind(v, value.Module)
	case "callable":
		if !v.Has(value.Instance) && !v.Has(value.External) {
			return f.siftByKind(v, value.Function, value.Class)
		}
	case "isArray":
		if !v.Has(value.External) {
			return f.siftByKind(v, value.List)
		}
	case "isinstance", "issubclass":
		if len(c.Args.Items) > 2 && v.Is(value.Class) && second.Is(value.Class) && v[0].Object == second[0].Object {
			return f.sifted(false)
		}
		return f.siftBy(v, func(o *value.Option) value.Truth { return f.isOfType(o, second, question == "issubclass") })
	case "hasattr":
		return f.siftBy(v, func(o *value.Option) value.Truth { return f.hasMember(o, second) })
	case "getattr":
		if fallback := c.Args.Argument(2); fallback != nil && len(v) == 1 && f.hasMember(&v[0], second) == value.No {
			f.isSifting = true
			return fallback
		}
	case "globals":
		return f.fieldsOf(f.load(c.At.Module).Value(), c.At)
	case "getdoc":
		return respelled(f.Member(v, "__doc__", c.At), strings.TrimSpace)
	case "type":
		if v.Is(value.Instance) {
			return v[0].Object.Bases
		}
	case "len":
		if v.Is(value.Text) && isFixed(v) {
			return value.Position(len(v[0].Text))
		}
	case "update_wrapper":
		for _, o := range v.Only(value.Function) {
			o.Object.Wrapped = second
		}
		return v
	}
	return nil
}

var kindsOfTypes = map[string][]value.Kind{
	"str": {value.Text}, "string": {value.Text}, "dict": {value.Record}, "type": {value.Class},
	"function": {value.Function, value.Class}, "types.FunctionType": {value.Function},
}

func (f *Frame) isOfType(o *value.Option, types value.Value, isOfClass bool) value.Truth {
	switch {
	case len(types) != 1, types[0].Kind == value.Class && !isOfClass && (o.Kind == value.Record || strings.Contains(o.Text, "()")):
		return value.Maybe
	case types[0].Kind == value.Class:
		isRightKind := o.Kind == value.Class && isOfClass || o.Kind == value.Instance && !isOfClass
		return value.TruthOf(isRightKind && slices.Contains(f.Lineage(o.Object), types[0].Object))
	case o.Kind == value.External && types[0].Text == "string" && f.hooks.Schemas.IsSchema(o):
		return value.No
	case o.Kind == value.External, isOfClass, o.Kind == value.Instance && f.LibraryBase(o.Object) != "", kindsOfTypes[types[0].Text] == nil:
		return value.Maybe
	}
	return value.TruthOf(slices.Contains(kindsOfTypes[types[0].Text], o.Kind))
}

// hasMember knows the members of modules and functions. Those of an instance may be set at any time.
func (f *Frame) hasMember(o *value.Option, key value.Value) value.Truth {
	name := key.Literal()
	switch {
	case !key.IsOneConstant():
	case o.Kind == value.Module && !strings.HasPrefix(name, "__") && o.Object.Bases == nil:
		return value.TruthOf(f.ownExport(o.Object, name) != nil)
	case o.Kind != value.Function, slices.Contains(functionMembers, name):
	case o.Object.Fields.Get(name) != nil:
		return value.Yes
	case o.Object.Fields.Get(markedByLibrary) == nil && o.Object.Wrapped == nil && o.Object.Rest == nil:
		return value.No
	}
	return value.Maybe
}

var functionMembers = []string{"__name__", "__qualname__", "__doc__", "__module__", "__call__", "__annotations__", "__func__", "__self__"}
