package script

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"github.com/toolfence/toolfence/internal/source/ir"
)

func (l *lowerer) expression(expression js.IExpr) *ir.Node {
	if expression == nil || !l.Enter() {
		return l.Node(ir.Nothing)
	}
	defer l.Leave()
	switch e := expression.(type) {
	case *js.Var:
		return l.variable(e)
	case *js.LiteralExpr:
		return l.literal(*e)
	case *js.GroupExpr:
		return l.expression(e.X)
	case *js.TemplateExpr:
		return l.template(e)
	case *js.DotExpr:
		if _, isMeta := e.X.(*js.ImportMetaExpr); isMeta && e.Y.String() == "glob" {
			return l.Named(ir.Global, "import.meta.glob")
		}
		object := l.expression(e.X)
		if name, ok := e.Y.(js.LiteralExpr); ok {
			l.reach(name.Data)
		}
		return l.Named(ir.Member, e.Y.String(), object)
	case *js.IndexExpr:
		return l.Node(ir.Index, l.expression(e.X), l.expression(e.Y))
	case *js.CallExpr:
		return l.call(ir.Call, e.X, &e.Args)
	case *js.NewExpr:
		return l.call(ir.New, e.X, e.Args)
	case *js.ArrayExpr:
		list := l.Node(ir.List)
		for _, element := range e.List {
			list.Args = append(list.Args, l.spreadIf(element.Spread, element.Value))
		}
		return list
	case *js.ObjectExpr:
		return l.record(e)
	case *js.UnaryExpr:
		return l.unary(e.Op, l.expression(e.X))
	case *js.BinaryExpr:
		return l.binary(e.Op, l.expression(e.X), l.expression(e.Y))
	case *js.CondExpr:
		return l.Node(ir.If, l.expression(e.Cond), l.expression(e.X), l.expression(e.Y))
	case *js.CommaExpr:
		steps := l.Node(ir.Sequence)
		for _, step := range e.List {
			steps.Args = append(steps.Args, l.expression(step))
		}
		return steps
	case *js.YieldExpr:
		return l.Node(ir.Yield, l.expression(e.X))
	case *js.VarDecl:
		return l.declarations(e)
	case *js.ArrowFunc:
		return l.function("", ir.Lexical, e.Params, e.Body.List)
	case *js.FuncDecl:
		return l.declared(e.Name, func(name string) *ir.Node { return l.function(name, ir.Instance, e.Params, e.Body.List) })
	case *js.MethodDecl:
		return l.method(e)
	case *js.ClassDecl:
		return l.declared(e.Name, func(name string) *ir.Node { return l.class(name, e) })
	}
	return l.Node(ir.Unknown)
}

var keywordOps = map[js.TokenType]ir.Op{js.TrueToken: ir.True, js.FalseToken: ir.False, js.NullToken: ir.Nothing}

func (l *lowerer) literal(e js.LiteralExpr) *ir.Node {
	l.reach(e.Data)
	switch written := string(e.Data); {
	case e.TokenType == js.StringToken:
		return l.Named(ir.Text, escapes.Unescape(written[1:len(written)-1]))
	case js.IsNumeric(e.TokenType):
		return l.Named(ir.Number, written)
	case e.TokenType == js.RegExpToken:
		return l.Named(ir.Pattern, written)
	case e.TokenType == js.ThisToken:
		return l.Named(ir.Name, ir.This)
	case e.TokenType == js.SuperToken:
		return l.Node(ir.Call, l.Named(ir.Global, "super"))
	case e.TokenType == js.ImportToken:
		return l.Named(ir.Name, "require")
	}
	return l.Node(keywordOps[e.TokenType])
}

// Any other tag, such as sql or $, gets the values apart from the text, and is trusted to quote them.
var textTags = []string{"dedent", "outdent", "raw", "stripIndent", "stripIndents", "oneLine", "endent", "md", "markdown"}

func (l *lowerer) template(e *js.TemplateExpr) *ir.Node {
	tag := l.expression(e.Tag)
	whole := l.Node(ir.Concat)
	text := func(token []byte, closing string) {
		l.reach(token)
		written := strings.TrimSuffix(string(token[1:]), closing)
		if e.Tag == nil || tag.Text != "raw" {
			written = escapes.Unescape(written)
		}
		whole.Args = append(whole.Args, l.Named(ir.Text, written))
	}
	for _, part := range e.List {
		text(part.Value, "${")
		whole.Args = append(whole.Args, l.expression(part.Expr))
	}
	text(e.Tail, "`")
	whole.Line = whole.Args[0].Line
	if e.Tag != nil && !slices.Contains(textTags, tag.Text) {
		whole.Op = ir.Unknown
	}
	return whole
}

func (l *lowerer) spreadIf(isSpread bool, e js.IExpr) *ir.Node {
	if isSpread {
		return l.Node(ir.Spread, l.expression(e))
	}
	return l.expression(e)
}

func (l *lowerer) call(op ir.Op, target js.IExpr, args *js.Args) *ir.Node {
	callee := l.expression(target)
	if literal, ok := target.(*js.LiteralExpr); ok && literal.TokenType == js.SuperToken {
		callee = l.Named(ir.Member, "constructor", callee)
	}
	call := l.Node(op, callee)
	if args != nil {
		for _, arg := range args.List {
			call.Args = append(call.Args, l.spreadIf(arg.Rest, arg.Value))
		}
	}
	switch name := strings.TrimRight(callee.Text, "0123456789"); {
	case callee.Op != ir.Name:
	case name == "require" && len(call.Args) > 1 && call.Args[1].Op == ir.Text:
		return l.Import(call.Args[1].Text)
	case name == "__decorateClass" && len(call.Args) > 2:
		// This is how esbuild writes decorators: their list, the class or prototype, and a method's name.
		decorated := call.Args[2]
		if len(call.Args) > 3 {
			decorated = l.Node(ir.Index, decorated, call.Args[3])
		}
		return l.Node(ir.Decorate, append([]*ir.Node{decorated}, call.Args[1].Args...)...)
	}
	return call
}

func (l *lowerer) key(name *js.PropertyName) *ir.Node {
	switch {
	case name == nil:
		return l.Node(ir.Unknown)
	case name.Computed != nil:
		return l.expression(name.Computed)
	case name.Literal.TokenType == js.StringToken:
		return l.literal(name.Literal)
	}
	l.reach(name.Literal.Data)
	return l.Named(ir.Text, string(name.Literal.Data))
}

func (l *lowerer) record(e *js.ObjectExpr) *ir.Node {
	record := l.Node(ir.Record)
	for _, property := range e.List {
		var field *ir.Node
		switch _, isMethod := property.Value.(*js.MethodDecl); {
		case property.Spread:
			field = l.Node(ir.SpreadFields, l.expression(property.Value))
		case isMethod && property.Name == nil:
			method := l.expression(property.Value)
			field = l.Node(ir.Field, l.Named(ir.Text, nameOfFunction(method)), method)
		default:
			field = l.Node(ir.Field, l.propertyKey(property), l.expression(property.Value))
		}
		record.Args = append(record.Args, field)
	}
	return record
}

// propertyKey leaves the cursor before a shorthand property, whose one token is its value too.
func (l *lowerer) propertyKey(property js.Property) *ir.Node {
	if v, ok := property.Value.(*js.Var); ok && (property.Name == nil || property.Name.IsIdent(v.Data)) {
		return l.Named(ir.Text, string(v.Data))
	}
	return l.key(property.Name)
}

func nameOfFunction(n *ir.Node) string {
	if n.Func == nil {
		return ""
	}
	return n.Func.Name
}
