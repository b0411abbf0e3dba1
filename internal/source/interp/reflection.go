package interp

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/value"
)

// A registry sifts its candidates by their names and kinds. Such tests are answered exactly while the program sets up,
// and the arm that they rule out is not run, so that a helper is not taken for a tool.

// markedByLibrary is a field of a function that a library's decorator may have given any attribute.
const markedByLibrary = "%marked"

func (e *Engine) sifted(answer bool) value.Value {
	e.isSifting = true
	return decided(answer, false)
}

// runsDeadArms reports whether the condition that was just evaluated has both its arms run, whatever its value.
func (f *Frame) runsDeadArms() bool {
	if !f.isSettingUp || !f.isSifting {
		return f.isSettingUp
	}
	hasOverloads := slices.ContainsFunc(f.Scope.Code.Params, func(p ir.Param) bool { return p.Kind == ir.Rest })
	return f.unrolling == 0 && !hasOverloads
}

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
	case o.Kind != value.Class || object.Fields[name] != nil:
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

// siftBy answers a test if all the options give one answer, and returns nil otherwise.
func (f *Frame) siftBy(v value.Value, test func(*value.Option) value.Truth) value.Value {
	answer := value.Maybe
	for i := range v {
		o := &v[i]
		if o.Kind <= value.Tainted || o.Kind == value.Nothing || o.Kind == value.Pending || strings.Contains(o.Text, ir.Unread) {
			return nil
		}
		own := test(o)
		if own == value.Maybe || i > 0 && own != answer {
			return nil
		}
		answer = own
	}
	return f.sifted(answer == value.Yes)
}

func (f *Frame) siftByKind(v value.Value, kinds ...value.Kind) value.Value {
	return f.siftBy(v, func(o *value.Option) value.Truth { return value.TruthOf(slices.Contains(kinds, o.Kind)) })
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
	case o.Object.Fields[name] != nil:
		return value.Yes
	case o.Object.Fields[markedByLibrary] == nil && o.Object.Wrapped == nil && o.Object.Rest == nil:
		return value.No
	}
	return value.Maybe
}

var functionMembers = []string{"__name__", "__qualname__", "__doc__", "__module__", "__call__", "__annotations__", "__func__", "__self__"}

// isFixed reports whether a value is one constant that no setting changes.
func isFixed(v value.Value) bool { return v.IsOneConstant() && !v[0].IsDefault }

// compared answers whether two known things are the same, or one is in a list. It returns nil if they are not known.
func (f *Frame) compared(n *ir.Node, left, right value.Value) value.Value {
	if !f.isSettingUp || len(left) != 1 || len(right) != 1 {
		return nil
	}
	op, a, b := n.Op, &left[0], &right[0]
	switch {
	case op == ir.Equal && a.Kind == value.Class && b.Kind == value.Class:
		return f.sifted(a.Object == b.Object)
	case op == ir.Equal && namesModule(a) && namesModule(b):
		return f.sifted(a.Text == b.Text)
	case op == ir.Equal && a.Kind == value.External && strings.HasSuffix(a.Text, ".__module__") && namesModule(b):
		return f.sifted(false)
	case op == ir.Equal && f.rounds > 1 && (isData(a) || namesSort(n.Args[0])) && a.IsLiteral() && b.IsLiteral() && !b.IsDefault:
		return f.sifted(a.Text == b.Text)
	case f.rounds == 1 || a.Kind != value.Text || !isFixed(left):
	case op == ir.Equal && isFixed(right):
		f.isSifting = true
	case op == ir.In && b.Kind == value.List && b.Object.Site.Op == ir.List && b.Object.Version == 0:
		f.isSifting = true
	}
	return nil
}

// namesSort reports whether a field is named like one that says what sort of thing a row is, which no setting changes.
func namesSort(n *ir.Node) bool {
	name := strings.ToLower(n.Text)
	return n.Op == ir.Member && (strings.HasSuffix(name, "type") || strings.HasSuffix(name, "kind"))
}

// isData reports whether an option is a text from a file of data.
func isData(o *value.Option) bool {
	return o.Kind == value.Text && !o.IsPartial && o.At != nil && o.At.Module != nil && o.At.Module.Body == nil
}

func namesModule(o *value.Option) bool {
	return o.Kind == value.Text && o.At != nil && o.At.Module != nil && o.At.Module.Body != nil && o.At == o.At.Module.Body.At
}

