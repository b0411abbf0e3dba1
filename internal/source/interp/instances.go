package interp

import (
	"slices"
	"strconv"
	"strings"

	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/value"
)

func (f *Frame) instantiate(class *value.Object, c *Call) value.Value {
	if f.IsEnumeration(class) {
		f.Learn(c.Args.Argument(0).RulesOut(hazard.All))
		return value.Anything
	}
	instance := f.NewObject(value.Instance, c.At)
	instance.Bases = class.Value()
	for _, ancestor := range slices.Backward(f.Lineage(class)) {
		setter := ancestor.Fields.Get(ir.FieldSetter).First(value.Function)
		if setter != nil && len(setter.Object.Code.Body.Args) > 0 {
			f.callOn(instance, setter, c.At)
		}
	}
	self := instance.Option()
	constructor := value.Join(f.methodsNamed(&self, "__init__", c.At), f.methodsNamed(&self, "constructor", c.At))
	switch {
	case constructor != nil:
		f.callAndSurvive(constructor, c)
	case f.language.DefaultConstructorSetsFields:
		f.setDeclaredFields(instance, c)
	default:
		if base := f.LibraryBase(class); base != "" {
			f.callLibrary(&value.Option{Kind: value.External, Text: base}, c)
		}
	}
	f.noteBuilt(instance)
	return instance.Value()
}

// setDeclaredFields does what the constructor of a data class does.
func (f *Frame) setDeclaredFields(instance *value.Object, c *Call) {
	var declared []ir.Param
	for _, ancestor := range slices.Backward(f.Lineage(instance)[1:]) {
		declared = append(declared, ancestor.Code.Params...)
	}
	for i := range min(len(declared), len(c.Args.Items)) {
		instance.Set(declared[i].Name, c.Args.Items[i])
	}
	for _, name := range c.Args.Order {
		instance.Set(name, c.Args.Fields.Get(name))
	}
	isTuple := f.isSettingUp && f.LibraryBase(instance) == "typing.NamedTuple"
	for i, field := range declared {
		if given := instance.Fields.Get(field.Name); isTuple && given != nil {
			instance.Set(strconv.Itoa(i), given)
		}
		if instance.Fields.Get(field.Name) == nil && c.Args.Rest.IsTainted() {
			instance.Set(field.Name, f.Member(c.Args.Rest.Taints(), field.Name, c.At))
		}
	}
	if instance.IsTainted {
		f.hooks.Schemas.Constructed(f, instance, c.At)
	}
	self := instance.Option()
	f.CallBack(f.methodsNamed(&self, "__post_init__", c.At), c.At)
}

// namedTuple makes a list whose items are fields too. Their names come as one text, or as a list.
func (f *Frame) namedTuple(given value.Value, c *Call) value.Value {
	names := strings.Fields(strings.ReplaceAll(given.Only(value.Text).Literal(), ",", " "))
	if list := given.First(value.List); list != nil {
		for _, name := range list.Object.Items {
			names = append(names, name.Literal())
		}
	}
	f.steps -= len(names)
	tuple := f.NewList(c.At)
	tuple.Fields = value.NewFields()
	for i, name := range names {
		tuple.Fields.Put(name, c.Args.Argument(i, name).OrAnything())
		tuple.Items = append(tuple.Items, tuple.Fields.Get(name))
	}
	return tuple.Value()
}

// specimen returns an instance that was made without knowing the constructor's arguments.
func (f *Frame) specimen(class *value.Object) value.Value {
	if class.Specimen == nil {
		class.Specimen = value.Anything // while it is being made
		fresh := f.newFrameIn(f.Scope, class.Site.Module.Language)
		class.Specimen = fresh.instantiate(class, f.CallWithUnknownArguments(class.Site))
	}
	return class.Specimen
}

// WithOwner gives an instance to each method among some functions that has none.
func (f *Frame) WithOwner(functions value.Value) value.Value {
	return functions.Changed(func(o *value.Option) {
		if owner := o.Object.Owner; owner != nil && o.Self == nil && o.Object.Code.Binding == ir.Instance {
			o.Self = f.specimen(owner)[0].Object
		}
	})
}
