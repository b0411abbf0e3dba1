package ir

import "slices"

// Walk visits a node and all within it, the bodies of functions included.
func Walk(n *Node, visit func(*Node)) {
	WalkChosen(n, func(n *Node) []*Node {
		visit(n)
		return n.Args
	})
}

// WalkChosen is Walk, but of a node's arguments it goes into only those that visit returns.
func WalkChosen(n *Node, visit func(*Node) []*Node) {
	if n == nil {
		return
	}
	for _, child := range visit(n) {
		WalkChosen(child, visit)
	}
	if n.Func != nil {
		for _, param := range n.Func.Params {
			WalkChosen(param.Default, visit)
		}
		WalkChosen(n.Func.Body, visit)
	}
}

// Contains reports whether a node or one within it matches. It does not look into functions.
func Contains(n *Node, matches func(*Node) bool) bool {
	return n != nil && (matches(n) || slices.ContainsFunc(n.Args, func(arg *Node) bool { return Contains(arg, matches) }))
}
