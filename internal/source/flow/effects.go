package flow

import (
	"cmp"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/models"
)

// effects holds the nearest place at which each action is taken.
type effects [catalog.Deletes + 1]effect

type effect struct {
	*catalog.Effect
	// calls is how many calls away it is, or 0 if it is the caller's input that is acted on.
	calls int
}

// A file that is written further away than this, and without input, is housekeeping such as a token cache.
const farthestChange = 3

func (e *effects) take(more effects) {
	for action, next := range more {
		if next.Effect != nil && (e[action].Effect == nil || next.calls < e[action].calls) {
			e[action] = next
		}
	}
}

// seenFromCaller returns the effects one call further away.
func (e effects) seenFromCaller() effects {
	for action := range e {
		if e[action].calls > 0 {
			e[action].calls++
		}
		if e[action].calls > farthestChange && catalog.Action(action) >= catalog.Writes {
			e[action] = effect{}
		}
	}
	return e
}

func (f *frame) noteEffect(action catalog.Action, at *ir.Node, program string, calls int) {
	var one effects
	one[action] = effect{&catalog.Effect{Place: placeOf(at), Action: action, Program: program}, calls}
	f.effects.take(one)
	f.credit(one, "")
}

func (f *frame) noteChange(action catalog.Action, c *call) {
	calls := 1
	if given := join(c.receiver, f.joinAll(c.args.items)).first(tainted); given != nil && !given.taint.input.origin.isHeader() {
		calls = 0
	}
	f.noteEffect(action, c.at, "", calls)
}

func (f *frame) noteStatement(query value, at *ir.Node) {
	if o := query.first(text); o != nil {
		switch verb, _, _ := strings.Cut(strings.TrimSpace(o.text), " "); strings.ToLower(verb) {
		case "insert", "update", "alter":
			f.noteEffect(catalog.Writes, at, "", farthestChange-1)
		case "delete", "drop", "truncate":
			f.noteEffect(catalog.Deletes, at, "", farthestChange-1)
		}
	}
}

func (f *frame) noteRunning(sink models.Sink, script value, at *ir.Node) {
	switch sink {
	case models.Shell:
		var program string
		if o := script.first(text); o != nil {
			program, _, _ = strings.Cut(strings.TrimSpace(o.text), " ")
		}
		f.noteEffect(catalog.RunsShell, at, strings.Trim(program, hole+`"'`), 1)
	case models.Code:
		f.noteEffect(catalog.RunsCode, at, "", 1)
	}
}

// takeEffects counts the effects of a call towards the running function.
func (f *frame) takeEffects(ofCall effects, tool string) {
	if ofCall != (effects{}) && f.guesses == 0 {
		f.effects.take(ofCall.seenFromCaller())
		f.credit(ofCall, tool)
	}
}

// credit counts effects towards a tool, in the function that is that tool's own.
func (f *frame) credit(done effects, tool string) {
	if f.entry == nil || f.entry.kind != catalog.Tool || f.guesses > 0 {
		return
	}
	if f.entry.name != "" && f.depth == 0 {
		tool = f.entry.name
	} else if tool = cmp.Or(tool, f.facts.toolName()); f.entry.name != "" || f.inheritsTool {
		return
	}
	if all := f.effectsOf[tool]; tool != "" {
		all.take(done)
		f.effectsOf[tool] = all
	}
}
