package baseline

import (
	"path"
	"slices"
	"strings"
	"time"
)

// Approval is one entry in a lock. A server has several if more than one of its launches is approved.
type Approval struct {
	// Target is the server's identity. Without a Launch it is a path, or a URL or command as it was typed. It is masked.
	Target string
	// Launch is nil for a file or a folder, and for a server that was approved in a lock of version 1.
	Launch *Launch
	// Release is nil unless the target is a package that was looked up in its registry.
	Release *Release
	// Files is nil for a server or a catalog file, and for a folder that was approved in a lock of version 1.
	Files *Files
	// Name is what a configuration called the server. It is a label, and approves nothing.
	Name        string
	Owner, Note string
	// Expires is the last day of the approval, as 2006-01-02 in UTC, or "" if it has none.
	Expires string
	// Tools is nil if every tool may be offered.
	Tools *ToolRules
	// checksum is the one that the file gave.
	checksum string
	// Line is where the entry stands in the file.
	Line     int
	Baseline *Baseline
	// SeenByGuard holds the approved definitions that the server gave a client but not the scan. It may be nil.
	SeenByGuard *Baseline
}

// Catalogs returns all the definitions that a client may be given.
func (a *Approval) Catalogs() []*Baseline {
	if a.SeenByGuard == nil {
		return []*Baseline{a.Baseline}
	}
	return []*Baseline{a.Baseline, a.SeenByGuard}
}

// Launch is all that decides which code runs, besides a server's identity.
type Launch struct {
	// Version is "" if the newest one runs.
	Version, Digest string
	// Options are the launcher's, and Arguments the server's own. With AnyArguments those are left to each user.
	Options, Arguments []string
	AnyArguments       bool
	// Variables hold NAME, or NAME=VALUE if the value changes what runs.
	Variables []string
	// Folder is where it runs, if that is not the workspace.
	Folder string
	// Spellings are the ways in which it was typed. Two launches that differ only in them are the same.
	Spellings []Spelling
}

// Release is what a package's name, tag or range came to when it was approved.
type Release struct {
	Version string
	// Digest is that of the published file, as the registry spells it.
	Digest string
}

// ToolRules say which of a server's tools an agent may be offered. Both hold globs.
type ToolRules struct {
	// Only is empty to allow all that are not denied.
	Only, Deny []string
}

// Offers reports whether the rules allow a tool. Nil rules allow all.
func (r *ToolRules) Offers(tool string) bool {
	if r == nil {
		return true
	}
	isAllowed := len(r.Only) == 0 || slices.ContainsFunc(r.Only, func(glob string) bool { return matches(glob, tool) })
	// A server may take another letter case for the same tool.
	isDenied := slices.ContainsFunc(r.Deny, func(glob string) bool { return matches(strings.ToLower(glob), strings.ToLower(tool)) })
	return isAllowed && !isDenied
}

// matches takes a slash for a letter like any other.
func matches(glob, name string) bool {
	isMatch, _ := path.Match(strings.ReplaceAll(glob, "/", "\x00"), strings.ReplaceAll(name, "/", "\x00"))
	return isMatch
}

func isGlob(glob string) bool {
	_, err := path.Match(glob, "")
	return err == nil
}

// HasExpired reports whether the approval's last day is over.
func (a *Approval) HasExpired(now time.Time) bool {
	return a.Expires != "" && a.Expires < now.UTC().Format(time.DateOnly)
}

// Equal reports whether two approvals would be written alike.
func (a *Approval) Equal(other *Approval) bool { return slices.Equal(a.members(), other.members()) }

// Lines returns the line of each approved item, under its kind and masked name joined by a space.
func (a *Approval) Lines() map[string]int {
	lines := make(map[string]int, len(a.Baseline.entries))
	for _, e := range a.Baseline.entries {
		lines[string(e.Kind)+" "+e.Name] = e.line
	}
	return lines
}
