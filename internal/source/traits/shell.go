package traits

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/toolfence/toolfence/internal/lazy"
	"github.com/toolfence/toolfence/internal/source/lang"
)

var shellInterpreter = lazy.Regexp(`^#!.*\b(?:ba|z|k|da)?sh\b`)

// plainCommands only steer a script, or reshape text.
var plainCommands = strings.Fields(`: [ $ basename break cat cd column continue cut date diff dirname echo exit false fmt grep head jq ls
	mkdir mktemp paste printf pwd read return set shift sleep sort tail test tr true uniq unset wc which`)

// wrappers start the command that follows them.
var wrappers = []string{"sudo", "env", "exec", "nohup", "command", "xargs", "time"}

// launchers do what their next word says.
var launchers = strings.Fields(`npx bunx uvx npm pnpm yarn pip pip3 pipx uv brew apt apt-get git gh docker python python3 node sh bash`)

// readShell takes in a script that begins on a given line of the file. Of each command it keeps the words that say what runs.
func (f *file) readShell(text string, first int) {
	var script *syntax.File
	if !lang.HasDeepBrackets([]byte(text)) {
		script, _ = syntax.NewParser().Parse(strings.NewReader(text), "") // examples with <placeholders> do not parse
	}
	if script == nil {
		script = &syntax.File{}
	}
	// Whatever the parser has not reached is read as text.
	for i, line := range strings.Split(text, "\n") {
		if i >= int(script.End().Line()) && !commentLine().MatchString(line) {
			f.readLiteral(line, first+i)
		}
	}
	var functions []string
	syntax.Walk(script, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.FuncDecl:
			if n.Name != nil {
				functions = append(functions, n.Name.Value)
			}
		case *syntax.Word:
			f.readLiteral(spellParts(n.Parts), first+int(n.Pos().Line())-1)
		case *syntax.ParamExp:
			if n.Param != nil && n.Param.Value == strings.ToUpper(n.Param.Value) {
				f.addVariable(n.Param.Value, first+int(n.Pos().Line())-1)
			}
		case *syntax.CallExpr:
			if command := headOf(n.Args); command != "" && !slices.Contains(functions, command) {
				f.addCommand(command, first+int(n.Pos().Line())-1)
			}
		}
		return true
	})
}

// headOf returns a command's program, with what it is told to start or install. It is empty for a plain command.
func headOf(args []*syntax.Word) string {
	var head []string
	for _, arg := range args {
		word := spellParts(arg.Parts)
		switch {
		case head == nil && slices.Contains(plainCommands, word):
			return ""
		case strings.HasPrefix(word, "-"):
			continue
		}
		head = append(head, word)
		leadsOn := slices.Contains(wrappers, word) || slices.Contains(launchers, path.Base(word))
		if !leadsOn && !slices.Contains(head, "install") && !slices.Contains(head, "add") {
			break
		}
	}
	return strings.Join(head, " ")
}

func spellParts(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			text.WriteString(p.Value)
		case *syntax.SglQuoted:
			text.WriteString(p.Value)
		case *syntax.DblQuoted:
			text.WriteString(spellParts(p.Parts))
		case *syntax.ParamExp, *syntax.CmdSubst:
			text.WriteString(unknown)
		}
	}
	return text.String()
}
