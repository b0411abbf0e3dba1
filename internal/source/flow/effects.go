package flow

import (
	"cmp"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/models"
)

// effects holds the first place at which each action is taken, whatever the input.
type effects [catalog.Deletes + 1]*catalog.Effect

func (e *effects) take(more effects) {
	for action, effect := range more {
		e[action] = cmp.Or(e[action], effect)
	}
}

func (f *frame) noteEffect(action catalog.Action, at *ir.Node, program string) {
	var one effects
	one[action] = &catalog.Effect{Place: placeOf(at), Action: action, Program: program}
	f.takeEffects(one, "")
}

func (f *frame) noteRunning(sink models.Sink, script value, at *ir.Node) {
	switch sink {
	case models.Shell:
		var program string
		if o := script.first(text); o != nil {
			program, _, _ = strings.Cut(strings.TrimSpace(o.text), " ")
		}
		f.noteEffect(catalog.RunsShell, at, strings.Trim(program, hole+`"'`))
	case models.Code:
		f.noteEffect(catalog.RunsCode, at, "")
	}
}

// takeEffects counts effects towards the running function, and towards the tool that it serves.
func (f *frame) takeEffects(more effects, tool string) {
	if more == (effects{}) || f.entry == nil || f.guesses > 0 {
		return
	}
	f.effects.take(more)
	if tool = cmp.Or(f.entry.name, tool, f.facts.toolName()); tool != "" && f.entry.kind == catalog.Tool {
		all := f.effectsOf[tool]
		all.take(more)
		f.effectsOf[tool] = all
	}
}
