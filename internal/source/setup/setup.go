// Package setup reads the settings of agents: what they run unasked, which consent they switch off, and where they
// send the model's traffic. The clients borrow each other's keys, so one reader serves them all.
package setup

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/ui/words"
)

// Entry is a setting without its file.
type Entry struct {
	catalog.Setting
	// Language is set if Value is code.
	Language string
	// IsPrompt is set if Value is text for the model.
	IsPrompt bool
	// IsContained is set for a command that runs in a container that the user chose to open.
	IsContained bool
	// Named are the files that a hook's command names, and Scripts all those that it runs. They are for the caller to find.
	Named   []string
	Scripts map[string]bool
}

// Suspect gives a hook a concern, unless it has one that is as grave.
func (e *Entry) Suspect(concern string, unsure bool) {
	if concern != "" && (e.Concern == "" || e.Unsure && !unsure) {
		e.Concern, e.Unsure = concern, unsure
	}
}

// member is a value with the keys that lead to it.
type member struct {
	*datum.Node
	parent *member
	// path is the keys in lower case and without _ and -, each after a dot. VS Code's dotted keys read like nested ones.
	path string
	// name is the keys as they are written.
	name string
}

var keyFolder = strings.NewReplacer("_", "", "-", "")

func (m *member) child(n *datum.Node) *member {
	if !m.Is(datum.Map) {
		return &member{Node: n, parent: m, path: m.path, name: m.name}
	}
	const maxKeyBytes = 128 // longer than any that a client knows
	key := words.Shorten(n.Key, maxKeyBytes)
	path := m.path + "." + keyFolder.Replace(strings.ToLower(key))
	return &member{Node: n, parent: m, path: path, name: strings.TrimPrefix(m.name+"."+key, ".")}
}

// isAt reports whether the member's path ends with one of the given ones. One that begins with a dot must be the whole.
func (m *member) isAt(ends ...string) bool {
	return slices.ContainsFunc(ends, func(end string) bool {
		before, found := strings.CutSuffix(m.path, end)
		return found && (before == "" || strings.HasSuffix(before, "."))
	})
}

type reader struct {
	entries []Entry
	// isHeader is set for the header of a skill, a command or a subagent.
	isHeader bool
}

// Read returns what matters in a file of settings.
func Read(root *datum.Node) []Entry {
	r := &reader{}
	r.visit(&member{Node: root})
	return r.entries
}

// ReadHeader is Read for the header of a skill, a command or a subagent.
func ReadHeader(root *datum.Node) []Entry {
	r := &reader{isHeader: true}
	r.visit(&member{Node: root})
	return r.entries
}

// ReadHooks is Read for a file that holds nothing but hooks, with or without a key for them.
func ReadHooks(root *datum.Node) []Entry {
	if root.Get("hooks") != nil {
		return Read(root)
	}
	r := &reader{}
	r.visit(&member{Node: root, path: ".hooks"})
	return r.entries
}

func (r *reader) visit(m *member) {
	if m.Node == nil {
		return
	}
	if m.isAt(serverSections...) && !r.isHeader {
		r.readHeaderHelpers(m)
		return // the servers are judged as a client's configuration
	}
	if r.readCommand(m) {
		return
	}
	if m.Is(datum.String) || m.Is(datum.Literal) {
		r.readConsent(m)
		r.readRedirection(m)
	}
	for _, child := range m.Children {
		r.visit(m.child(child))
	}
}

var serverSections = []string{".mcpservers", ".contextservers", ".servers", ".mcp.servers", ".settings.mcp.servers"}

func (r *reader) add(kind catalog.SettingKind, m *member, concern string, unsure bool) {
	r.entries = append(r.entries, Entry{Setting: catalog.Setting{
		Place:   catalog.Place{Line: m.Line},
		Kind:    kind,
		Name:    cmp.Or(m.name, m.Key),
		Value:   m.Text,
		Concern: concern,
		Unsure:  unsure,
	}})
}
