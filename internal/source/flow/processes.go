package flow

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/source/models"
)

// argumentVector lays out the words of a command, whether they come as a list or one by one.
func (f *frame) argumentVector(args []value) (words []value) {
	for _, arg := range args {
		for _, o := range arg.only(list) {
			words = append(words, o.object.contents()...)
		}
		if plain := arg.only(text, tainted, unknown, external); plain != nil && (!arg.has(list) || plain.has(tainted)) {
			words = append(words, plain)
		}
	}
	return words
}

func (f *frame) usesShell(c *call) bool {
	setting := c.args.fields["shell"]
	for _, arg := range c.args.items {
		if options := arg.only(record); options != nil {
			setting = join(setting, f.member(options, "shell", c.at))
		}
	}
	return slices.ContainsFunc(setting, func(o option) bool { return o.truth == yes })
}

// process judges the start of a program, with or without a shell.
func (f *frame) process(model *models.Model, c *call) {
	args := []value{f.selected(model, c)}
	if model.Arguments[0] == "*" {
		args = c.args.items
	}
	words := f.argumentVector(args)
	if len(words) == 0 {
		return
	}
	if f.usesShell(c) {
		f.runScript(models.Shell, f.joinWith(c.at, textAt(" ", c.at), f.newList(c.at, words...).value()), c)
		return
	}
	f.reach(models.Process, words[0], c, false)
	// sudo, env and their like put the real program further on.
	for i, word := range words {
		if program := f.programOf(word); program != nil && (i == 0 || program.Operands != models.Path) {
			f.options(program, words[i+1:], c)
			return
		}
	}
	f.options(&models.Program{}, words[1:], c)
}

func (f *frame) runScript(sink models.Sink, script value, c *call) {
	f.noteRunning(sink, script, c.at)
	f.reach(sink, script, c, false)
}

func (f *frame) programOf(word value) *models.Program {
	for _, o := range word {
		if o.kind == external && o.text == "sys.executable" {
			return f.models.Program("python")
		} else if program := f.models.Program(o.text); o.kind == text && program != nil {
			return program
		}
	}
	return nil
}

// options looks for input among a program's arguments that the program would take for an option or a script.
// The program is nil for a library's wrapper of one with harmful options.
func (f *frame) options(program *models.Program, words []value, c *call) {
	if program == nil {
		program = f.models.Program("git")
		words = append([]value{textAt(models.LastOf(c.name), c.at)}, words...)
	}
	isHarmful, previous := program.HasHarmfulOptions && program.Subcommands == nil, ""
	for _, word := range words {
		isValue := strings.HasPrefix(previous, "-") && !strings.Contains(previous, "=") && !slices.Contains(program.Switches, previous)
		if slices.Contains(program.Script, previous) {
			f.runScript(program.Runs, word, c)
		} else if program.Operands != "" && (!isValue || previous == "--") {
			f.reach(program.Operands, word.where(func(o *option) bool { return o.kind == tainted && o.taint.isNamedFor(program.Operands) }), c, true)
		}
		if previous == "--" || previous == "--end-of-options" {
			return
		}
		f.reach(models.Option, word.where(func(o *option) bool {
			return o.kind == tainted && (o.taint.is(spread) && o.taint.is(inWords) || isHarmful && (o.taint.is(spread) || !isValue))
		}), c, true)
		if previous = word.literal(); len(word) > 1 && word.has(tainted) {
			previous = ""
		}
		isHarmful = isHarmful || slices.Contains(program.Subcommands, previous)
	}
}
