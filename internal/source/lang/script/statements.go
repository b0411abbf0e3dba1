package script

import (
	"slices"

	"github.com/tdewolff/parse/v2/js"

	"github.com/toolfence/toolfence/internal/source/ir"
)

// block puts first the functions that it declares, as they can be called from anywhere in it.
func (l *lowerer) block(statements []js.IStmt) *ir.Node {
	var hoisted, rest []*ir.Node
	for _, statement := range statements {
		_, isFunction := statement.(*js.FuncDecl)
		if export, ok := statement.(*js.ExportStmt); ok {
			_, isFunction = export.Decl.(*js.FuncDecl)
		}
		lowered := l.statement(statement)
		if isFunction {
			hoisted = append(hoisted, lowered)
		} else {
			rest = append(rest, lowered)
		}
	}
	return l.Node(ir.Sequence, append(hoisted, rest...)...)
}

func (l *lowerer) statement(statement js.IStmt) *ir.Node {
	if !l.Enter() {
		return l.Node(ir.Nothing)
	}
	defer l.Leave()
	switch s := statement.(type) {
	case *js.ExprStmt:
		return l.expression(s.Value)
	case *js.VarDecl:
		return l.expression(s)
	case *js.FuncDecl:
		return l.expression(s)
	case *js.ClassDecl:
		return l.expression(s)
	case *js.BlockStmt:
		if s != nil {
			return l.block(s.List)
		}
	case *js.IfStmt:
		return l.branches(s)
	case *js.ForStmt:
		start := l.expression(s.Init)
		condition := l.Node(ir.Unknown, l.expression(s.Cond))
		step := l.expression(s.Post)
		if counter, list := l.counted(s, step); list != nil {
			positions := l.Named(ir.Unknown, ir.Positions, list)
			round := l.Node(ir.If, condition, l.statement(s.Body), l.Node(ir.Break))
			return l.Node(ir.Sequence, start, l.Named(ir.Loop, counter, positions, round))
		}
		return l.Node(ir.Sequence, start, l.While(condition, l.Node(ir.Sequence, step, l.statement(s.Body))))
	case *js.WhileStmt:
		return l.While(l.expression(s.Cond), l.statement(s.Body))
	case *js.DoWhileStmt:
		return l.While(l.Node(ir.Unknown), l.Node(ir.Sequence, l.statement(s.Body), l.expression(s.Cond)))
	case *js.ForOfStmt:
		return l.loop(s.Init, func() *ir.Node { return l.expression(s.Value) }, s.Body)
	case *js.ForInStmt:
		keys := func() *ir.Node { return l.Method(l.Named(ir.Global, "Object"), "keys", l.expression(s.Value)) }
		return l.loop(s.Init, keys, s.Body)
	case *js.SwitchStmt:
		return l.cases(s)
	case *js.TryStmt:
		body := l.statement(s.Body)
		handler := l.Node(ir.Throw, l.Node(ir.Nothing))
		if s.Catch != nil {
			handler = l.Node(ir.Sequence, l.bind(s.Binding, l.Node(ir.Unknown)), l.statement(s.Catch))
		}
		return l.Named(ir.Try, ir.CatchesOwn, body, handler, l.statement(s.Finally))
	case *js.ReturnStmt:
		return l.Node(ir.Return, l.expression(s.Value))
	case *js.ThrowStmt:
		return l.Node(ir.Throw, l.expression(s.Value))
	case *js.BranchStmt:
		if s.Type == js.ContinueToken {
			return l.Node(ir.Continue)
		}
		return l.Node(ir.Break)
	case *js.LabelledStmt:
		return l.Node(ir.Switch, l.statement(s.Value))
	case *js.WithStmt:
		return l.Node(ir.Sequence, l.expression(s.Cond), l.statement(s.Body))
	case *js.ImportStmt:
		return l.imports(s)
	case *js.ExportStmt:
		return l.exports(s)
	}
	return l.Node(ir.Nothing)
}

