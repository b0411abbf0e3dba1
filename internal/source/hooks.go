package source

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/source/conduct"
	"github.com/toolfence/toolfence/internal/source/setup"
	"github.com/toolfence/toolfence/internal/source/tree"
)

// addEntries keeps the settings of a file, and hands the commands among them on to be analysed.
func (p *project) addEntries(f *file, entries []setup.Entry) {
	for _, entry := range entries {
		entry.File = p.shown(f.Path)
		entry.Line = max(entry.Line, 1)
		entry.IsUsersOwn = f.Skill == "" && f.Plugin == ""
		switch {
		case entry.IsContained:
			p.addScript(f, entry.Line, entry.Language, entry.Value, conduct.WhenFollowed)
		case entry.Language != "":
			p.addScript(f, entry.Line, entry.Language, entry.Value, conduct.FromHook)
			if concern, isCommon := setup.ConcernOf(entry.Value); concern != "" && entry.Kind == catalog.Hook {
				entry.Concern, entry.Unsure = concern, isCommon
			}
			for _, script := range p.references(f, entry.Value) {
				p.addHookScript(&entry, script, 0)
			}
		}
		p.settings = append(p.settings, entry)
	}
}

// addProgram adds a file that is a hook because of where it lies.
func (p *project) addProgram(f *file) {
	hook := setup.Entry{Setting: catalog.Setting{Name: path.Base(f.Path), Value: f.Path}}
	p.addHookScript(&hook, reference{file: f}, 0)
	p.addEntries(f, []setup.Entry{hook})
}

// addHookScript takes note of a file that a hook names, and of those that a shell script names in turn.
func (p *project) addHookScript(hook *setup.Entry, script reference, depth int) {
	const maxDepth = 3
	language := cmp.Or(script.CommandLanguage, script.language)
	if script.Role == tree.Code {
		language = script.Language.Name
	}
	if language == "" && (script.Role == tree.Prose || script.Role == tree.Data) {
		return
	}
	script.markNamed()
	if language == "" || slices.Contains(hook.Scripts, p.shown(script.Path)) || !p.loadText(script.file) {
		return
	}
	hook.Scripts = append(hook.Scripts, p.shown(script.Path))
	if !script.isRunByHook {
		script.isRunByHook = true
		p.addScript(script.file, 1, language, script.text, conduct.FromHook)
		if language == conduct.Shell {
			script.scripts = p.references(script.file, script.text)
		}
	}
	if depth < maxDepth {
		for _, next := range script.scripts {
			p.addHookScript(hook, next, depth+1)
		}
	}
}

// addSettings must follow addMisdeeds, since a hook is not harmless if its code is not.
func (p *project) addSettings(source *catalog.Source) {
	perLine := map[catalog.Place]int{}
	for _, entry := range p.settings {
		perLine[entry.Place]++
	}
	for _, entry := range p.settings {
		for _, m := range source.Misdeeds {
			isWorse := entry.Concern == "" || entry.Unsure && !m.Unsure
			if entry.Kind == catalog.Hook && isWorse && isDoneBy(entry, m, perLine[entry.Place] > 1) {
				entry.Concern, entry.Unsure = "runs the code that malicious-code/"+string(m.Harm)+" reports", m.Unsure
			}
		}
		entry.Value = masked(entry.Value)
		source.Settings = append(source.Settings, entry.Setting)
	}
}

func isDoneBy(hook setup.Entry, m catalog.Misdeed, sharesLine bool) bool {
	return slices.ContainsFunc(m.Steps, func(step catalog.Step) bool {
		isInCommand := step.File == hook.File && step.Line >= hook.Line && step.Line <= hook.Line+strings.Count(hook.Value, "\n")
		return slices.Contains(hook.Scripts, step.File) || isInCommand && (!sharesLine || strings.Contains(masked(hook.Value), m.Code))
	})
}
