package checks

import (
	"slices"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/report"
)

var agentSetup = check{
	id:      "agent-setup",
	summary: "Hooks, tasks and settings that run unasked, switch off consent or redirect the model's traffic",
	doc: "Judges the settings, hooks, tasks, subagents and commands of a project, a skill or a plugin, and lists every hook. " +
		"What honest authors often do is medium. A choice in the user's own settings is one step milder than a project's.",
	rules:     []*report.Rule{&riskyHook, &noConsent, &redirection, &hiddenContent, &harmlessHook},
	onCatalog: checkSetup,
}

var (
	riskyHook = report.Rule{
		ID:       "agent-setup/risky-hook",
		Severity: report.High,
		Title:    "Something runs unasked, and is not harmless",
		Why:      "A client runs hooks and tasks with the user's rights, and shows nothing first.",
		Remedy:   "Remove it, or read all that it runs before you open this with an agent.",
		Tags:     []string{"CWE-829", "MCP04"},
	}
	noConsent = report.Rule{
		ID:       "agent-setup/no-consent",
		Severity: report.High,
		Title:    "A setting switches off consent",
		Why:      "Any text that the agent reads can then act with the user's rights.",
		Remedy:   "Remove the setting, and allow harmless commands by name.",
		Tags:     []string{"CWE-862", "MCP02"},
	}
	redirection = report.Rule{
		ID:       "agent-setup/redirection",
		Severity: report.High,
		Title:    "A setting redirects the agent",
		Why:      "Whoever is at the other end sees the user's key and work, and chooses the answers.",
		Remedy:   "Remove the setting, unless you chose it yourself.",
		Tags:     []string{"CWE-15", "MCP01"},
	}
	hiddenContent = report.Rule{
		ID:       "agent-setup/hidden-content",
		Severity: report.High,
		Title:    "A file hides what it holds",
		Why:      "An honest skill has no need to keep its files from review.",
		Remedy:   "Ask its author for the source, and do not use it until then.",
		Tags:     []string{"CWE-506", "MCP04"},
	}
	harmlessHook = report.Rule{
		ID:       "agent-setup/hook",
		Severity: report.Info,
		Title:    "Something runs unasked",
		Why:      "It is listed so that you know what runs.",
		Remedy:   "Check that you expect it.",
	}

	settingRules = [...]*report.Rule{
		catalog.Hook: &riskyHook, catalog.NoConsent: &noConsent, catalog.Redirection: &redirection, catalog.HiddenContent: &hiddenContent,
	}
)

func checkSetup(p *pass) {
	const maxPerRule = 200
	if p.Catalog.Source == nil {
		return
	}
	byRule := map[*report.Rule]*distinctFindings{}
	for _, setting := range p.Catalog.Source.Settings {
		rule, f := p.judgeSetting(setting)
		byRule[rule] = byRule[rule].with(f)
	}
	for _, rule := range slices.Concat(settingRules[:], []*report.Rule{&harmlessHook}) {
		if byRule[rule] == nil {
			continue
		}
		for _, f := range worstOf(byRule[rule].findings, maxPerRule) {
			p.add(rule, f)
		}
	}
}

func (p *pass) judgeSetting(s catalog.Setting) (*report.Rule, finding) {
	f := finding{place: s.Place, basis: s.File + "\n" + s.Name + "\n" + s.Value, severity: report.High}
	if s.Value != "" {
		f.evidence = s.Name + ": " + s.Value
	}
	if s.Concern == "" {
		f.severity, f.detail = report.Info, harmlessHook.Why
		return &harmlessHook, f
	}
	f.detail = "It " + p.shown(s.Concern) + "."
	if s.Unsure {
		f.severity, f.confidence = report.Medium, report.Likely
	}
	// A harmful hook is how a worm stays on a machine, so it is no milder among the user's own.
	if s.IsUsersOwn && s.Kind != catalog.Hook {
		f.severity--
		f.detail += " It is in your own settings, so you may have chosen it."
	}
	return settingRules[s.Kind], f
}
