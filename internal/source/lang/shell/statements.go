package shell

import (
	"mvdan.cc/sh/v3/syntax"

	"github.com/toolfence/toolfence/internal/source/ir"
)

func (l *lowerer) block(statements []*syntax.Stmt) *ir.Node {
	block := l.Node(ir.Sequence)
	for _, statement := range statements {
		block.Args = append(block.Args, l.statement(statement))
	}
	return block
}

func (l *lowerer) statement(s *syntax.Stmt) *ir.Node {
	if s == nil || !l.Enter() {
		return l.Node(ir.Nothing)
	}
	defer l.Leave()
	l.at(s)
	command := l.command(s.Cmd)
	var redirections []*ir.Node
	for _, r := range s.Redirs {
		redirections = append(redirections, l.redirection(r)...)
	}
	if redirections == nil {
		return command
	}
	l.at(s)
	return l.form(Redirect, append([]*ir.Node{command}, redirections...)...)
}

func (l *lowerer) redirection(r *syntax.Redirect) []*ir.Node {
	field := func(kind string, word *syntax.Word) *ir.Node {
		return l.Node(ir.Field, l.Named(ir.Text, kind), l.word(word))
	}
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		return []*ir.Node{l.Node(ir.Field, l.Named(ir.Text, FromText), l.hereDocument(r))}
	case syntax.WordHdoc:
		return []*ir.Node{field(FromText, r.Word)}
	case syntax.RdrIn, syntax.DplIn:
		return []*ir.Node{field(FromFile, r.Word)}
	case syntax.RdrInOut:
		return []*ir.Node{field(FromFile, r.Word), field(ToFile, r.Word)}
	}
	if target := r.Word.Lit(); r.N != nil && r.N.Value == "2" || r.Op == syntax.DplOut && (target == "1" || target == "2") {
		return nil
	}
	return []*ir.Node{field(ToFile, r.Word)}
}

func (l *lowerer) command(command syntax.Command) *ir.Node {
	switch c := command.(type) {
	case *syntax.CallExpr:
		steps := l.assignments(c.Assigns)
		if len(c.Args) > 0 {
			call := l.form(Command)
			call.Args = append(call.Args, l.words(c.Args)...)
			steps.Args = append(steps.Args, call)
		}
		return steps
	case *syntax.DeclClause:
		if c.Variant.Value == "export" && len(c.Args) == 1 && c.Args[0].Name == nil && c.Args[0].Value.Lit() == "-p" {
			return l.form(Command, l.Named(ir.Text, "env"))
		}
		return l.assignments(c.Args)
	case *syntax.BinaryCmd:
		if c.Op == syntax.Pipe || c.Op == syntax.PipeAll {
			return l.form(Pipe, l.statement(c.X), l.statement(c.Y))
		}
		return l.Node(ir.If, l.statement(c.X), l.statement(c.Y), l.Node(ir.Nothing))
	case *syntax.Block:
		return l.block(c.Stmts)
	case *syntax.Subshell:
		return l.block(c.Stmts)
	case *syntax.IfClause:
		branches := l.Node(ir.Sequence)
		for ; c != nil; c = c.Else {
			branches.Args = append(branches.Args, l.Node(ir.If, l.block(c.Cond), l.block(c.Then), l.Node(ir.Nothing)))
		}
		return branches
	case *syntax.CaseClause:
		branches := l.Node(ir.Sequence, l.word(c.Word))
		for _, item := range c.Items {
			branches.Args = append(branches.Args, l.Node(ir.If, l.Node(ir.Unknown), l.block(item.Stmts), l.Node(ir.Nothing)))
		}
		return branches
	case *syntax.WhileClause:
		return l.While(l.block(c.Cond), l.block(c.Do))
	case *syntax.ForClause:
		if loop, ok := c.Loop.(*syntax.WordIter); ok && loop.Name != nil {
			return l.Named(ir.Loop, loop.Name.Value, l.Node(ir.List, l.words(loop.Items)...), l.block(c.Do))
		}
		return l.While(l.Node(ir.Unknown), l.block(c.Do))
	case *syntax.FuncDecl:
		if c.Name != nil {
			function := l.Function(c.Name.Value, func(f *ir.Function) {
				f.Params = []ir.Param{{Name: Arguments, Kind: ir.Rest}}
				f.Body = l.statement(c.Body)
			})
			return l.Node(ir.Declare, l.Named(ir.Name, FunctionName(c.Name.Value)), function)
		}
	case *syntax.TimeClause:
		return l.statement(c.Stmt)
	case *syntax.CoprocClause:
		return l.statement(c.Stmt)
	case *syntax.TestClause, *syntax.ArithmCmd, *syntax.LetClause:
		return l.substitutionsIn(c)
	}
	return l.Node(ir.Nothing)
}

// FunctionName returns the variable that holds a function. A shell keeps the two kinds of name apart.
func FunctionName(name string) string { return name + "()" }

func (l *lowerer) assignments(assignments []*syntax.Assign) *ir.Node {
	steps := l.Node(ir.Sequence)
	for _, a := range assignments {
		if a.Name == nil || a.Naked {
			steps.Args = append(steps.Args, l.word(a.Value))
			continue
		}
		name, value := l.Named(ir.Name, a.Name.Value), l.word(a.Value)
		if a.Array != nil {
			value = l.Node(ir.List)
			for _, element := range a.Array.Elems {
				value.Args = append(value.Args, l.word(element.Value))
			}
		}
		if a.Append {
			value = l.Node(ir.Add, name, value)
		}
		steps.Args = append(steps.Args, l.Node(ir.Assign, name, value))
	}
	return steps
}

// substitutionsIn keeps the commands that a test or a calculation runs.
func (l *lowerer) substitutionsIn(n syntax.Node) *ir.Node {
	steps := l.Node(ir.Sequence)
	syntax.Walk(n, func(inner syntax.Node) bool {
		substitution, ok := inner.(*syntax.CmdSubst)
		if ok {
			steps.Args = append(steps.Args, l.form(Capture, l.block(substitution.Stmts)))
		}
		return !ok
	})
	steps.Args = append(steps.Args, l.Node(ir.Unknown))
	return steps
}
