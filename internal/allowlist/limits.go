package allowlist

import (
	"net/url"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/internal/ui/words"
)

// whyInexpressible says why admitting a server would admit more than was approved, or returns "".
func (x *exporter) whyInexpressible(s server) string {
	title, steering := x.Client.title(), slices.DeleteFunc(s.entryVariables(), func(variable string) bool { return !hasValue(variable) })
	switch {
	case x.Guard != nil && s.hasOwnFlags:
		return "its guard has flags that guard install does not write; take them off, remove the approval, and approve it again"
	case x.Guard != nil && strings.Contains(s.URL, "${"):
		return "guard install does not wrap a URL that names a variable; write the URL out, and approve it again"
	case x.Client == Gemini && strings.Contains(strings.Join(steering, " ")+s.approved.Folder, secret.Stars):
		return "the lock masks the value of a variable that changes what runs, so no definition can set it"
	case x.isEnforced():
		return ""
	case x.Client != Gemini && len(steering) > 0:
		return "it is approved only with its value of " + some(steering, nameOf) + ", which " + title + " cannot check" + x.guardRemedy()
	case x.Client != Gemini && s.approved.Folder != "":
		return "it is approved only in the folder " + s.approved.Folder + ", which " + title + " cannot check" + x.guardRemedy()
	}
	if reason := x.whyURLIsWider(s); reason != "" {
		return reason
	}
	return x.whyToolsAreWider(s)
}

func (x *exporter) whyURLIsWider(s server) string {
	if s.URL == "" || x.Guard != nil || x.Client.goesByName() {
		return ""
	}
	switch address, err := url.Parse(s.URL); {
	case strings.Contains(s.URL, "${"):
		return "its URL names a variable, whose value could be a pattern; write the URL out, and approve it again"
	case strings.Contains(s.URL, "*"):
		return x.Client.title() + " takes the * in its URL for a wildcard, and cannot match it exactly" + x.guardRemedy()
	case err != nil || strings.Trim(address.Path, "/") == "":
		return "its URL has no path, so " + x.Client.title() + " would admit every path on that host" + x.guardRemedy()
	}
	return ""
}

func (x *exporter) whyToolsAreWider(s server) string {
	denied := some(s.denied, strings.Clone)
	switch {
	case len(s.denied) == 0:
		return ""
	case x.Client == Copilot || x.Client == Codex:
		return x.Client.title() + "'s list has no tool rules, and so cannot deny " + denied + x.guardRemedy()
	case x.Client == Claude && s.Name == "":
		return "Claude Code needs the entry's name to deny the tools " + denied + ", and the lock has none; approve its configuration"
	case x.Client == Claude && strings.Contains(strings.Join(s.denied, " "), secret.Stars):
		return "the lock masks the name of a denied tool, so no rule can name it" + x.guardRemedy()
	case x.Client == Gemini && len(includable(s.offered)) == 0:
		return "its tool rules leave no tool to include"
	}
	return ""
}

// noteLimits says how the list holds a server that it admits otherwise than the lock does.
func (x *exporter) noteLimits(s server) {
	a, title := s.approval, x.Client.title()
	if a.Expires != "" && !x.isEnforced() {
		x.note(a, "%s cannot let it expire; export again after %s", title, a.Expires)
	}
	if s.approved.AnyArguments {
		x.note(a, "%s cannot express any arguments, so it is narrowed to those that were typed when it was approved", title)
	}
	if a.Launch == nil {
		x.note(a, "it comes from a lock of version 1, which has its words but not its entry; approve it again to record that")
	}
	defined := s.approved.Folder + strings.Join(s.entryVariables(), " ")
	if s.hasLocalPath || x.Client == Gemini && x.Places.WrittenOut(defined) != defined {
		x.note(a, "a path in its launch is narrowed to this machine's home folder or to the current folder, and matches only there")
	}
	if slices.ContainsFunc(s.References, clients.HasDefault) {
		x.note(a, "a variable with a default is narrowed to that default, which was approved; write it out in the entry to match")
	}
	if strings.Contains(strings.Join(s.Words(), " "), "${") {
		if x.Client.expands() {
			x.note(a, "%s fills in the variables that it names, so whoever sets them chooses their values", title)
		} else {
			x.note(a, "%s does not expand the variables that it names, so an entry must have these very characters", title)
		}
	}
	isFloating := s.runs.HasReleases() && !s.runs.IsPinned() || s.runs.IsPackage() && s.runs.Version+s.runs.Digest == ""
	if isFloating && (!x.isEnforced() || a.Release == nil) {
		x.note(a, "it is not pinned, so the list admits whichever version its launcher picks; pin it, and approve it again")
	}
	x.noteToolLimits(s)
	if variables := variablesToSet(s); x.Client == Gemini && len(variables) > 0 {
		const note = "the lock has no value for %s, so each user must set that in the environment, for every server that names it"
		x.note(a, note, strings.Join(variables, ", "))
	}
}

func (x *exporter) noteToolLimits(s server) {
	a := s.approval
	switch {
	case x.Client == Gemini && len(includable(s.offered)) < len(s.offered):
		x.note(a, "tools with $ or ( in their names are not included, since Gemini CLI could take them for others")
	case x.Client == Gemini, x.isEnforced():
	case len(s.denied) > 0:
		x.note(a, "Claude Code can deny only the known tools (%s) of an entry called %s; "+
			"it cannot hold a new tool or a renamed entry to the rules%s", some(s.denied, strings.Clone), s.Name, x.guardRemedy())
	case a.Tools != nil:
		x.note(a, "its tool rules deny no tool today, and %s cannot apply them to tools to come%s", x.Client.title(), x.guardRemedy())
	}
}

func some(names []string, format func(string) string) string {
	const most, longest = 5, 80
	return words.Some(names, most, func(name string) string { return words.Shorten(format(name), longest) })
}

func hasValue(variable string) bool { return strings.Contains(variable, "=") }

func nameOf(variable string) string {
	name, _, _ := strings.Cut(variable, "=")
	return name
}
