package baseline

import (
	"errors"
	"fmt"
	"slices"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/host/textfile"
)

const lockVersion = 2

// Lock is the servers that a team has approved. It is made to be committed and reviewed.
type Lock struct {
	Path      string
	approvals []*Approval
	// tombstones stand for the servers that were withdrawn.
	tombstones []string
	// version is that of the file which it was read from.
	version int
}

// Approvals returns every entry.
func (l *Lock) Approvals() []*Approval { return slices.Clone(l.approvals) }

// Find returns the first approval of a target or an identity, or nil.
func (l *Lock) Find(target string) *Approval {
	if at := slices.IndexFunc(l.approvals, func(a *Approval) bool { return a.Target == target }); at >= 0 {
		return l.approvals[at]
	}
	return nil
}

// ReadLock reads a lock. If there is no such file the error is fs.ErrNotExist. Any other names file and line.
func ReadLock(path string) (*Lock, error) {
	text, err := readLockText(path)
	if err != nil {
		return nil, err
	}
	lock, fault := parseLock(text)
	if fault != nil {
		return nil, fmt.Errorf("%s:%d: %w", path, fault.line, fault.err)
	}
	lock.Path = path
	return lock, nil
}

func readLockText(path string) ([]byte, error) {
	text, err := textfile.Read(path, catalog.MaxServerBytes)
	if errors.Is(err, textfile.ErrTooLarge) {
		return nil, fmt.Errorf("%s is past the limit of 64 MiB", path)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, textfile.Cause(err))
	}
	return text, nil
}
