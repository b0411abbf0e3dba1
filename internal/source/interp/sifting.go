package interp

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/value"
)

// A registry sifts its candidates by their names and kinds. Such tests are answered exactly while the program sets up,
// and the arm that they rule out is not run, so that a helper is not taken for a tool.

func (e *Engine) sifted(answer bool) value.Value {
	e.isSifting = true
	return decided(answer, false)
}

// runsDeadArms reports whether the condition that was just evaluated has both its arms run, whatever its value.
func (f *Frame) runsDeadArms() bool {
	if !f.isSettingUp || !f.isSifting {
		return f.isSettingUp
	}
	hasOverloads := slices.ContainsFunc(f.Scope.Code.Params, func(p ir.Param) bool { return p.Kind == ir.Rest })
	return f.unrolling == 0 && !hasOverloads
}

// siftBy answers a test if all the options give one answer, and returns nil otherwise.
func (f *Frame) siftBy(v value.Value, test func(*value.Option) value.Truth) value.Value {
	answer := value.Maybe
	for i := range v {
		o := &v[i]
		if o.Kind <= value.Tainted || o.Kind == value.Nothing || o.Kind == value.Pending || strings.Contains(o.Text, ir.Unread) {
			return nil
		}
		own := test(o)
		if own == value.Maybe || i > 0 && own != answer {
			return nil
		}
		answer = own
	}
	return f.sifted(answer == value.Yes)
}

func (f *Frame) siftByKind(v value.Value, kinds ...value.Kind) value.Value {
	return f.siftBy(v, func(o *value.Option) value.Truth { return value.TruthOf(slices.Contains(kinds, o.Kind)) })
}

// isFixed reports whether a value is one constant that no setting changes.
func isFixed(v value.Value) bool { return v.IsOneConstant() && !v[0].IsDefault }

// compared answers whether two known things are the same, or one is in a list. It returns nil if they are not known.
func (f *Frame) compared(n *ir.Node, left, right value.Value) value.Value {
	if !f.isSettingUp || len(left) != 1 || len(right) != 1 {
		return nil
	}
	op, a, b := n.Op, &left[0], &right[0]
	switch {
	case op == ir.Equal && a.Kind == value.Class && b.Kind == value.Class:
		return f.sifted(a.Object == b.Object)
	case op == ir.Equal && namesModule(a) && namesModule(b):
		return f.sifted(a.Text == b.Text)
	case op == ir.Equal && a.Kind == value.External && strings.HasSuffix(a.Text, ".__module__") && namesModule(b):
		return f.sifted(false)
	case op == ir.Equal && f.rounds > 1 && isRowAgainstLiteral(n.Args[0], a, b):
		return f.sifted(a.Text == b.Text)
	case f.rounds == 1 || a.Kind != value.Text || !isFixed(left):
	case op == ir.Equal && isFixed(right):
		f.isSifting = true
	case op == ir.In && b.Kind == value.List && b.Object.Site.Op == ir.List && b.Object.Version == 0:
		f.isSifting = true
	}
	return nil
}

// isRowAgainstLiteral reports whether a field of a table's row is compared with a literal, where no setting changes either.
func isRowAgainstLiteral(written *ir.Node, field, literal *value.Option) bool {
	return (isData(field) || isKindField(written)) && field.IsLiteral() && literal.IsLiteral() && !literal.IsDefault
}

// isKindField reports whether a field is named like one that says what sort of thing a row is, which no setting changes.
func isKindField(n *ir.Node) bool {
	name := strings.ToLower(n.Text)
	return n.Op == ir.Member && (strings.HasSuffix(name, "type") || strings.HasSuffix(name, "kind"))
}

// isData reports whether an option is a text from a file of data.
func isData(o *value.Option) bool {
	return o.Kind == value.Text && !o.IsPartial && o.At != nil && o.At.Module != nil && o.At.Module.Body == nil
}

func namesModule(o *value.Option) bool {
	return o.Kind == value.Text && o.At != nil && o.At.Module != nil && o.At.Module.Body != nil && o.At == o.At.Module.Body.At
}
