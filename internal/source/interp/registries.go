package interp

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/value"
)

// inOrder makes one list of what a loop goes through while the program sets up, so that each element gets its own round.
func (f *Frame) inOrder(collection value.Value) value.Value {
	collection = f.generated(collection)
	isEmpty := collection.Is(value.List) && len(collection[0].Object.Contents()) == 0
	if f.isSettingUp && isEmpty {
		return f.NewList(collection[0].Object.Site, supposedElement).Value()
	}
	if !f.isSettingUp || collection.Is(value.List) || len(collection) > maxOrderedCollections {
		return collection
	}
	known := collection.Only(value.List, value.Record)
	if known == nil {
		return collection
	}
	at := known[0].Object.Site
	list := f.NewList(at)
	for i := range collection {
		switch o := &collection[i]; {
		case o.Kind != value.Record:
			f.extend(list, o.Value().Only(value.List))
		case f.language.LoopsOverKeys:
			f.extend(list, f.listKeys(o.Value(), at))
		default:
			f.extend(list, f.listEntries(o.Value(), at))
		}
	}
	if others := f.Elements(collection.Without(value.List).Without(value.Record)); others != nil {
		list.Push(others)
	}
	if !slices.ContainsFunc(list.Items, mayDefine) {
		return collection
	}
	return list.Value()
}

func (f *Frame) positionsIn(v value.Value, at *ir.Node) value.Value {
	if !f.isSettingUp || !v.Is(value.List) || v[0].Object.Version > 0 || !slices.ContainsFunc(v[0].Object.Items, mayDefine) {
		return value.Anything
	}
	positions := f.NewList(at)
	for i := range v[0].Object.Items {
		positions.Push(value.Position(i))
	}
	return positions.Value()
}

func (f *Frame) noteYielded() {
	if f.isSettingUp && len(f.result) > 1 {
		for _, o := range f.result.Only(value.List, value.Record, value.Instance, value.Function, value.Class, value.Module) {
			f.yielded[o.Object] = true
		}
	}
}

// generated lists what a generator has yielded, since its result is all of that joined. Any other value stays as it is.
func (f *Frame) generated(v value.Value) value.Value {
	if !f.isSettingUp || len(v) < 2 || slices.ContainsFunc(v, func(o value.Option) bool { return !f.yielded[o.Object] }) {
		return v
	}
	list := f.NewList(v[0].Object.Site)
	for i := range v {
		list.Push(v[i].Value())
	}
	return list.Value()
}

// supposedElement is what a loop over an empty list is run with, since the list may yet be filled.
var supposedElement = value.Value{{}}

func isSupposed(element value.Value) bool {
	return len(element) > 0 && &element[0] == &supposedElement[0]
}

// enterLoop returns the function that leaves it.
func (e *Engine) enterLoop(elements []value.Value) (leave func()) {
	supposing, unrolling := e.supposing, e.unrolling
	if len(elements) > 1 {
		e.unrolling++
	} else if len(elements) == 1 && isSupposed(elements[0]) {
		e.supposing++
	}
	return func() { e.supposing, e.unrolling = supposing, unrolling }
}

// heirsOf returns the subclasses on which to run an inherited method that nothing calls, if it sounds like a registration.
func (e *Engine) heirsOf(method *value.Object) (heirs []*value.Object) {
	if method.Owner == nil || method.Code.Binding != ir.Instance || !strings.Contains(strings.ToLower(method.Code.Name), "register") {
		return nil
	}
	for waiting := slices.Clone(e.subclasses[method.Owner]); len(waiting) > 0 && !e.IsExhausted(); waiting = waiting[1:] {
		e.steps--
		if class := waiting[0][0].Object; e.subclasses[class] == nil {
			heirs = append(heirs, class)
		} else {
			waiting = append(waiting, e.subclasses[class]...)
		}
	}
	return heirs
}

// IsSupposing reports whether the current path cannot be taken as far as is known, or only with a setting changed.
func (f *Frame) IsSupposing() bool { return f.supposing > 0 || f.facts.Settings() > 0 }

