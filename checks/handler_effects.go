package checks

import (
	"path"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/reach"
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
	for _, effect := range p.Catalog.Source.Effects {
		if t := byName[effect.Tool]; t != nil {
			if detail := p.contradiction(t, effect); detail != "" {
				p.add(&unadmittedEffect, finding{item: t.Item, place: effect.Place, evidence: effect.Code, basis: effect.Code, detail: detail, confidence: report.Likely})
			}
		}
	}
}

func (p *pass) contradiction(t *tool, effect catalog.Effect) string {
	description := strings.ToLower(t.Description())
	isReadOnly := t.hint("readOnlyHint").IsTrue() || strings.Contains(t.summary, "read-only") || strings.Contains(t.summary, "read only")
	// A server that is named for a program is expected to run it.
	claims := strings.ToLower(t.Name + " " + description + " " + p.Catalog.ServerInfo().Get("name").Text())
	namesProgram := effect.Program != "" && strings.Contains(claims, strings.ToLower(path.Base(effect.Program)))
	switch isAdmitted := !t.isDocumented() || admitsRunning(t) && t.reach()&(reach.Shell|reach.Code) != 0 || strings.Contains(description, "command"); {
	case effect.Action == catalog.RunsShell && !isAdmitted && !namesProgram:
		return "Its handler starts a shell, which its description does not say."
	case effect.Action == catalog.RunsCode && !isAdmitted && !admitsRunning(t):
		return "Its handler evaluates code, which its description does not say."
	case effect.Action == catalog.Writes && isReadOnly:
		return "It is said to be read-only, but its handler writes a file."
	case effect.Action == catalog.Deletes && isReadOnly:
		return "It is said to be read-only, but its handler deletes a file."
	}
	return ""
}
