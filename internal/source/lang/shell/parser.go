// Package shell is the front end for sh, bash and zsh.
package shell

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"runtime"

	"mvdan.cc/sh/v3/syntax"

	"github.com/toolfence/toolfence/internal/source/ir"
)

// Language describes shell scripts to the analysis.
var Language = &ir.Language{Name: "shell"}

// What only a shell does is lowered to a call of one of these Globals. But for Command, each decides where the
// commands in its arguments read and write.
const (
	Command  = "%command"  // words
	Pipe     = "%pipe"     // left, right
	Capture  = "%capture"  // commands, whose output is the value
	AsFile   = "%as-file"  // commands, whose output is in the file that the value names
	Redirect = "%redirect" // commands, then a Field for each redirection, whose key is one of those below
)

// The redirections.
const (
	FromFile = "<"
	FromText = "<<"
	ToFile   = ">"
)

// Arguments is the variable that holds $1, $2 and the rest as a list.
const Arguments = "@"

// Parser lowers shell scripts.
type Parser struct{}

// Lower returns the module for a script. A shell runs a script up to its first error, and a person who follows a
// document goes on after it. So a line that cannot be parsed is left out, and the rest is returned with the error.
func (Parser) Lower(path string, text []byte) (*ir.Module, error) {
	const maxRestarts = 64
	l := &lowerer{Builder: ir.NewBuilder(path, Language)}
	body := l.Node(ir.Sequence)
	for restarts := 0; len(text) > 0 && restarts < maxRestarts; restarts++ {
		text = l.untilError(text, body)
	}
	module, err := l.Finish(func() *ir.Node { return body })
	return module, cmp.Or(err, l.firstError)
}

type lowerer struct {
	ir.Builder
	// linesBefore counts the lines before the text that is being parsed.
	linesBefore int
	firstError  error
}

// untilError adds statements to a body. It returns the text after the first line of a statement that is not valid.
func (l *lowerer) untilError(text []byte, body *ir.Node) (rest []byte) {
	statements, isWhole := parse(text, syntax.LangBash)
	if !isWhole && l.firstError == nil {
		if asZsh, isZsh := parse(text, syntax.LangZsh); isZsh {
			statements, isWhole = asZsh, true
		}
	}
	end := 0
	for _, statement := range statements {
		body.Args = append(body.Args, l.statement(statement))
		end = min(int(statement.End().Offset()), len(text))
	}
	if isWhole {
		return nil
	}
	_, rest, _ = bytes.Cut(bytes.TrimLeft(text[end:], " \t\n"), []byte("\n"))
	l.linesBefore += bytes.Count(text[:len(text)-len(rest)], []byte("\n"))
	if l.firstError == nil {
		l.firstError = fmt.Errorf("it is not valid in a shell from line %d, and was read only in part", max(l.linesBefore, 1))
	}
	return rest
}

func parse(text []byte, dialect syntax.LangVariant) (statements []*syntax.Stmt, isWhole bool) {
	isWhole = true
	for statement, err := range syntax.NewParser(syntax.Variant(dialect)).StmtsSeq(shallowReader{bytes.NewReader(text)}) {
		if isWhole = isWhole && err == nil; isWhole {
			statements = append(statements, statement)
		}
	}
	return statements, isWhole
}

// shallowReader ends the input of a parser that has recursed too far. The parser asks for a kilobyte at a time.
type shallowReader struct{ io.Reader }

func (r shallowReader) Read(p []byte) (int, error) {
	const maxFrames = 20 * ir.MaxDepth
	var beyond [1]uintptr
	if runtime.Callers(maxFrames, beyond[:]) > 0 {
		return 0, ir.ErrTooDeep
	}
	return r.Reader.Read(p)
}

func (l *lowerer) at(n syntax.Node) { l.Line = l.linesBefore + int(n.Pos().Line()) }

func (l *lowerer) form(name string, args ...*ir.Node) *ir.Node {
	call := l.Node(ir.Call, l.Named(ir.Global, name))
	call.Args = append(call.Args, args...)
	return call
}
