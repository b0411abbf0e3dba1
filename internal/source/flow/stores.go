package flow

import (
	"github.com/toolfence/toolfence/internal/source/ir"
)

func (f *frame) assignField(holder *ir.Node, key, v value) {
	target := f.eval(holder)
	if holder.Op == ir.Name && len(target) > 0 && target[0].kind == tainted && key.isOneConstant() && !target[0].taint.is(parsedURL) {
		// Input that is given a field becomes a record in front of it.
		overlay := f.newObject(record, holder)
		overlay.addRest(nil, target.only(tainted))
		overlay.set(key[0].text, v)
		f.assign(&ir.Node{Op: ir.Assign, Args: []*ir.Node{holder}}, overlay.value())
		return
	}
	for _, o := range target {
		switch {
		case o.kind == external:
			f.assignToLibrary(&o, key, v, holder)
		case o.kind == list:
			f.addItem(o.object, v)
		case o.object != nil && o.kind != pending:
			f.put(o.object, key, v)
		}
	}
}

func (f *frame) put(o *object, key, v value) {
	if names := key.literals(); len(names) == len(key) {
		for _, name := range names {
			// Code that copies arguments key by key keeps each under its own name.
			f.store(o, name, v.retaint(func(t *taint) {
				if t.input.parent == nil && t.is(inPieces) && len(names) > 1 {
					t.input, t.marks = f.child(t.input, name, false), t.marks&^inPieces
				}
			}))
		}
	} else {
		f.noteStore(o, v)
		o.addRest(key, v.under(f.facts))
	}
}

// store widens a field. Only x.f = clean(x.f) takes the old taint away.
func (f *frame) store(o *object, name string, v value) {
	f.noteStore(o, v)
	if v.has(tainted) {
		v = v.under(f.facts)
	}
	if old := o.fields[name]; old.has(tainted) && v.has(tainted) && o.id > f.firstOfEntry && o.kind != module && o.code == nil {
		o.fields[name] = old.where(func(was *option) bool {
			return was.kind != tainted || was.taint.input.whole() != v.first(tainted).taint.input.whole()
		})
	}
	o.add(name, v)
}

// noteStore records that input now lies where another tool can find it.
func (f *frame) noteStore(o *object, v value) {
	f.hasStoredInput = f.hasStoredInput || o.id <= f.firstOfEntry && v.has(tainted)
}

// mergeRecords copies the fields of records into one.
func (f *frame) mergeRecords(into *object, sources ...value) value {
	for _, source := range sources {
		for i := range source {
			switch o := &source[i]; o.kind {
			case record, instance, module:
				for _, name := range f.namesOf(o) {
					if held := f.memberOf(o, name, into.site); len(source) == 1 {
						into.set(name, held)
					} else {
						into.add(name, held)
					}
				}
				into.addRest(o.object.keys, o.object.rest)
			case tainted:
				for _, name := range into.order {
					into.add(name, f.memberOfTaint(o, name, into.site))
				}
				into.addRest(f.pieces(value{*o}, "keys"), value{*o})
			case unknown, external:
				into.addRest(anything, anything)
			}
		}
	}
	return into.value()
}
