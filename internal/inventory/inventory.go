// Package inventory holds the list of what the agents of one machine, or of many, are set up to run.
package inventory

import (
	"slices"
	"time"

	"github.com/toolfence/toolfence/internal/vocab"
	"github.com/toolfence/toolfence/report"
)

// SchemaVersion is that of an inventory's JSON, which is a stored format.
const SchemaVersion = 1

// Kind says what an item is.
type Kind string

// The kinds.
const (
	Server Kind = "server"
	Plugin Kind = "plugin"
	Skill  Kind = "skill"
	Hook   Kind = "hook"
)

// Kinds returns them in the order in which they are listed.
func Kinds() []Kind { return []Kind{Server, Plugin, Skill, Hook} }

// Rank is a kind's place in that order, or -1.
func (k Kind) Rank() int { return slices.Index(Kinds(), k) }

// Approval says how an item stands with its lock.
type Approval string

// The approvals. NoLock is for an item that no lock applies to.
const (
	Unapproved Approval = vocab.ApprovalUnapproved
	Changed    Approval = vocab.ApprovalChanged
	Expired    Approval = vocab.ApprovalExpired
	NoLock     Approval = "none"
	Approved   Approval = vocab.ApprovalApproved
)

// Approvals returns them, the worst first.
func Approvals() []Approval { return []Approval{Unapproved, Changed, Expired, NoLock, Approved} }

// Rank is an approval's place in that order, or -1.
func (a Approval) Rank() int { return slices.Index(Approvals(), a) }

// Item is one server, plugin, skill or hook, in one place. It holds no credential.
type Item struct {
	Kind     Kind     `json:"kind"`
	Identity string   `json:"identity"`
	Version  string   `json:"version"`
	Client   string   `json:"client"`
	Name     string   `json:"name"`
	File     string   `json:"file"`
	Line     int      `json:"line"`
	Guarded  bool     `json:"guarded"`
	Approval Approval `json:"approval"`

	// Digest is the one that an image is pinned to.
	Digest  string `json:"digest,omitempty"`
	Project string `json:"project,omitempty"`
	// Lock is the one that Approval comes from.
	Lock       string `json:"lock,omitempty"`
	IsRemote   bool   `json:"remote,omitzero"`
	IsDisabled bool   `json:"disabled,omitzero"`
	// OnlyMonitors is set if its guard blocks nothing.
	OnlyMonitors bool `json:"monitor,omitzero"`

	// Owner is set in a fleet.
	Owner
}

// WorstFirst orders items by their approval.
func WorstFirst(a, b *Item) int { return a.Approval.Rank() - b.Approval.Rank() }

// Owner is one user's account on one machine.
type Owner struct {
	Machine string `json:"machine,omitempty"`
	User    string `json:"user,omitempty"`
}

// Whose names the machine and its user.
func (o Owner) Whose() string {
	if o.User == "" {
		return o.Machine
	}
	return o.Machine + " (" + o.User + ")"
}

// Source says whose items these are, and what was read to find them.
type Source struct {
	Machine   string           `json:"machine"`
	User      string           `json:"user"`
	ScannedAt time.Time        `json:"scannedAt,omitzero"`
	Complete  bool             `json:"complete"`
	Errors    []report.Problem `json:"errors"`
	Files     []string         `json:"files"`
}

// Owner returns whose it is.
func (s Source) Owner() Owner { return Owner{Machine: s.Machine, User: s.User} }

// Inventory is that of one user on one machine.
type Inventory struct {
	SchemaVersion int `json:"schemaVersion"`
	Source
	Items []Item `json:"items"`

	// Unread are the paths that its errors name. They are not stored.
	Unread []string `json:"-"`
}

// Inputs returns the files that it was taken from, with the locks.
func (one *Inventory) Inputs() []string {
	inputs := slices.Concat(one.Files, one.Unread)
	for _, item := range one.Items {
		inputs = append(inputs, item.Lock)
	}
	return inputs
}
