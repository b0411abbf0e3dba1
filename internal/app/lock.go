package app

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/internal/approval"
	"github.com/toolfence/toolfence/internal/host/textfile"
	"github.com/toolfence/toolfence/internal/launch"
	"github.com/toolfence/toolfence/internal/registry"
	"github.com/toolfence/toolfence/internal/target"
	"github.com/toolfence/toolfence/internal/ui/words"
)

const defaultLock = "toolfence.lock"

// LockPath returns where the lock is, or would be.
func (s Settings) LockPath() string { return cmp.Or(s.Lock, defaultLock) }

// HasLock reports whether a scan would be held to a lock.
func (s Settings) HasLock() bool {
	_, err := os.Stat(s.LockPath())
	return err == nil || s.Lock != ""
}

// readLock adds the remedy to what goes wrong. If there is no lock the error is fs.ErrNotExist.
func (s Settings) readLock() (*baseline.Lock, error) {
	lock, err := baseline.ReadLock(s.LockPath())
	return lock, withLockRemedy(err)
}

func withLockRemedy(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%w; create it with toolfence approve", err)
	case errors.Is(err, baseline.ErrNewerFormat):
		return fmt.Errorf("%w; upgrade toolfence", err)
	case errors.Is(err, baseline.ErrConflict):
		return fmt.Errorf("%w; run toolfence lock merge", err)
	}
	return fmt.Errorf("%w; restore it from version control", err)
}

// readBaseLock takes an empty file, as a script leaves it, for a branch that has no lock.
func (s Settings) readBaseLock() (lock *baseline.Lock, exists bool, err error) {
	if text, err := textfile.Read(s.BaseLock, 1<<10); err == nil && strings.TrimSpace(string(text)) == "" {
		return &baseline.Lock{}, false, nil
	}
	if lock, err = baseline.ReadLock(s.BaseLock); err != nil {
		return nil, false, fmt.Errorf("--base-lock: %w; give the base branch's lock, or an empty file if it has none", err)
	}
	return lock, true, nil
}

// ListApprovals returns the lock's approvals in the order of their labels.
func (s Settings) ListApprovals() ([]*baseline.Approval, error) {
	lock, err := s.readLock()
	if err != nil {
		return nil, err
	}
	approvals := lock.Approvals()
	slices.SortStableFunc(approvals, func(a, b *baseline.Approval) int { return strings.Compare(approval.Label(a), approval.Label(b)) })
	return approvals, nil
}

// RemoveApprovals withdraws all that go by the names, or none if one of the names is unknown.
func (s Settings) RemoveApprovals(names []string, isDryRun bool) ([]*baseline.Approval, error) {
	approvals, err := s.ListApprovals()
	if err != nil {
		return nil, err
	}
	var known []string
	for _, a := range approvals {
		known = append(known, approval.Label(a), approval.Identity(a))
	}
	for _, name := range names {
		if slices.ContainsFunc(approvals, func(a *baseline.Approval) bool { return goesBy(a, name) }) {
			continue
		}
		shown := strings.Trim(launch.OfLine(name, launch.Here()).Identity, "'")
		if near := words.Nearest(name, known); near != "" {
			return nil, fmt.Errorf("%s has no approval of %s; did you mean %s?", s.LockPath(), shown, near)
		}
		return nil, fmt.Errorf("%s has no approval of %s; toolfence lock list shows those that it has", s.LockPath(), shown)
	}
	return s.withdraw(isDryRun, func(approvals []*baseline.Approval) []*baseline.Approval {
		return slices.DeleteFunc(approvals, func(a *baseline.Approval) bool {
			return !slices.ContainsFunc(names, func(name string) bool { return goesBy(a, name) })
		})
	})
}

// goesBy takes an identity with or without its version, a name, or a URL or command as it may be typed.
func goesBy(a *baseline.Approval, name string) bool {
	identity := approval.Identity(a)
	if slices.Contains([]string{a.Target, identity, approval.Label(a)}, name) || a.Name != "" && a.Name == name {
		return true
	}
	typed := launch.OfLine(name, launch.Here())
	return typed.Identity == identity && (typed.Version == "" || a.Launch != nil && a.Launch.Version == typed.Version)
}

// Prune withdraws the approvals that none of the job's targets uses.
func (j *Job) Prune(isDryRun bool) ([]*baseline.Approval, error) {
	if _, err := j.settings.readLock(); err != nil {
		return nil, err
	}
	// What cannot be read may well name an approved server.
	const remedy = "nothing was pruned; correct that first"
	if len(j.Problems) > 0 {
		return nil, fmt.Errorf("%s; %s", j.Problems[0].Message, remedy)
	}
	for _, t := range j.Targets {
		if registry.IsRef(t.LockName()) {
			continue // its name is all that is needed
		}
		if refused, isRefused := t.(*target.Refused); isRefused {
			return nil, fmt.Errorf("%s; %s", refused.Reason.Message, remedy)
		}
		if _, err := os.Stat(t.Name()); err != nil {
			return nil, fmt.Errorf("cannot read %s: %w; %s", t.Shown(), textfile.Cause(err), remedy)
		}
	}
	subjects := target.SubjectsOf(slices.Concat(j.Targets, j.Unvisited, j.Disabled))
	return j.settings.withdraw(isDryRun, func(approvals []*baseline.Approval) []*baseline.Approval {
		return approval.Unused(approvals, subjects)
	})
}

// withdraw leaves the file as it is, in whichever format, if nothing is chosen.
func (s Settings) withdraw(isDryRun bool, choose func([]*baseline.Approval) []*baseline.Approval) ([]*baseline.Approval, error) {
	approvals, err := s.ListApprovals()
	chosen := choose(approvals)
	if err != nil || isDryRun || len(chosen) == 0 {
		return chosen, err
	}
	_, err = baseline.EditLock(s.LockPath(), func(approvals []*baseline.Approval) []*baseline.Approval {
		return slices.DeleteFunc(approvals, func(a *baseline.Approval) bool { return slices.ContainsFunc(chosen, a.Equal) })
	})
	return chosen, err
}

// MergeLock resolves a conflict in the lock. It reports whether there was one, and returns the approvals that were lost.
func (s Settings) MergeLock() (hadConflict bool, dropped []*baseline.Approval, err error) {
	hadConflict, dropped, err = baseline.MergeLock(s.LockPath())
	if err != nil && hadConflict {
		const remedy = "restore one branch's lock with git checkout BRANCH -- FILE, and approve the other's servers again"
		return true, nil, fmt.Errorf("%w; %s", err, remedy)
	}
	return hadConflict, dropped, withLockRemedy(err)
}
