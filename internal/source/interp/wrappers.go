package interp

import (
	"slices"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/value"
)

// guardsItsSubject reports whether a decorator's wrapper tests an argument, and then plainly calls the function that it wraps.
// Callers are given such a wrapper, since it hides nothing and may be a guard.
func guardsItsSubject(wrapper, subject value.Value) bool {
	if !wrapper.Is(value.Function) || !subject.Is(value.Function) || subject[0].Object.Owner != nil {
		return false
	}
	closure := wrapper[0].Object
	isParameter := func(n *ir.Node) bool {
		return n.Op == ir.Name && slices.ContainsFunc(closure.Code.Params, func(p ir.Param) bool {
			return p.Name == n.Text && p.Kind == ir.Single
		})
	}
	callsSubject := func(n *ir.Node) bool {
		if n.Op != ir.Call || n.Args[0].Op != ir.Name {
			return false
		}
		callee := closure.Outer.Fields.Get(n.Args[0].Text)
		return callee.Is(value.Function) && callee[0].Object == subject[0].Object
	}
	steps := closure.Code.Body.Args
	at := slices.IndexFunc(steps, func(step *ir.Node) bool { return step.Op == ir.Return && ir.Contains(step, callsSubject) })
	return at > 0 && slices.ContainsFunc(steps[:at], func(step *ir.Node) bool { return ir.Contains(step, isParameter) })
}
