package allowlist

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/guard/wrap"
	"github.com/toolfence/toolfence/internal/launch"
	"github.com/toolfence/toolfence/internal/secret"
)

// server is one spelling of an approval that is in force.
type server struct {
	// Spelling has this machine's paths written out. hasLocalPath is set if there were any.
	baseline.Spelling
	hasLocalPath bool
	approval     *baseline.Approval
	// runs is what its words start, and approved the whole launch.
	runs     launch.Server
	approved baseline.Launch
	form     wrap.Form
	// hasOwnFlags is set if its guard has flags that no list may admit.
	hasOwnFlags bool
	// offered and denied divide the approved tools.
	offered, denied []string
}

// serversOf trusts no spelling: one that was edited to start something else must not ride on a reviewed approval.
func (x *exporter) serversOf(a *baseline.Approval) (servers []server) {
	spellings, reason := spellingsOf(a)
	if a.HasExpired(x.Now) {
		reason = "its approval expired on " + a.Expires + "; approve it again with --expires"
	}
	if reason != "" {
		x.leaveOut(a, reason)
		return nil
	}
	for _, spelling := range spellings {
		runs := launch.ReadSpelling(spelling, x.Places)
		switch {
		case launch.IsMasked(spelling):
			x.leaveOut(a, "its command or URL holds what may be a credential, and a list would have to repeat that; "+
				"move it to the entry's env or headers, and approve it again")
		case !x.Client.expands() && hasLostReference(spelling.Words(), spelling.References):
			x.leaveOut(a, x.Client.title()+" matches an entry's very characters, and the lock cannot record this one's variables; "+
				"give each reference an argument of its own, without a default, and approve it again")
		case runs.IsGuarded:
			x.leaveOut(a, "its guard is not written as guard install writes it; approve it without the guard")
		case a.Launch != nil && !runs.IsSpellingOf(a.Target, *a.Launch):
			x.leaveOut(a, "the lock's record of how it is typed is not the approved launch; remove it, and approve it again")
		default:
			servers = append(servers, x.newServer(a, spelling, runs))
		}
	}
	return servers
}

func (x *exporter) newServer(a *baseline.Approval, spelling baseline.Spelling, runs launch.Server) server {
	form, isInert := wrap.FormOf(spelling.GuardFlags)
	s := server{Spelling: spelling, approval: a, runs: runs, approved: *cmp.Or(a.Launch, &runs.Launch), form: form, hasOwnFlags: !isInert}
	s.Name, s.Command = secret.Masker{}.Mask(cmp.Or(spelling.Name, a.Name)), nil
	for _, word := range spelling.Command {
		listed, hasLocalPath := x.wordFor(word, spelling.References)
		s.Command, s.hasLocalPath = append(s.Command, listed), s.hasLocalPath || hasLocalPath
	}
	if strings.Contains(s.URL, "${") {
		s.URL, _ = x.wordFor(s.URL, spelling.References)
	}
	return s
}

// spellingsOf returns the ways in which an approval is typed, or else why there are none.
func spellingsOf(a *baseline.Approval) (spellings []baseline.Spelling, reason string) {
	switch {
	case a.Launch != nil && len(a.Launch.Spellings) > 0:
		return a.Launch.Spellings, ""
	case a.Launch != nil:
		return nil, "the lock does not record how it is typed; approve it again"
	case a.Files != nil || a.Release != nil:
		return nil, "a folder, a skill or a package is no launch; approve the entry that starts it"
	case !launch.IsSurelyServer(a.Target):
		return nil, "the lock has only its catalog, and no launch; if it is a server, approve the entry that starts it"
	case launch.IsCommandLine(a.Target):
		return []baseline.Spelling{{Command: launch.Words(a.Target)}}, ""
	}
	return []baseline.Spelling{{URL: a.Target}}, ""
}

// withJointTools gives each server the tools of all the approvals of its launch. As in the guard, a tool that one denies is denied.
func withJointTools(servers []server) []server {
	key := func(s server) string {
		return fmt.Sprintf("%q", []any{s.runs.Identity, s.runs.Version, s.runs.Digest, s.runs.Options, s.runs.Arguments})
	}
	ofLaunch := map[string][]*baseline.Approval{}
	for _, s := range servers {
		if !slices.Contains(ofLaunch[key(s)], s.approval) {
			ofLaunch[key(s)] = append(ofLaunch[key(s)], s.approval)
		}
	}
	for i, s := range servers {
		servers[i].offered, servers[i].denied = toolsOf(ofLaunch[key(s)])
	}
	return servers
}

func toolsOf(approvals []*baseline.Approval) (offered, denied []string) {
	tools := map[string]bool{}
	for _, a := range approvals {
		for _, b := range a.Catalogs() {
			for _, tool := range b.Catalog().Of(catalog.Tool) {
				tools[tool.Name] = true
			}
		}
	}
	for _, tool := range slices.Sorted(maps.Keys(tools)) {
		if slices.ContainsFunc(approvals, func(a *baseline.Approval) bool { return !a.Tools.Offers(tool) }) {
			denied = append(denied, tool)
		} else {
			offered = append(offered, tool)
		}
	}
	return offered, denied
}

// entryVariables returns the approved variables that its words do not set, each as NAME or, if it changes what runs, as NAME=VALUE.
func (s server) entryVariables() []string {
	return slices.DeleteFunc(slices.Clone(s.approved.Variables), func(variable string) bool {
		return slices.ContainsFunc(s.runs.Assigned, func(pair string) bool { return hasValue(pair) && nameOf(pair) == nameOf(variable) })
	})
}

// commands returns each command that the client is to admit. There is none for a bare remote server.
func (x *exporter) commands(s server) (commands [][]string) {
	if x.Guard == nil {
		if s.URL != "" {
			return nil
		}
		return [][]string{s.Command}
	}
	for _, program := range x.Guard.Programs {
		for _, flags := range x.guardFlagsOf(s) {
			s.GuardFlags = flags
			commands = append(commands, wrap.Options{Program: program, Flags: x.Guard.Flags}.Command(s.Spelling))
		}
	}
	return commands
}

// guardFlagsOf allows for a remote server that was approved in another client's form, or in none. The guard records the form.
func (x *exporter) guardFlagsOf(s server) [][]string {
	usual := wrap.Form{Headers: s.form.Headers}
	if len(usual.Headers) > 0 {
		usual.HeadersKey = "headers"
	}
	switch {
	case s.URL == "", x.Client == Gemini:
	case x.Client == Codex && s.form.HeadersKey != codexHeadersKey && s.form.Flags() != nil:
		if usual.HeadersKey != "" {
			usual.HeadersKey = codexHeadersKey
		}
		return [][]string{usual.Flags()}
	case x.Client != Codex && s.form.Type == "":
		usual.Type = "http"
		return [][]string{s.GuardFlags, usual.Flags()}
	}
	return [][]string{s.GuardFlags}
}

const codexHeadersKey = "http_headers"
