package flow

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/source/interp"
	"github.com/toolfence/toolfence/internal/source/models"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

// argumentVector lays out the words of a command, whether they come as a list or one by one.
func argumentVector(args []value.Value) (words []value.Value) {
	for _, arg := range args {
		for _, o := range arg.Only(value.List) {
			words = append(words, o.Object.Contents()...)
		}
		word := arg.Only(value.Text, value.Tainted, value.Unknown, value.External)
		if word != nil && (!arg.Has(value.List) || word.IsTainted()) {
			words = append(words, word)
		}
	}
	return words
}

func usesShell(f *interp.Frame, call *interp.Call) bool {
	setting := call.Args.Keyword("shell")
	for _, arg := range call.Args.Items {
		if options := arg.Only(value.Record); options != nil {
			setting = value.Join(setting, f.Member(options, "shell", call.At))
		}
	}
	return slices.ContainsFunc(setting, func(o value.Option) bool { return o.Truth == value.Yes })
}

// checkProcess judges the start of a program, with or without a shell.
func (a *analysis) checkProcess(f *interp.Frame, model *models.Model, call *interp.Call) {
	args := []value.Value{f.Selected(model, call)}
	if model.Arguments[0] == models.AllArguments {
		args = call.Args.Items
	}
	words := argumentVector(args)
	if len(words) == 0 {
		return
	}
	if usesShell(f, call) {
		line := f.JoinWith(call.At, value.TextAt(" ", call.At), f.NewList(call.At, words...).Value())
		a.checkScript(f, models.Shell, line, call)
		return
	}
	a.reach(f, use{sink: models.Process}, words[0], call)
	// sudo, env and their like put the real program further on.
	for i, word := range words {
		if program := programOf(f, word); program != nil && (i == 0 || program.Operands != models.Path) {
			a.checkArguments(f, program, words[i+1:], call)
			return
		}
	}
	a.checkArguments(f, &models.Program{}, words[1:], call)
}

func (a *analysis) checkScript(f *interp.Frame, sink models.Sink, script value.Value, call *interp.Call) {
	a.noteScript(f, sink, script, call.At)
	a.reach(f, use{sink: sink}, script, call)
}

func programOf(f *interp.Frame, word value.Value) *models.Program {
	for _, o := range word {
		if o.Kind == value.External && o.Text == "sys.executable" {
			return f.Models.Program("python")
		}
		if program := f.Models.Program(o.Text); o.Kind == value.Text && program != nil {
			return program
		}
	}
	return nil
}

// checkWrapper judges a library's wrapper of git, whose methods are named after its subcommands.
func (a *analysis) checkWrapper(f *interp.Frame, call *interp.Call) {
	subcommand := value.TextAt(models.LastOf(call.Name), call.At)
	words := append([]value.Value{subcommand}, argumentVector(call.Args.Items)...)
	a.checkArguments(f, f.Models.Program("git"), words, call)
}

// isCommandLine tells a word that is a command from one that may name a host.
func isCommandLine(word value.Value) bool {
	return slices.ContainsFunc(word, func(o value.Option) bool {
		return o.Kind == value.Text && strings.Contains(o.Text, " ") || o.Taint != nil && isNamedFor(o.Taint, models.Shell)
	})
}

// checkArguments looks for input among a program's arguments that the program would take for an option or a script.
func (a *analysis) checkArguments(f *interp.Frame, program *models.Program, words []value.Value, call *interp.Call) {
	hasHarmfulOptions := program.HasHarmfulOptions && program.Subcommands == nil
	previous := ""
	for i, word := range words {
		// The word may be the value of the option before it.
		isValue := strings.HasPrefix(previous, "-") && !strings.Contains(previous, "=") && !slices.Contains(program.Switches, previous)
		isOperand := !isValue || previous == "--"
		switch {
		case slices.Contains(program.Script, previous):
			a.checkScript(f, program.Runs, word, call)
		case program.RunsOperands && i > 0 && isOperand && isCommandLine(word):
			a.reach(f, use{sink: program.Runs}, word, call)
		case program.Operands != "" && isOperand:
			operands := word.Taints().Where(func(o *value.Option) bool { return isNamedFor(o.Taint, program.Operands) })
			a.reach(f, use{sink: program.Operands, isUnsure: true}, operands, call)
		}
		if previous == "--" || previous == "--end-of-options" {
			return
		}
		options := word.Taints().Where(func(o *value.Option) bool {
			if o.Taint.Is(taint.Spread) {
				return hasHarmfulOptions || o.Taint.Is(taint.InWords)
			}
			return hasHarmfulOptions && !isValue
		})
		a.reach(f, use{sink: models.Option, isUnsure: true}, options, call)

		previous = word.Literal()
		if word.IsTainted() {
			previous = ""
		}
		hasHarmfulOptions = hasHarmfulOptions || slices.Contains(program.Subcommands, previous)
	}
}
