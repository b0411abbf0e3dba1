package baseline

import (
	"errors"
	"fmt"
	"slices"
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

	// readAs is the target under which the entry was read. Approve drops that entry if Target has changed since.
	readAs string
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
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, textfile.Cause(err))
	}
	lock, fault := parseLock(text)
	if fault != nil {
		return nil, fmt.Errorf("%s:%d: %w", path, fault.line, fault.err)
	}
	lock.Path = path
	return lock, nil
}