// nameMethod applies a method to a known text exactly, as programs do to make a tool's name. It returns nil otherwise.
func (f *Frame) nameMethod(name string, c *Call) value.Value {
	v, first := c.Receiver, c.Args.Argument(0)
	if f.isSettingUp && name == "with_name" {
		return f.joinPath(c.At, []value.Value{f.Member(v, "parent", c.At), first.OrAnything()}, false)
	}
	if f.isSettingUp && first.Is(value.List) && isFixed(v) && (name == "startswith" || name == "endswith") {
		return f.hasAnyAffix(name, c)
	}
	if f.isSettingUp && name == "replace" && first.Is(value.Pattern) && v.IsOneConstant() {
		return f.replacedOnce(v, &first[0], c.Args.Argument(1))
	}
	if !f.isSettingUp || !v.Is(value.Text) || v[0].IsPartial || !isFixed(first) {
		return nil
	}
	text, given := v[0].Text, first[0].Text
	switch name {
	case "removeprefix":
		return respelled(v, func(s string) string { return strings.TrimPrefix(s, given) })
	case "removesuffix":
		return respelled(v, func(s string) string { return strings.TrimSuffix(s, given) })
	case "split":
		if isData(&v[0]) {
			return f.split(value.TextAt(text, v[0].At), first, c.At)
		}
	case "rsplit":
		if at := strings.LastIndex(text, given); at >= 0 && c.Args.Argument(1, "maxsplit").Literal() == "1" {
			return f.NewList(c.At, value.TextAt(text[:at], v[0].At), value.TextAt(text[at+len(given):], v[0].At)).Value()
		}
	case "slice", "substring":
		return cut(v, first, c.Args.Argument(1))
	}
	if v[0].IsDefault || len(c.Args.Items) != 1 {
		return nil
	}
	switch name {
	case "startswith", "startsWith":
		return f.sifted(strings.HasPrefix(text, given))
	case "endswith", "endsWith":
		return f.sifted(strings.HasSuffix(text, given))
	}
	return nil
}

// Patterns are tried only on texts as short as a name.
const maxNameBytes = 256

func (f *Frame) replacedOnce(v value.Value, sought *value.Option, with value.Value) value.Value {
	pattern, flags := f.Compiled(sought)
	isPlain := isFixed(with) && !strings.Contains(with[0].Text, "$")
	if pattern == nil || strings.Contains(flags, "g") || !isPlain || len(v[0].Text) > maxNameBytes {
		return nil
	}
	return respelled(v, func(s string) string {
		if at := pattern.FindStringIndex(s); at != nil {
			return s[:at[0]] + with[0].Text + s[at[1]:]
		}
		return s
	})
}

// testName tries a pattern on a known name in a loop, and returns nil for any other call.
func (f *Frame) testName(method string, c *Call) value.Value {
	name := c.Args.Argument(0)
	if !f.isSettingUp || f.unrolling == 0 || method != "test" || !isFixed(name) || len(name[0].Text) > maxNameBytes {
		return nil
	}
	// What looks around or back is only approximated.
	looksAround := strings.Contains(strings.ReplaceAll(c.Receiver[0].Text, "(?:", ""), "(?")
	if pattern, _ := f.Compiled(&c.Receiver[0]); pattern != nil && !looksAround {
		return f.sifted(pattern.MatchString(name[0].Text))
	}
	return nil
}

func (f *Frame) hasAnyAffix(method string, c *Call) (answer value.Value) {
	for _, affix := range c.Args.Items[0][0].Object.Contents() {
		answer = f.nameMethod(method, &Call{At: c.At, Receiver: c.Receiver, Args: f.NewList(c.At, affix.Only(value.Text).OrAnything())})
		if answer == nil || answer[0].Truth == value.Yes {
			break
		}
	}
	return answer
}

// cut returns the part of a known text between two bounds, which may be left out. It returns nil if one is not known.
func cut(v, from, to value.Value) value.Value {
	text := v[0].Text
	bounds := []int{0, len(text)}
	for i, given := range []value.Value{from, to} {
		if given == nil || given.Is(value.Nothing) {
			continue
		}
		bound, err := strconv.Atoi(given.Literal())
		if err != nil || !isFixed(given) {
			return nil
		}
		if bound < 0 {
			bound += len(text)
		}
		bounds[i] = min(max(bound, 0), len(text))
	}
	part := value.TextAt(text[min(bounds[0], bounds[1]):bounds[1]], v[0].At)
	part[0].IsDefault = v[0].IsDefault
	return part
}

// isRestOfArguments reports whether a list holds the last arguments of the running function, each in its place.
func (f *Frame) isRestOfArguments(list *value.Object) bool {
	mayBeMany := len(list.Items) == 1 && list.Items[0].Has(value.Unknown)
	isItsParameter := func(p ir.Param) bool { return p.Kind == ir.Rest && p.At == list.Site }
	return f.isSettingUp && list.Kind == value.List && list.Version == 0 && len(list.Items) > 0 && !mayBeMany &&
		slices.ContainsFunc(f.Scope.Code.Params, isItsParameter)
}

// takeArgument takes the first or last of a function's remaining arguments, as a wrapper with overloads does.
func takeArgument(list *value.Object, isFirst bool) (taken value.Value) {
	if last := len(list.Items) - 1; isFirst {
		taken, list.Items = list.Items[0], list.Items[1:]
	} else {
		taken, list.Items = list.Items[last], list.Items[:last:last]
	}
	return taken
}
