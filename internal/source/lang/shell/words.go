package shell

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/lang"
)

var quotedEscapes = strings.NewReplacer(`\"`, `"`, `\$`, `$`, "\\`", "`", `\\`, `\`)

func (l *lowerer) words(words []*syntax.Word) (lowered []*ir.Node) {
	for _, word := range words {
		lowered = append(lowered, l.word(word))
	}
	return lowered
}

func (l *lowerer) word(word *syntax.Word) *ir.Node {
	if word == nil {
		return l.Named(ir.Text, "")
	}
	return l.parts(word.Parts, withoutBackslashes)
}

func (l *lowerer) hereDocument(r *syntax.Redirect) *ir.Node {
	if r.Hdoc == nil {
		return l.Named(ir.Text, "")
	}
	if isQuoted := r.Word.Lit() == ""; isQuoted {
		return l.Named(ir.Text, r.Hdoc.Lit())
	}
	return l.parts(r.Hdoc.Parts, quotedEscapes.Replace)
}

func withoutBackslashes(text string) string {
	pieces := strings.Split(text, `\\`)
	for i, piece := range pieces {
		pieces[i] = strings.ReplaceAll(piece, `\`, "")
	}
	return strings.Join(pieces, `\`)
}

func (l *lowerer) parts(parts []syntax.WordPart, unescape func(string) string) *ir.Node {
	if !l.Enter() {
		return l.Node(ir.Unknown)
	}
	defer l.Leave()
	whole := l.Node(ir.Concat)
	for _, part := range parts {
		whole.Args = append(whole.Args, l.part(part, unescape))
	}
	if len(whole.Args) == 1 {
		return whole.Args[0]
	}
	return whole
}

func (l *lowerer) part(part syntax.WordPart, unescape func(string) string) *ir.Node {
	switch p := part.(type) {
	case *syntax.Lit:
		return l.Named(ir.Text, unescape(p.Value))
	case *syntax.SglQuoted:
		if p.Dollar {
			return l.Named(ir.Text, lang.Escapes{HasBell: true, KeepsUnknown: true}.Unescape(p.Value))
		}
		return l.Named(ir.Text, p.Value)
	case *syntax.DblQuoted:
		return l.parts(p.Parts, quotedEscapes.Replace)
	case *syntax.CmdSubst:
		if len(p.Stmts) == 1 && p.Stmts[0].Cmd == nil && len(p.Stmts[0].Redirs) == 1 { // $(<file)
			return l.form(Capture, l.form(Command, l.Named(ir.Text, "cat"), l.word(p.Stmts[0].Redirs[0].Word)))
		}
		return l.form(Capture, l.block(p.Stmts))
	case *syntax.ProcSubst:
		return l.form(AsFile, l.block(p.Stmts))
	case *syntax.ParamExp:
		return l.parameter(p)
	}
	return l.substitutionsIn(part)
}

func (l *lowerer) parameter(p *syntax.ParamExp) *ir.Node {
	if p.Param == nil || p.Length {
		return l.Node(ir.Unknown)
	}
	variable := l.Named(ir.Name, p.Param.Value)
	if position, err := strconv.Atoi(p.Param.Value); err == nil {
		variable = l.Element(l.Named(ir.Name, Arguments), position-1)
	}
	switch {
	case p.Excl:
		return l.Node(ir.Index, l.Named(ir.Global, "os.environ"), variable)
	case p.Exp == nil:
		return variable
	}
	switch p.Exp.Op {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
		return l.Node(ir.Coalesce, variable, l.word(p.Exp.Word))
	case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
		return l.word(p.Exp.Word)
	}
	return variable
}
