package interp

import (
	"strconv"
	"strings"

	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

func (f *Frame) index(v, key value.Value, at *ir.Node) value.Value {
	names := key.Literals()
	isKnown := len(names) == len(key)
	if isKnown && key.Is(value.Text) && !v.Has(value.List) && !v.Has(value.External) {
		return f.Member(v, names[0], at)
	}
	if method := f.requestMethod(v, key, at); method != nil {
		return method
	}
	if v.Is(value.External) && v[0].Text == "sys.modules" && len(key) == 1 && namesModule(&key[0]) {
		return f.load(key[0].At.Module).Value()
	}
	hasGenerics := f.language.HasGenericSubscripts
	return f.each(v, func(o *value.Option) value.Value {
		switch {
		case hasGenerics && o.Kind == value.External && !strings.Contains(o.Text, "()") && !f.isEnvironment(o):
			return genericType(o.Text, f.AsList(key, at))
		case hasGenerics && o.Kind == value.Class && !f.IsEnumeration(o.Object):
			return o.Value()
		case o.Kind == value.Tainted && !isKnown:
			return f.Elements(o.Value())
		case o.Kind == value.Tainted && key.Has(value.Number):
			return f.pieces(o.Value(), key.Literal())
		case !isKnown:
			return f.anyMember(o, key)
		}
		if o.Kind == value.List {
			return f.itemsAt(o, names)
		}
		f.steps -= len(names) / optionsPerStep
		var found value.Union
		for _, name := range names {
			found.Add(f.MemberOf(o, name, at))
		}
		return found.Value()
	}).OrAnything()
}

// itemsAt returns some items of a list whose items are still where they were written, and otherwise any of them.
func (f *Frame) itemsAt(list *value.Option, indexes []string) (found value.Value) {
	items := list.Object.Items
	f.steps -= len(items) / 32
	isInPlace := list.Object.Version == 0 && !list.Object.HasSpread()
	for _, index := range indexes {
		position, err := strconv.Atoi(index)
		if err != nil || position < 0 || position >= len(items) || !isInPlace {
			return value.Join(found, f.Elements(list.Value()))
		}
		found = value.Join(found, items[position])
	}
	return found
}

// anyMember looks up a key that is not known. To find one is to prove that the key was among those listed.
func (f *Frame) anyMember(o *value.Option, key value.Value) value.Value {
	switch o.Kind {
	case value.List:
		return f.Elements(o.Value())
	case value.Record, value.Instance, value.Class, value.Module:
	default:
		return value.Anything
	}
	prefix := ""
	if template := key.First(value.Text); template != nil && template.IsPartial {
		prefix, _, _ = strings.Cut(template.Text, hazard.Hole)
	}
	var found value.Union
	for _, name := range f.namesOf(o) {
		if rest, ok := strings.CutPrefix(name, prefix); ok && !f.IsExhausted() {
			member := f.MemberOf(o, name, o.Object.Site)
			f.steps -= 1 + (len(member)+len(key))/optionsPerStep
			found.Add(member.Under(f.listed(key, rest)))
		}
	}
	if o.Object.Rest != nil && o.Object.Keys != nil && !o.Object.Keys.IsTainted() {
		found.Add(o.Object.Rest.Under(f.listed(key, ""))) // the server chose those keys too
	} else {
		found.Add(o.Object.Rest)
	}
	found.Add(value.None)
	return found.Value()
}

func (f *Frame) evalSlice(n *ir.Node) value.Value {
	v := f.Eval(n.Args[0])
	if hasBounds := len(n.Args) == 3; hasBounds && f.isSettingUp && v.Is(value.Text) && !v[0].IsPartial {
		if part := substring(v, f.Eval(n.Args[1]), f.Eval(n.Args[2])); part != nil {
			return part
		}
	}
	return f.slice(v, n)
}

func (f *Frame) slice(v value.Value, at *ir.Node) value.Value {
	return f.each(v, func(o *value.Option) value.Value {
		switch {
		case o.IsMarked(taint.InPieces | taint.InWords):
			return o.Value()
		case o.Kind == value.Tainted:
			return f.pieces(o.Value(), "slice")
		case o.Kind == value.List:
			f.steps -= len(o.Object.Items)
			copied := f.NewList(at, f.itemsToCopy(o.Object)...)
			copied.Version++ // its items are no longer where they were
			return copied.Value()
		case o.Kind == value.Record && f.isSettingUp:
			return f.copyOf(o.Value(), at) // the rest of a pattern
		case o.Kind == value.Text:
			return value.Value{{Kind: value.Text, Text: o.Text, At: o.At, IsPartial: true}}
		}
		return value.Anything
	})
}
