package baseline

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// MergeLock resolves git's conflict markers in the lock at path from what they hold, and so approves nothing that neither
// side did. It reports whether there were any, and returns the approvals that it dropped because both sides had changed them.
func MergeLock(path string) (hadConflict bool, dropped []*Approval, err error) {
	release, err := guardLock(path)
	if err != nil {
		return false, nil, err
	}
	defer release()
	if _, err := ReadLock(path); !errors.Is(err, ErrConflict) {
		return false, nil, err
	}
	text, err := readLockText(path)
	if err != nil {
		return true, nil, err
	}
	m, err := sidesOf(string(text))
	if err != nil {
		return true, nil, fmt.Errorf("%s: %w", path, err)
	}
	kept, dropped := m.resolve()
	return true, dropped, writeLock(path, marshalLock(kept))
}

// merge holds each side's approvals by target. base is nil unless git wrote the common ancestor too.
type merge struct {
	ours, base, theirs map[string][]*Approval
	// isGrouped is set for a lock of version 2.
	isGrouped bool
}

func sidesOf(text string) (merge, error) {
	var ours, base, theirs strings.Builder
	everySide := []*strings.Builder{&ours, &base, &theirs}
	open, hasBase := everySide, false
	for line := range strings.Lines(text) {
		// No line of JSON can begin like a marker.
		switch line[0] {
		case '<':
			open = everySide[:1]
		case '|':
			open, hasBase = everySide[1:2], true
		case '=':
			open = everySide[2:]
		case '>':
			open = everySide
		default:
			for _, side := range open {
				side.WriteString(line)
			}
		}
	}
	ourLock, ourFault := parseLock([]byte(ours.String()))
	theirLock, theirFault := parseLock([]byte(theirs.String()))
	if ourFault != nil || theirFault != nil {
		return merge{}, errors.New("a side of its conflict is no whole lock, as when only one branch has moved to a new format")
	}
	m := merge{ours: byTarget(ourLock), theirs: byTarget(theirLock), isGrouped: ourLock.version > 1}
	if baseLock, fault := parseLock([]byte(base.String())); hasBase && fault == nil {
		m.base = byTarget(baseLock)
	}
	return m, nil
}

func byTarget(lock *Lock) map[string][]*Approval {
	approvals := map[string][]*Approval{}
	for _, a := range lock.approvals {
		approvals[a.Target] = append(approvals[a.Target], a)
	}
	return approvals
}

func (m merge) resolve() (kept, dropped []*Approval) {
	for _, side := range []struct{ own, other map[string][]*Approval }{{m.ours, m.theirs}, {m.theirs, m.ours}} {
		for target, approvals := range side.own {
			for _, a := range approvals {
				switch {
				case slices.ContainsFunc(side.other[target], a.Equal), m.isOnlyChange(a, side.own, side.other):
					kept = append(kept, a)
				case m.base == nil || !isSameSet(approvals, m.base[target]):
					dropped = append(dropped, a)
				}
			}
		}
	}
	slices.SortStableFunc(dropped, func(a, b *Approval) int { return strings.Compare(a.Target, b.Target) })
	return kept, dropped
}

// isOnlyChange reports whether the other side, which lacks an approval, has left that server alone.
func (m merge) isOnlyChange(a *Approval, own, other map[string][]*Approval) bool {
	if m.base != nil {
		return isSameSet(other[a.Target], m.base[a.Target])
	}
	if other[a.Target] != nil {
		return false
	}
	// This side added the server, or the other withdrew it. It was added if the other side has added one at the same place.
	for target, approvals := range other {
		if own[target] == nil && (!m.isGrouped || groupOf(approvals[0]) == groupOf(a)) {
			return true
		}
	}
	return false
}

func isSameSet(a, b []*Approval) bool { return slices.EqualFunc(a, b, (*Approval).Equal) }
