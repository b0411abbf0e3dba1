package source

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/source/conduct"
	"github.com/toolfence/toolfence/internal/source/setup"
	"github.com/toolfence/toolfence/internal/source/tree"
	"github.com/toolfence/toolfence/internal/substr"
)

// addEntries keeps the settings of a file, and hands the commands among them on to be analysed.
func (p *project) addEntries(f *file, entries []setup.Entry) {
	const maxEntries = 1000
	if len(entries) > maxEntries {
		f.Fault = "it has more than 1,000 hooks and risky settings"
		entries = entries[:maxEntries]
	}
	for _, entry := range entries {
		entry.File = p.shown(f.Path)
		entry.Line = max(entry.Line, 1)
		entry.IsUsersOwn = f.Skill == "" && f.Plugin == ""
		switch {
		case entry.IsPrompt:
			p.addPrompt(entry)
		case entry.IsContained:
			p.addScript(f, entry.Line, entry.Language, entry.Value, conduct.WhenFollowed)
		case entry.Language != "":
			p.addHookCommand(&entry, f, entry.Line, entry.Value, 0)
		}
		p.settings = append(p.settings, entry)
	}
}

// maxHookDepth is how many scripts deep a hook is followed.
const maxHookDepth = 3

func (p *project) addHookCommand(hook *setup.Entry, f *file, line int, command string, depth int) {
	p.addScript(f, line, hook.Language, command, conduct.FromHook)
	concern, isCommon := setup.ConcernOf(command)
	hook.Suspect(concern, isCommon)
	if depth == 0 && substr.HasAny(command, []string{"echo ", "printf "}) {
		p.addPrompt(*hook) // the model is shown what many hooks print
	}
	for _, script := range p.references(f, command) {
		p.addHookScript(hook, script, depth)
	}
	if names := setup.PackageScriptsIn(command); len(names) > 0 && depth == 0 {
		p.addPackageScripts(hook, p.find(path.Join(projectOf(f.Path), "package.json")), names)
	}
}

// addPackageScripts follows a command such as npm run setup.
func (p *project) addPackageScripts(hook *setup.Entry, manifest *file, names []string) {
	if manifest == nil || !p.loadText(manifest) {
		return
	}
	if manifest.packageScripts == nil {
		root, _ := datum.JSON([]byte(manifest.text)) // npm runs nothing from a file that it cannot parse
		manifest.packageScripts = cmp.Or(root.Get("scripts"), &datum.Node{})
	}
	for _, script := range manifest.packageScripts.All() {
		if slices.Contains(names, script.Key) {
			p.addHookCommand(hook, manifest, script.Line, script.Text, 1)
		}
	}
}

// addPrompt has a setting's text judged as a part of a document, in which it keeps its line.
func (p *project) addPrompt(entry setup.Entry) {
	text := strings.ReplaceAll(entry.Value, "\n", " ")
	prompts := p.prompts[entry.File]
	if len(prompts) < entry.Line {
		prompts = append(prompts, make([]string, entry.Line-len(prompts))...)
	}
	prompts[entry.Line-1] += text + " "
	p.prompts[entry.File] = prompts
}

// addProgram adds a file that is a hook because of where it lies.
func (p *project) addProgram(f *file) {
	hook := setup.Entry{Setting: catalog.Setting{Name: path.Base(f.Path), Value: f.Path}}
	p.addHookScript(&hook, reference{file: f}, 0)
	p.addEntries(f, []setup.Entry{hook})
}

// addHookScript takes note of a file that a hook names, and of those that a shell script names in turn.
func (p *project) addHookScript(hook *setup.Entry, script reference, depth int) {
	language := cmp.Or(script.CommandLanguage, script.language)
	if script.Role == tree.Code {
		language = script.Language.Name
	}
	if language == "" && (script.Role == tree.Prose || script.Role == tree.Data) {
		return
	}
	script.markNamed()
	if depth == 0 {
		hook.Named = append(hook.Named, script.Path)
	}
	if language == "" || hook.Scripts[p.shown(script.Path)] || !p.loadText(script.file) {
		return
	}
	if hook.Scripts == nil {
		hook.Scripts = map[string]bool{}
	}
	hook.Scripts[p.shown(script.Path)] = true
	if !script.isRunByHook {
		script.isRunByHook = true
		p.addScript(script.file, 1, language, script.text, conduct.FromHook)
		if language == conduct.Shell {
			script.scripts = p.references(script.file, script.text)
			script.concern = setup.ConcernOfScript(script.text)
		}
	}
	hook.Suspect(script.concern, false)
	if depth < maxHookDepth {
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
			if entry.Kind == catalog.Hook && isDoneBy(entry, m, perLine[entry.Place] > 1) {
				entry.Suspect("runs the code that malicious-code/"+string(m.Harm)+" reports", m.Unsure)
			}
		}
		for _, name := range entry.Named {
			if f := p.byPath[name]; f.Fault != "" || f.unread != "" {
				entry.Suspect("runs "+p.shown(name)+", which was not read", true)
			}
		}
		entry.Value = masked(entry.Value)
		source.Settings = append(source.Settings, entry.Setting)
	}
}

func isDoneBy(hook setup.Entry, m catalog.Misdeed, sharesLine bool) bool {
	return slices.ContainsFunc(m.Steps, func(step catalog.Step) bool {
		isInCommand := step.File == hook.File && step.Line >= hook.Line && step.Line <= hook.Line+strings.Count(hook.Value, "\n")
		return hook.Scripts[step.File] || isInCommand && (!sharesLine || strings.Contains(masked(hook.Value), m.Code))
	})
}
