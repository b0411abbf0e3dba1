package baseline

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/host/atomicfile"
)

// ForLock returns a catalog as a lock holds it.
func ForLock(c *catalog.Catalog, mask Mask) *Baseline {
	return (&Baseline{isLocked: true}).with(c, mask)
}

// Approve puts approvals into the lock at path, in place of earlier ones for the same targets. It reports
// whether the file changed.
func Approve(path string, approvals []*Approval) (changed bool, err error) {
	return EditLock(path, func(earlier []*Approval) []*Approval {
		kept := slices.DeleteFunc(earlier, func(old *Approval) bool {
			return slices.ContainsFunc(approvals, func(a *Approval) bool { return a.Target == old.Target })
		})
		return append(kept, approvals...)
	})
}

// EditLock replaces the approvals in the lock at path, which need not exist, and reports whether the file changed.
// It writes the current format, whichever it read.
func EditLock(path string, edit func(earlier []*Approval) []*Approval) (changed bool, err error) {
	release, err := guardLock(path)
	if err != nil {
		return false, err
	}
	defer release()
	lock, err := ReadLock(path)
	if errors.Is(err, fs.ErrNotExist) {
		lock = &Lock{}
	} else if err != nil {
		return false, err
	}
	before := marshalLock(lock.approvals, lock.tombstones...)
	after := marshalLock(edit(lock.Approvals()), slices.Concat(lock.tombstones, tombstonesOf(lock.approvals))...)
	if lock.version == lockVersion && slices.Equal(before, after) {
		return false, nil
	}
	return true, writeLock(path, after)
}

// guardLock keeps two runs from losing each other's servers. The guard file stays out of the repository.
func guardLock(path string) (release func(), err error) {
	absolute, _ := filepath.Abs(path)
	guard := flock.New(filepath.Join(os.TempDir(), fmt.Sprintf("toolfence-%d-%s.flock", os.Getuid(), fileName(absolute))))
	if err := guard.Lock(); err != nil {
		return nil, fmt.Errorf("cannot guard %s against other runs: %w", path, err)
	}
	return func() { _ = guard.Unlock() }, nil
}

func writeLock(path string, text []byte) error {
	if _, fault := parseLock(text); fault != nil {
		return fmt.Errorf("%s was left as it is, because it could not be read again: %w", path, fault.err)
	}
	if err := atomicfile.Write(path, text); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}
