package flow

import (
	"slices"

	"github.com/toolfence/toolfence/internal/source/ir"
)

// withCallback returns nil for a method that takes none.
func (f *frame) withCallback(name string, v, callback value, at *ir.Node) value {
	onEach := func(use func(element, result value)) {
		f.repeat(f.roundsOver(v), func(element value) {
			if v.has(record) && name == "forEach" {
				use(element, f.callBack(callback, at, f.index(element, value{{kind: number, text: "1"}}, at), f.index(element, value{{kind: number, text: "0"}}, at)))
			} else {
				use(element, f.callBack(callback, at, element, anything))
			}
		})
	}
	made := f.newList(at)
	var answers value
	switch name {
	case "then":
		return f.callBack(callback, at, v)
	case "catch", "finally":
		f.merge(false, f.try(nil, func() value { return f.callBack(callback, at, anything) }), f.try(nil, func() value { return nil }))
		return v
	case "forEach":
		onEach(func(value, value) {})
		return none
	case "map":
		if v[0].truth == no {
			return v
		}
		onEach(func(_, result value) { made.push(asMany(result, v)) })
		return value{{kind: list, object: made, truth: v[0].truth}}
	case "flatMap":
		onEach(func(_, result value) { f.extend(made, result) })
		return made.value()
	case "reduce":
		return join(f.callBack(callback, at, anything, f.elements(v).orAnything()), anything)
	case "some", "every":
		onEach(func(_, result value) { answers = f.accumulate(answers, result, name == "every") })
		return answers.changed(func(o *option) {
			if o.truth == truthOf(name == "every") {
				o.facts = both(o.facts, f.comparedWith(v))
			}
		}).orAnything()
	case "filter", "find":
		onEach(func(element, result value) {
			if kept := f.sideOf(result, yes); kept.options != nil {
				made.push(asMany(element.under(kept.facts), v))
			}
			answers = f.accumulate(answers, result, false)
		})
		noneKept := f.sideOf(answers, no).facts
		if name == "find" {
			return append(slices.Clip(f.elements(made.value())), option{kind: nothing, truth: no, facts: noneKept})
		}
		made.version++
		return value{{kind: list, object: made, truth: yes}, {kind: list, object: f.newList(at), truth: no, facts: noneKept}}
	}
	return nil
}

// asMany marks what was made of each element of the caller's list as being as many.
func asMany(result, from value) value {
	if o := from.first(tainted); o != nil || from[0].kind == list && from[0].object.hasSpread() {
		return result.marked(spread)
	}
	return result
}

// accumulate joins the answers for one more element. Where all must agree, their facts add up.
func (f *frame) accumulate(answers, next value, allMustBe bool) value {
	if answers == nil {
		return f.not(f.not(next))
	}
	agreed, other := truthOf(allMustBe), truthOf(!allMustBe)
	all, one := booleanOf(allMustBe), booleanOf(!allMustBe)
	all.facts = both(f.sideOf(answers, agreed).facts, f.sideOf(next, agreed).facts)
	one.facts = f.sideOf(join(answers, next), other).facts
	return value{all, one}
}
