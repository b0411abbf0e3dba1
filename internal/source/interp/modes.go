package interp

import (
	"slices"

	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/value"
)

// noteMode marks the input on the side of a condition where the server has no folder. The condition must test a module's
// variable that the server itself sets to a text in some of its modes, so that no operator has to ask for that.
func (f *Frame) noteMode(test *ir.Node, condition value.Value) value.Value {
	missing := value.No
	for test.Op == ir.Not || test.Op == ir.Equal && test.Args[1].Op == ir.Nothing {
		missing = value.TruthOf(missing == value.No)
		test = test.Args[0]
	}
	if test.Op != ir.Name || f.isSettingUp || f.Scope.Fields.Get(test.Text) != nil || len(condition) < 2 || condition.IsTainted() {
		return condition
	}
	folder := f.Lookup(test.Text)
	isLeftOut := slices.ContainsFunc(folder, func(o value.Option) bool { return o.Kind == value.Nothing && !o.IsDefault })
	if !isLeftOut || !slices.ContainsFunc(folder, func(o value.Option) bool { return o.Kind == value.Text && o.Truth == value.Yes }) {
		return condition
	}
	var inputs value.Value
	for _, p := range f.Scope.Code.Params {
		inputs = value.Join(inputs, f.Scope.Fields.Get(p.Name).Taints())
	}
	withoutFolder := inputs.RulesOut(hazard.FolderGiven)
	return condition.Each(func(o *value.Option) value.Value {
		if o.Truth == missing {
			return o.Value().Under(withoutFolder)
		}
		return o.Value()
	})
}
