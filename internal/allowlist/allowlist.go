// Package allowlist turns a lock's approvals into the managed settings of a client.
//
// It never widens an approval to fit a format. What cannot be expressed is narrowed or left out, with a note.
package allowlist

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/internal/approval"
	"github.com/toolfence/toolfence/internal/launch"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/render"
)

// Client is one that has managed settings.
type Client string

// The clients.
const (
	Claude  Client = "claude"
	Copilot Client = "copilot"
	Codex   Client = "codex"
	Gemini  Client = "gemini"
)

// UnmarshalText reads a client's name in any letter case.
func (c *Client) UnmarshalText(text []byte) error {
	*c = Client(strings.ToLower(string(text)))
	if !slices.Contains([]Client{Claude, Copilot, Codex, Gemini}, *c) {
		return fmt.Errorf("it takes %s, %s, %s or %s", Claude, Copilot, Codex, Gemini)
	}
	return nil
}

func (c Client) title() string {
	return map[Client]string{Claude: "Claude Code", Copilot: "Copilot", Codex: "Codex", Gemini: "Gemini CLI"}[c]
}

// goesByName is true of a client that holds one launch under each name.
func (c Client) goesByName() bool { return c == Codex || c == Gemini }

// Guard says how guard install starts the guard.
type Guard struct {
	// Programs are the names under which toolfence is started. A client that goes by name gets the first.
	Programs []string
	Flags    []string
	// Monitors is set if the flags have it block nothing.
	Monitors bool
}

// Options say what to export.
type Options struct {
	Client Client
	// Guard is nil for bare launches.
	Guard *Guard
	// Places give the folders that a lock knows only by name.
	Places launch.Places
	Now    time.Time
}

// isEnforced reports whether a guard holds each server to what the list cannot express.
func (o Options) isEnforced() bool { return o.Guard != nil && !o.Guard.Monitors }

// List is a client's managed settings, and what they do not express.
type List struct {
	Text  []byte
	Notes []string
}

// Export returns the settings that admit the approved launches and no others.
func Export(approvals []*baseline.Approval, options Options) (List, error) {
	x := &exporter{Options: options}
	var servers []server
	for _, a := range approvals {
		servers = append(servers, x.serversOf(a)...)
	}
	servers = slices.DeleteFunc(withJointTools(servers), func(s server) bool {
		reason := x.whyInexpressible(s)
		if reason != "" {
			x.leaveOut(s.approval, reason)
		}
		return reason != ""
	})
	if x.Client.goesByName() {
		servers = x.withUniqueNames(servers)
	}
	exported := map[*baseline.Approval]bool{}
	for _, s := range servers {
		x.noteLimits(s)
		exported[s.approval] = true
	}
	text, err := x.write(servers)
	for i, note := range x.notes {
		x.notes[i] = render.Visible(note) // a line break in a name must not begin a note of its own
	}
	slices.Sort(x.notes)
	return List{Text: text, Notes: append(slices.Compact(x.notes), x.closingNotes(len(exported), len(approvals))...)}, err
}

type exporter struct {
	Options
	notes []string
}

func (x *exporter) leaveOut(a *baseline.Approval, reason string) {
	x.notes = append(x.notes, "left out "+label(a)+": "+reason)
}

func (x *exporter) note(a *baseline.Approval, format string, values ...any) {
	x.notes = append(x.notes, "note on "+label(a)+": "+fmt.Sprintf(format, values...))
}

func label(a *baseline.Approval) string {
	const longest = 200
	text := approval.Label(a)
	if a.Launch == nil && launch.IsSurelyServer(a.Target) {
		text = approval.Identity(a) // version 1 masked less
	}
	if a.Name != "" {
		text = a.Name + " (" + text + ")"
	}
	return words.Shorten(secret.Masker{}.Mask(text), longest)
}

func (x *exporter) closingNotes(exported, all int) (notes []string) {
	title := x.Client.title()
	notes = append(notes, fmt.Sprintf("exported %s of %s for %s", words.Number(exported), words.Count(all, "approval"), title))
	switch {
	case exported == 0 && x.Client == Gemini:
		return append(notes, "Gemini CLI takes an empty list for no limit, so this one allows a single name and excludes it too")
	case exported == 0:
		return append(notes, "the list is empty, and so admits no server")
	case x.isEnforced() && slices.Contains(x.Guard.Flags, "--lock"):
		return append(notes, "the guard enforces the rest, so keep the lock where users cannot edit it")
	case x.isEnforced():
		return append(notes, "the guard enforces the rest, so install the lock as each machine's managed one, which users cannot edit")
	}
	unchecked := "tools' descriptions and schemas, new tools, a package's digest, or an entry's variables and folder"
	if x.Client == Gemini {
		unchecked = "tools' descriptions and schemas, a package's digest, or inherited variables"
	}
	return append(notes, title+" cannot check "+unchecked+x.guardRemedy())
}

func (x *exporter) guardRemedy() string {
	if x.Guard != nil {
		return "; nor does the guard with --monitor"
	}
	return "; use --guarded for that"
}
