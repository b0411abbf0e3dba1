package interp

import (
	"slices"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

// assign does an ir.Assign or an ir.Declare.
func (f *Frame) assign(op ir.Op, target *ir.Node, v value.Value) {
	if f.isDead {
		return
	}
	f.actions++
	switch target.Op {
	case ir.Name:
		owner := f.Scope
		for op == ir.Assign && owner.Fields.Get(target.Text) == nil && owner.Outer != nil {
			owner = owner.Outer
		}
		if owner == f.Scope {
			f.declare(target.Text, v)
		} else {
			f.store(owner, target.Text, v)
		}
	case ir.Member:
		f.assignField(target.Args[0], value.TextAt(target.Text, target), v)
	case ir.Index:
		f.assignField(target.Args[0], f.Eval(target.Args[1]), v)
	}
}

func (f *Frame) assignField(holder *ir.Node, key, v value.Value) {
	target := f.Eval(holder)
	if host := key.Literal(); (host == "hostname" || host == "host") && holder.Op == ir.Name && v.IsTainted() && isURL(target) {
		f.assign(ir.Assign, holder, value.Join(target, v.Taints().Marked(taint.AsHost|taint.Embedded)))
		return
	}
	isInput := len(target) > 0 && target[0].Kind == value.Tainted && !target[0].Taint.Is(taint.ParsedURL)
	if isInput && holder.Op == ir.Name && key.IsOneConstant() {
		// Input that is given a field becomes a record in front of it.
		overlay := f.NewRecord(holder)
		overlay.AddRest(nil, target.Taints())
		overlay.Set(key[0].Text, v)
		f.assign(ir.Assign, holder, overlay.Value())
		return
	}
	for i := range target {
		switch o := &target[i]; {
		case o.Kind == value.External:
			if key.IsOneConstant() && !v.CarriesTaint() {
				f.assignOption(o, key[0].Text, v)
			}
			if f.isSettingUp {
				f.hooks.Observer.LibraryAssigned(f, o, key, v, holder)
			}
		case o.Kind == value.List:
			f.addItem(o.Object, v)
		case o.Object != nil && o.Kind != value.Pending:
			f.put(o.Object, key, v)
		}
	}
}

// isURL reports whether something that is given a field is a parsed URL. Nothing else that the analysis takes for a text has any.
func isURL(v value.Value) bool {
	return slices.ContainsFunc(v, func(o value.Option) bool { return o.Kind == value.Text || o.IsMarked(taint.ParsedURL) })
}

// put stores a value under each name that a key may be.
func (f *Frame) put(holder *value.Object, key, v value.Value) {
	names := key.Literals()
	if len(names) != len(key) {
		f.noteStore(holder, holder.Rest, v)
		holder.AddRest(key, f.underListedKey(key, v).Under(f.facts))
		return
	}
	f.steps -= len(names) * (1 + len(v)/optionsPerStep)
	for _, name := range names {
		// Code that copies arguments key by key keeps each under its own name.
		f.store(holder, name, v.Retaint(func(t *taint.Taint) {
			if t.Input.Parent == nil && t.Is(taint.InPieces) && len(names) > 1 {
				t.Input = f.Inputs.Field(t.Input, name)
				t.Marks &^= taint.InPieces
			}
		}))
	}
}

// store widens a field. Only x.f = clean(x.f) takes the old taint away.
func (f *Frame) store(holder *value.Object, name string, v value.Value) {
	f.noteStore(holder, holder.Fields.Get(name), v)
	if v.IsTainted() {
		v = v.Under(f.facts)
		isOwnData := !f.isShared(holder) && holder.Kind != value.Module && holder.Code == nil
		if old := holder.Fields.Get(name); isOwnData && old.IsTainted() {
			replaced := v.First(value.Tainted).Taint.Input.Whole()
			holder.Fields.Put(name, old.Where(func(o *value.Option) bool {
				return o.Kind != value.Tainted || o.Taint.Input.Whole() != replaced
			}))
		}
	}
	holder.Add(name, v)
}

// isShared reports whether an object is older than the current entry point's run.
func (e *Engine) isShared(o *value.Object) bool { return o.ID <= e.lastSharedID }

// noteStore counts a store that puts input where another entry point can find it, unless as dangerous input lay there before.
func (e *Engine) noteStore(holder *value.Object, old, v value.Value) {
	if !e.isShared(holder) {
		return
	}
	for _, added := range v.Taints() {
		isCovered := func(o value.Option) bool {
			return o.Kind == value.Tainted && added.Taint.RuledOut.Has(o.Taint.RuledOut)
		}
		if !slices.ContainsFunc(old, isCovered) {
			e.storedInputs++
			return
		}
	}
}

// addItem keeps the order of a list that is being built. One that only collects gets no longer than it must.
func (f *Frame) addItem(list *value.Object, item value.Value) {
	const recentItems = 8
	f.noteStore(list, list.Rest, item)
	item = item.Under(f.factsFor(item))
	recent := list.Items[max(len(list.Items)-recentItems, 0):]
	isLong := len(list.Items) > value.MaxOfKind && item[0].Object == nil
	if !f.isOwnRow(item) && (f.isShared(list) || isLong || item[0].Object != nil && item[0].Repeats(slices.Concat(recent...))) {
		list.AddRest(nil, item)
	} else {
		list.Push(item)
	}
}

// factsFor returns the facts that a value must take along when it is stored.
func (f *Frame) factsFor(v value.Value) *taint.Facts {
	if !v.IsTainted() {
		return nil
	}
	return f.facts
}

// MergeRecords copies the fields of records into one, and returns that.
func (f *Frame) MergeRecords(into *value.Object, sources ...value.Value) value.Value {
	for _, source := range sources {
		for i := range source {
			f.copyFields(into, &source[i], len(source) == 1)
		}
	}
	return into.Value()
}

// copyFields replaces fields if their source is certain, and otherwise widens them.
func (f *Frame) copyFields(into *value.Object, from *value.Option, isCertain bool) {
	switch from.Kind {
	case value.Record, value.Instance, value.Module:
		for _, name := range f.namesOf(from) {
			if f.IsExhausted() {
				return
			}
			held := f.MemberOf(from, name, into.Site)
			f.steps -= 1 + (len(held)+len(into.Fields.Get(name)))/optionsPerStep
			if isCertain {
				into.Set(name, held)
			} else {
				into.Add(name, held)
			}
		}
		into.AddRest(from.Object.Keys, from.Object.Rest)
	case value.Tainted:
		f.steps -= 2 * len(into.Order)
		for _, name := range into.Order {
			into.Add(name, f.memberOfTaint(from, name, into.Site))
		}
		into.AddRest(f.pieces(from.Value(), "keys"), from.Value())
	case value.Unknown, value.External:
		into.AddRest(value.Anything, value.Anything)
	}
}

// putFirst makes the values that a record has been updated with its usual ones, and keeps the old as others.
func putFirst(record *value.Object, changes value.Value) {
	for _, o := range changes.Only(value.Record) {
		for _, name := range o.Object.Order {
			record.Set(name, value.Join(o.Object.Fields.Get(name), record.Fields.Get(name)))
		}
	}
}
