package ir

// mirrored holds each comparison as it reads with its operands swapped.
var mirrored = map[string]string{"==": "==", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}

// Compare lowers ==, !=, <, <=, > and >=. The many ways to ask "is it there" or "is it empty" become one each.
func (b *Builder) Compare(operator string, left, right *Node) *Node {
	if left.Op == Number && right.Op != Number {
		left, right = right, left
		operator = mirrored[operator]
	}
	if right.Op == Number {
		if test := b.idiom(left, operator+right.Text); test != nil {
			return test
		}
	}
	switch operator {
	case "==":
		return b.Node(Equal, left, right)
	case "!=":
		return b.Node(Not, b.Node(Equal, left, right))
	}
	return b.Node(Unknown, left, right)
}

// idiom lowers the comparison of a search or a length with a number, such as ">=0". It returns nil for any other.
func (b *Builder) idiom(left *Node, comparison string) *Node {
	switch {
	case isSearch(left):
		holder, sought := left.Args[0].Args[0], left.Args[1]
		switch comparison {
		case "!=-1", ">-1", ">=0":
			return b.isTrue(b.Node(In, sought, holder))
		case "==-1", "<0":
			return b.Node(Not, b.Node(In, sought, holder))
		case "==0":
			return b.isTrue(b.Method(holder, "startsWith", sought))
		case "!=0":
			return b.Node(Not, b.Method(holder, "startsWith", sought))
		}
	case left.Op == Call && left.Args[0].Op == Member && left.Args[0].Text == "search":
		// The interpreter answers a search for a pattern with a match or with nothing.
		switch comparison {
		case "!=-1", ">-1", ">=0":
			return b.isTrue(left)
		case "==-1", "<0":
			return b.Node(Not, left)
		}
	case isLength(left):
		measured := left.Args[len(left.Args)-1]
		switch comparison {
		case ">0", "!=0", ">=1":
			return b.isTrue(measured)
		case "==0", "<1":
			return b.Node(Not, measured)
		}
	}
	return nil
}

func (b *Builder) isTrue(n *Node) *Node { return b.Node(Not, b.Node(Not, n)) }

func isSearch(n *Node) bool {
	return n.Op == Call && len(n.Args) == 2 && n.Args[0].Op == Member && (n.Args[0].Text == "indexOf" || n.Args[0].Text == "find")
}

func isLength(n *Node) bool {
	if n.Op == Member {
		return n.Text == "length"
	}
	return n.Op == Call && len(n.Args) == 2 && n.Args[0].Op == Name && n.Args[0].Text == "len"
}