// isOwnRow reports whether an item keeps its own place in a list, however many are like it. One with a text may be a tool.
func (f *Frame) isOwnRow(item value.Value) bool {
	hasText := func(v value.Value) bool { return v.Literal() != "" }
	if !f.isSettingUp || len(item) != 1 {
		return false
	}
	return hasText(item) || item[0].Kind.IsContainer() && slices.ContainsFunc(item[0].Object.Contents(), hasText)
}

// reduced runs reduce element by element.
func (f *Frame) reduced(v, callback, result value.Value, at *ir.Node) value.Value {
	f.repeat(f.roundsOver(v), func(element value.Value) { result = f.CallBack(callback, at, result, element, value.Anything) })
	return result
}

// putFirst makes the values that a record has been updated with its usual ones, and keeps the old as others.
func putFirst(record *value.Object, changes value.Value) {
	for _, o := range changes.Only(value.Record) {
		for _, name := range o.Object.Order {
			record.Set(name, value.Join(o.Object.Fields[name], record.Fields[name]))
		}
	}
}

const maxOrderedCollections = 4

func mayDefine(item value.Value) bool { return item[0].Object != nil || item[0].Kind == value.Text }

// mayMakeTool reports whether a call is of the kind that a registry makes once for each tool: that of a wrapper, a
// factory, a test of a member or a small constructor. Such a function is run more often than others.
func (f *Frame) mayMakeTool(callee *value.Option, c *Call, used usage) bool {
	const maxSteps, maxStepsOfSmall = 300_000, 400
	if !f.isSettingUp {
		return false
	}
	result := used.last.result
	// A wrapper's cost may be that of the first run of what it wraps.
	if result.Has(value.Function) && c.Args.LastFunction() != nil && f.rounds > 1 {
		return used.runs < value.MaxItems
	}
	if used.steps > maxSteps {
		return false
	}
	if result.Has(value.Function) || result.Has(value.Module) {
		return true
	}
	if used.steps > maxStepsOfSmall*used.runs {
		return false
	}
	isCode := func(v value.Value) bool { return v.Is(value.Function) || v.Is(value.Class) || v.Is(value.Module) }
	name := callee.Object.Code.Name
	return name == "" && f.rounds > 1 || name == "constructor" || name == "__init__" ||
		slices.ContainsFunc(c.Args.Contents(), isCode) || len(result) > 0 && f.hooks.Schemas.IsSchema(&result[0])
}

// Visiting returns the function that is being run without known arguments, since nothing had called it, or nil.
func (e *Engine) Visiting() *ir.Function { return e.visiting }

// Running returns the functions on the stack, in no order.
func (e *Engine) Running() (all []*ir.Function) {
	for closure := range e.active {
		all = append(all, closure.Code)
	}
	return all
}

var translators = []string{
	"t", "_", "__", "$t", "tr", "translate", "gettext", "ugettext", "gettext_lazy", "lazy_gettext", "pgettext", "localize", "formatMessage",
}

// translated gives a translation call its default text, where its result is not known.
func (f *Frame) translated(call *ir.Node, result value.Value) value.Value {
	name, _, _ := strings.Cut(call.Args[0].Text, ir.UniqueSuffix)
	if !f.isSettingUp || len(call.Args) < 2 || f.isDead || !slices.Contains(translators, strings.TrimRight(name, "0123456789")) {
		return result
	}
	isCall := func(n *ir.Node) bool { return n.Op == ir.Call || n.Op == ir.New }
	if result.Has(value.Text) || result.Has(value.Function) || result.Has(value.Record) {
		return result
	}
	args := f.Collect(call, slices.DeleteFunc(slices.Clone(call.Args[1:]), isCall))
	keys := []string{"default", "defaultValue", "defaultMessage", "fallback"}
	given := value.Join(args.Keyword(keys...), args.Argument(1).Only(value.Text))
	for _, options := range f.JoinAll(args.Items).Only(value.Record) {
		given = value.Join(given, options.Object.Keyword(keys...))
	}
	if first := args.Argument(0); given == nil && strings.Contains(first.Literal(), " ") {
		given = first // as with gettext, the key is the text
	}
	return given.AsDefaults().OrAnything()
}
