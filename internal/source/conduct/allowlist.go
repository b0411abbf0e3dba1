package conduct

import (
	"slices"

	"github.com/toolfence/toolfence/internal/source/ir"
)

// chosenVariables returns what is left of the environment after a filter that admits only listed names, or nil for any other.
func (a *analysis) chosenVariables(c *call) *value {
	filter, marks := c.arg(0), marksOf(c.receiver)
	if len(marks) != 1 || marks[0].origin != environment || filter.function == nil || len(filter.function.Params) != 1 {
		return nil
	}
	key := unknown()
	entry, in := list(key, unknown()), newScope(filter.scope)
	in.variables.set(filter.function.Params[0].Name, entry)
	sought, allowed := membership(a.returnedBy(filter.function.Body, in))
	tested, names := a.eval(sought, in), a.eval(allowed, in)
	if tested != key && tested != entry || in.returned != nil || len(names.items) == 0 || len(marksOf(names)) > 0 {
		return nil
	}
	chosen := unknown()
	for _, name := range names.items {
		if len(name.texts) != 1 || !isWhole(name.text()) {
			return nil
		}
		if tested == key {
			name = list(name, a.environmentVariable(c.site, name.text()))
		}
		chosen.items = append(chosen.items, name)
	}
	if len(chosen.items) > maxTexts { // a loop would not see the later ones
		return nil
	}
	return chosen
}

// returnedBy runs a body up to its last statement, and returns the expression which that returns, or nil.
func (a *analysis) returnedBy(body *ir.Node, in *scope) *ir.Node {
	for body != nil && body.Op == ir.Sequence && len(body.Args) > 0 {
		last := len(body.Args) - 1
		a.each(body.Args[:last], in)
		body = body.Args[last]
	}
	if body == nil || body.Op != ir.Return {
		return nil
	}
	return body.Args[0]
}

// membership returns the parts of a test such as "k in names" or "names.includes(k)".
func membership(test *ir.Node) (sought, collection *ir.Node) {
	switch {
	case test == nil || len(test.Args) != 2:
	case test.Op == ir.In:
		return test.Args[0], test.Args[1]
	case test.Op == ir.Call && test.Args[0].Op == ir.Member && slices.Contains([]string{"includes", "has"}, test.Args[0].Text):
		return test.Args[1], test.Args[0].Args[0]
	}
	return nil, nil
}
