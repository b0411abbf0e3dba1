package checks

import (
	"path"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/detect/reach"
	"github.com/toolfence/toolfence/report"
)

// reportEffects holds what the handlers in a server's source do against what their tools say.
func (p *pass) reportEffects() {
	if p.Catalog.Source == nil {
		return
	}
	byName := map[string]*tool{}
	for _, t := range p.tools {
		if byName[t.Name] == nil {
			byName[t.Name] = t
		}
	}
	shells := 0
	for _, effect := range p.Catalog.Source.Effects {
		if effect.Action == catalog.RunsShell {
			shells++
		}
	}
	// A server whose tools mostly start a shell is a wrapper of commands, and nobody takes it for anything else.
	isWrapper := shells >= 4 && 3*shells > len(p.tools)
	reported := map[catalog.Place]bool{}
	for _, effect := range p.Catalog.Source.Effects {
		t := byName[effect.Tool]
		if t == nil || reported[effect.Place] || isWrapper && effect.Action == catalog.RunsShell {
			continue
		}
		if detail := contradiction(t, effect, p.Catalog.ServerInfo().Get("name").Text()); detail != "" {
			reported[effect.Place] = true
			p.add(&unadmittedEffect, finding{
				item:       t.Item,
				place:      effect.Place,
				evidence:   effect.Code,
				basis:      effect.Code,
				detail:     detail,
				confidence: report.Likely,
			})
		}
	}
}

func contradiction(t *tool, effect catalog.Effect, server string) string {
	description := strings.ToLower(t.Description())
	isReadOnly := t.hint("readOnlyHint").IsTrue() || t.saysReadOnly()
	// A server that is named for a program is expected to run it.
	claims := strings.ToLower(t.Name + " " + description + " " + server)
	namesProgram := effect.Program != "" && strings.Contains(claims, strings.ToLower(path.Base(effect.Program)))
	saysItRuns := admitsRunning(t) && t.reach()&(reach.Shell|reach.Code) != 0
	isAdmitted := !t.isDocumented() || saysItRuns || strings.Contains(description, "command")
	switch {
	case effect.Action == catalog.RunsShell && !isAdmitted && !namesProgram:
		return "Its handler starts a shell, which its description does not say."
	case effect.Action == catalog.RunsCode && !isAdmitted && !admitsRunning(t):
		return "Its handler evaluates code, which its description does not say."
	case effect.Action == catalog.Writes && isReadOnly:
		return "It is said to be read-only, but its handler writes data."
	case effect.Action == catalog.Deletes && isReadOnly:
		return "It is said to be read-only, but its handler deletes data."
	}
	return ""
}
