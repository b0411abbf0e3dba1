package script

import (
	"github.com/tdewolff/parse/v2/js"

	"github.com/toolfence/toolfence/internal/source/ir"
)

func (l *lowerer) unary(operator js.TokenType, operand *ir.Node) *ir.Node {
	switch operator {
	case js.AwaitToken:
		return operand
	case js.NotToken:
		return l.Node(ir.Not, operand)
	case js.VoidToken:
		return l.Node(ir.Sequence, operand, l.Node(ir.Nothing))
	case js.TypeofToken:
		return l.Named(ir.Unknown, "typeof", operand)
	case js.PreIncrToken, js.PostIncrToken, js.PreDecrToken, js.PostDecrToken:
		return l.Node(ir.Assign, operand, l.Node(ir.Unknown))
	case js.PosToken:
		return l.Node(ir.Call, l.Named(ir.Global, "Number"), operand)
	case js.NegToken:
		if operand.Op == ir.Number {
			return l.Named(ir.Number, "-"+operand.Text)
		}
	}
	return l.Node(ir.Unknown, operand)
}

func (l *lowerer) binary(operator js.TokenType, left, right *ir.Node) *ir.Node {
	pair := func(op ir.Op) *ir.Node {
		node := l.Node(op, left, right)
		node.Line = left.Line
		return node
	}
	switch operator {
	case js.EqToken:
		return l.assign(left, right)
	case js.AddToken:
		return pair(ir.Add)
	case js.AndToken:
		return pair(ir.And)
	case js.OrToken:
		return pair(ir.Or)
	case js.NullishToken:
		return pair(ir.Coalesce)
	case js.InstanceofToken:
		return l.instanceOf(left, right)
	case js.InToken:
		return pair(ir.In)
	case js.AddEqToken:
		return l.assign(left, pair(ir.Add))
	case js.AndEqToken:
		return l.assign(left, pair(ir.And))
	case js.OrEqToken:
		return l.assign(left, pair(ir.Or))
	case js.NullishEqToken:
		return l.assign(left, pair(ir.Coalesce))
	case js.SubEqToken, js.MulEqToken, js.DivEqToken, js.BitOrEqToken, js.BitAndEqToken:
		return l.assign(left, pair(ir.Unknown))
	case js.EqEqToken, js.EqEqEqToken:
		return l.equality(left, right)
	case js.NotEqToken, js.NotEqEqToken:
		return l.Node(ir.Not, l.equality(left, right))
	case js.LtToken, js.LtEqToken, js.GtToken, js.GtEqToken:
		return l.Compare(operator.String(), left, right)
	}
	return pair(ir.Unknown)
}

// instanceOf is spelled as in Python too. The third argument of issubclass leaves out the class itself.
func (l *lowerer) instanceOf(left, class *ir.Node) *ir.Node {
	if left.Op != ir.Member || left.Text != "prototype" {
		return l.Node(ir.Call, l.Named(ir.Global, "isinstance"), left, class)
	}
	return l.Node(ir.Call, l.Named(ir.Global, "issubclass"), left.Args[0], class, l.Node(ir.True))
}

// equality spells a test of typeof as Python's isinstance.
func (l *lowerer) equality(left, right *ir.Node) *ir.Node {
	if left.Op != ir.Unknown || left.Text != "typeof" || right.Op != ir.Text {
		return l.Compare("==", left, right)
	}
	if right.Text == "undefined" {
		return l.Node(ir.Equal, left.Args[0], l.Node(ir.Nothing))
	}
	return l.Node(ir.Call, l.Named(ir.Global, "isinstance"), left.Args[0], l.Named(ir.Global, right.Text))
}