func (l *lowerer) branches(s *js.IfStmt) *ir.Node {
	node := l.Node(ir.If, l.expression(s.Cond), l.statement(s.Body), nil)
	for last := node; ; last = last.Args[2] {
		next, isChained := s.Else.(*js.IfStmt)
		if !isChained {
			last.Args[2] = l.statement(s.Else)
			return node
		}
		last.Args[2] = l.Node(ir.If, l.expression(next.Cond), l.statement(next.Body), nil)
		s = next
	}
}

func (l *lowerer) loop(target js.IExpr, collection func() *ir.Node, body *js.BlockStmt) *ir.Node {
	element := l.Temporary()
	var bound *ir.Node
	if declaration, ok := target.(*js.VarDecl); ok {
		bound = l.bind(declaration.List[0].Binding, element)
	} else {
		bound = l.assign(l.expression(target), element)
	}
	return l.Named(ir.Loop, element.Text, collection(), l.Node(ir.Sequence, bound, l.statement(body)))
}

// counted returns the counter and the list of a loop such as for (let i = 0; i < list.length; i++), or no list.
func (l *lowerer) counted(s *js.ForStmt, step *ir.Node) (counter string, list *ir.Node) {
	test, isTest := s.Cond.(*js.BinaryExpr)
	_, isIncrement := s.Post.(*js.UnaryExpr)
	if !isTest || !isIncrement || test.Op != js.LtToken || step.Op != ir.Assign || step.Args[0].Op != ir.Name {
		return "", nil
	}
	if !isPlain(test.Y) {
		return "", nil
	}
	if bound := l.expression(test.Y); bound.Op == ir.Member && bound.Text == "length" {
		return step.Args[0].Text, bound.Args[0]
	}
	return "", nil
}

// isPlain reports whether an expression is a variable, or a member of one.
func isPlain(e js.IExpr) bool {
	for member, ok := e.(*js.DotExpr); ok; member, ok = e.(*js.DotExpr) {
		e = member.X
	}
	_, isVariable := e.(*js.Var)
	_, isLiteral := e.(*js.LiteralExpr)
	return isVariable || isLiteral
}

// cases becomes a chain of ifs. A case that falls into the next shares that one's body.
func (l *lowerer) cases(s *js.SwitchStmt) *ir.Node {
	type clause struct{ test, body *ir.Node }
	subject := l.Temporary()
	start := l.Node(ir.Declare, subject, l.expression(s.Init))
	clauses := make([]clause, len(s.List))
	for i, c := range s.List {
		if c.Cond != nil {
			clauses[i].test = l.Node(ir.Equal, subject, l.expression(c.Cond))
		}
		if len(c.List) > 0 {
			clauses[i].body = l.block(c.List)
		}
	}
	const maxFallThroughs = 3 // the body that a case falls into is evaluated again
	last := l.Node(ir.Sequence)
	chain := last
	following := l.Node(ir.Nothing)
	fallThroughs := 0
	for i, c := range slices.Backward(clauses) {
		switch {
		case c.body == nil:
		case endsFlow(c.body) || fallThroughs == maxFallThroughs:
			following = c.body
			fallThroughs = 0
		default:
			following = l.Node(ir.Sequence, c.body, following)
			fallThroughs++
		}
		isGrouped := c.body == nil && i+1 < len(clauses) && c.test != nil && clauses[i+1].test != nil
		switch {
		case c.test == nil:
			last.Args = []*ir.Node{following}
		case isGrouped:
			chain.Args[0] = l.Node(ir.Or, c.test, chain.Args[0])
		default:
			chain = l.Node(ir.If, c.test, following, chain)
		}
	}
	return l.Node(ir.Sequence, start, l.Node(ir.Switch, chain))
}

func endsFlow(n *ir.Node) bool {
	if n.Op == ir.Sequence && len(n.Args) > 0 {
		return endsFlow(n.Args[len(n.Args)-1])
	}
	return n.Op == ir.Return || n.Op == ir.Throw || n.Op == ir.Break || n.Op == ir.Continue
}
