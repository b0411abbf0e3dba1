package flow

import (
	"slices"

	"github.com/toolfence/toolfence/internal/source/ir"
)

// resultUse is what a function does with the result of one of its calls, as far as the names of its variables show.
type resultUse struct {
	call *ir.Node
	// holders are the variables that hold something made from the result.
	holders    map[string]bool
	isReturned bool
	// exitLines are those of the tests of it that may leave the function.
	exitLines []int32
}

func followResult(function *ir.Function, call *ir.Node) *resultUse {
	r := &resultUse{call: call, holders: map[string]bool{}}
	r.follow(function.Body)
	return r
}

func (r *resultUse) decidesBefore(n *ir.Node) bool {
	return slices.ContainsFunc(r.exitLines, func(line int32) bool { return line < n.Line })
}

// follow goes through a node in the order in which it runs. It reports whether the node uses the result, and whether it exits.
func (r *resultUse) follow(n *ir.Node) (uses, exits bool) {
	if n == nil {
		return false, false
	}
	usesFirst := false
	for i, arg := range n.Args {
		argUses, argExits := r.follow(arg)
		uses, exits = uses || argUses, exits || argExits
		if i == 0 && argUses {
			usesFirst = true
			if n.Op == ir.Loop {
				r.holders[n.Text] = true
			}
		}
	}
	switch n.Op {
	case ir.Name:
		uses = r.holders[n.Text]
	case ir.Declare, ir.Assign, ir.Call:
		// A call may put it into its receiver.
		if uses && (n.Op != ir.Call || n.Args[0].Op == ir.Member) {
			r.hold(n.Args[0])
		}
	case ir.Return, ir.Yield, ir.Throw:
		r.isReturned = r.isReturned || uses
		exits = true
	case ir.If:
		if usesFirst && exits {
			r.exitLines = append(r.exitLines, n.Line)
		}
	}
	if n == r.call {
		// Its result may go to a callback, which is not followed.
		r.isReturned = r.isReturned || slices.ContainsFunc(n.Args, func(arg *ir.Node) bool { return arg.Op == ir.Func })
		return true, exits
	}
	if n.Op == ir.Call && uses && n.Args[0].Op == ir.Member && slices.Contains([]string{"forEach", "then"}, n.Args[0].Text) {
		r.isReturned = true
	}
	return uses, exits
}

// hold marks the variable that a target is, or is part of.
func (r *resultUse) hold(target *ir.Node) {
	for target.Op == ir.Member || target.Op == ir.Index {
		target = target.Args[0]
	}
	if target.Op == ir.Name {
		r.holders[target.Text] = true
	}
}

// areAlternatives reports whether two nodes stand in different arms of a branch.
func areAlternatives(body, a, b *ir.Node) bool {
	toA, toB := pathTo(body, a), pathTo(body, b)
	var fork *ir.Node
	for len(toA) > 0 && len(toB) > 0 && toA[len(toA)-1] == toB[len(toB)-1] {
		fork, toA, toB = toA[len(toA)-1], toA[:len(toA)-1], toB[:len(toB)-1]
	}
	return fork != nil && fork.Op == ir.If
}

// pathTo returns a node and those around it, from the innermost, or nil if it is not within the root.
func pathTo(root, n *ir.Node) []*ir.Node {
	if root == n {
		return []*ir.Node{n}
	}
	if root != nil {
		for _, arg := range root.Args {
			if path := pathTo(arg, n); path != nil {
				return append(path, root)
			}
		}
	}
	return nil
}
