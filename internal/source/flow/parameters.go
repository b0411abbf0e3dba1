package flow

import (
	"github.com/toolfence/toolfence/internal/source/ir"
)

func (f *frame) bindParameters(callee *option, c *call) {
	code, args := callee.object.code, c.args
	items := args.items
	if callee.self != nil {
		f.scope.set(ir.This, callee.self.value())
		if f.language == ir.Python {
			items = append([]value{callee.self.value()}, items...)
		}
	}
	named := map[string]bool{}
	for i, p := range code.Params {
		var v value
		switch named[p.Name] = true; {
		case p.Kind == ir.Rest:
			v, items = f.newList(p.At, items[min(i, len(items)):]...).value(), nil
		case p.Kind == ir.Keywords:
			v = f.otherKeywords(args, named, p.At)
		case i < len(items):
			v = items[i]
		case args.fields[p.Name] != nil:
			v = args.fields[p.Name]
		case args.rest != nil:
			v = f.member(args.rest, p.Name, p.At)
		case len(items) > 0 && items[len(items)-1][0].kind == tainted && items[len(items)-1][0].taint.is(spread):
			v = f.elements(items[len(items)-1])
		}
		f.scope.set(p.Name, f.parameter(p, v, code, c.at))
	}
}

func (f *frame) parameter(p ir.Param, v value, code *ir.Function, from *ir.Node) value {
	if isOmitted := v == nil || f.language == ir.Script && v.has(nothing); isOmitted && p.Default != nil {
		v = join(v.where(func(o *option) bool { return o.kind != nothing }), f.eval(p.Default))
	} else if v == nil && f.language == ir.Script {
		v = none
	}
	if code.Name == "" || from == code.At {
		return f.typed(v.orAnything(), p.Type)
	}
	return f.typed(v.orAnything(), p.Type).retaint(func(t *taint) { t.addStep(from, "is passed to "+code.Name) })
}

func (f *frame) otherKeywords(args *object, named map[string]bool, at *ir.Node) value {
	others := f.newObject(record, at)
	for _, name := range args.order {
		if !named[name] {
			others.set(name, args.fields[name])
		}
	}
	others.addRest(args.keys, args.rest)
	return others.value()
}

// withBound puts the arguments that bind or partial fixed before those of a call.
func (f *frame) withBound(closure, args *object) *object {
	all := f.newList(args.site, closure.items...)
	f.mergeRecords(all, closure.keys)
	for _, item := range args.items {
		all.push(item)
	}
	for _, name := range args.order {
		all.set(name, args.fields[name])
	}
	all.addRest(args.keys, args.rest)
	return all
}
