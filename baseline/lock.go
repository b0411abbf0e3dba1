package baseline

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/host/textfile"
)

const lockVersion = 1

// Lock is the catalogs that a team has approved. It is made to be committed and reviewed.
type Lock struct {
	Path      string
	approvals []*Approval
}

// Approval is one server's entry in a lock.
type Approval struct {
	// Target is the server's URL, command or file, masked.
	Target      string
	Owner, Note string
	// Expires is the last day of the approval, as 2006-01-02 in UTC, or "" if it has none.
	Expires string
	// Line is where the entry stands in the file.
	Line     int
	Baseline *Baseline
}

// HasExpired reports whether the approval's last day is over.
func (a *Approval) HasExpired(now time.Time) bool {
	return a.Expires != "" && a.Expires < now.UTC().Format(time.DateOnly)
}

// Lines returns the line of each approved item, under its kind and masked name joined by a space.
func (a *Approval) Lines() map[string]int {
	lines := make(map[string]int, len(a.Baseline.entries))
	for _, e := range a.Baseline.entries {
		lines[string(e.Kind)+" "+e.Name] = e.line
	}
	return lines
}

// Approvals returns every entry.
func (l *Lock) Approvals() []*Approval { return slices.Clone(l.approvals) }

// Find returns the approval of a target, or nil.
func (l *Lock) Find(target string) *Approval {
	if at := slices.IndexFunc(l.approvals, func(a *Approval) bool { return a.Target == target }); at >= 0 {
		return l.approvals[at]
	}
	return nil
}

// ReadLock reads a lock. If there is no such file the error is fs.ErrNotExist. Any other names file and line.
func ReadLock(path string) (*Lock, error) {
	text, err := textfile.Read(path, catalog.MaxServerBytes)
	if errors.Is(err, textfile.ErrTooLarge) {
		return nil, fmt.Errorf("%s is past the limit of 64 MiB", path)
	} else if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, textfile.Cause(err))
	}
	lock, fault := parseLock(text)
	if fault != nil {
		return nil, fmt.Errorf("%s:%d: %w", path, fault.line, fault.err)
	}
	lock.Path = path
	return lock, nil
}

type lockFault struct {
	line int
	err  error
}

func faultAt(v catalog.Value, what string) *lockFault {
	return &lockFault{max(v.Line(), 1), errors.New("the lock is damaged: " + what)}
}

func parseLock(text []byte) (*Lock, *lockFault) {
	root, err := catalog.Parse(text)
	if err != nil {
		return nil, syntaxFault(string(text), err)
	}
	switch version := root.Get("formatVersion"); {
	case version.Type() != catalog.Number || strings.Trim(version.Raw(), "0123456789") != "" || version.Raw() == "0":
		return nil, faultAt(root, "it has no formatVersion")
	case version.Raw() != fmt.Sprint(lockVersion):
		return nil, &lockFault{version.Line(), fmt.Errorf("%w (format %s)", ErrNewerFormat, version.Raw())}
	case root.Get("servers").Type() != catalog.Array:
		return nil, faultAt(root, "it has no list of servers")
	}
	if fault := checkMembers(root, map[string]catalog.Type{"formatVersion": catalog.Number, "servers": catalog.Array}); fault != nil {
		return nil, fault
	}
	lock, seen := &Lock{}, map[string]bool{}
	for server := range root.Get("servers").Elements() {
		approval, fault := parseApproval(server)
		if fault != nil {
			return nil, fault
		}
		if seen[approval.Target] {
			return nil, faultAt(server, approval.Target+" is in it twice")
		}
		seen[approval.Target], lock.approvals = true, append(lock.approvals, approval)
	}
	return lock, nil
}

func syntaxFault(text string, err error) *lockFault {
	if before, _, found := strings.Cut("\n"+text, "\n<<<<<<< "); found {
		return &lockFault{strings.Count(before, "\n") + 1, errors.New("the lock is damaged: it holds a merge conflict")}
	}
	line := 1
	if _, after, found := strings.Cut(err.Error(), "on line "); found {
		_, _ = fmt.Sscanf(after, "%d", &line) // line 1 will do
	}
	return &lockFault{line, fmt.Errorf("the lock is damaged: %w", err)}
}

// checkMembers refuses what approve never writes, since rewriting the lock would lose it.
func checkMembers(object catalog.Value, types map[string]catalog.Type) *lockFault {
	seen := map[string]bool{}
	for key, member := range object.Members() {
		switch want, known := types[key]; {
		case !known:
			return faultAt(member, "it has an unknown key "+key)
		case seen[key]:
			return faultAt(member, "it has the key "+key+" twice")
		case member.Type() != want:
			return faultAt(member, key+" has a value of the wrong type")
		}
		seen[key] = true
	}
	return nil
}

func parseApproval(server catalog.Value) (*Approval, *lockFault) {
	types := map[string]catalog.Type{
		"target": catalog.String, "owner": catalog.String, "note": catalog.String, "expires": catalog.String, "instructions": catalog.String, "masked": catalog.Array,
	}
	for _, kind := range catalog.Lists() {
		types[kind.ListKey()] = catalog.Array
	}
	if fault := checkMembers(server, types); fault != nil {
		return nil, fault
	}
	a := &Approval{
		Target: server.Get("target").Text(), Owner: server.Get("owner").Text(), Note: server.Get("note").Text(),
		Expires: server.Get("expires").Text(), Line: server.Get("target").Line(), Baseline: &Baseline{isLocked: true},
	}
	if a.Target == "" || !server.Get("tools").Exists() {
		return nil, faultAt(server, "a server lacks its target or its tools")
	}
	if _, err := time.Parse(time.DateOnly, a.Expires); err != nil && a.Expires != "" {
		return nil, faultAt(server.Get("expires"), "expires is not a date such as 2027-06-30")
	}
	unmasked := map[string][]string{}
	for pair := range server.Get("masked").Elements() {
		shown, _, _ := strings.Cut(pair.Text(), ":")
		unmasked[shown] = append(unmasked[shown], pair.Text())
	}
	add := func(kind catalog.Kind, name string, definition catalog.Value) {
		fingerprint := definition.Fingerprint()
		if pairs := unmasked[fingerprint]; len(pairs) > 0 {
			unmasked[fingerprint], fingerprint = pairs[1:], pairs[0]
		}
		a.Baseline.entries = append(a.Baseline.entries, entry{kind, name, fingerprint, []byte(definition.Raw()), definition.Line()})
	}
	if instructions := server.Get("instructions"); instructions.Text() != "" {
		add(catalog.ServerField, "instructions", instructions)
	}
	for _, kind := range catalog.Lists() {
		for definition := range server.Get(kind.ListKey()).Elements() {
			add(kind, catalog.NameOf(kind, definition), definition)
		}
	}
	return a, nil
}
