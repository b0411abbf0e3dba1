package baseline

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/host/git"
	"github.com/toolfence/toolfence/internal/host/textfile"
)

// MergeLock resolves git's conflict in the lock at path from its two sides, and so approves nothing that neither side did.
// It reports whether there was one, and returns the approvals that it dropped because the sides disagree on them.
func MergeLock(path string) (hadConflict bool, dropped []*Approval, err error) {
	release, err := guardLock(path)
	if err != nil {
		return false, nil, err
	}
	defer release()
	if _, err := ReadLock(path); !errors.Is(err, ErrConflict) {
		return false, nil, err
	}
	m, isInIndex := mergeInIndex(path)
	if !isInIndex {
		text, err := readLockText(path)
		if err != nil {
			return true, nil, err
		}
		if m, err = mergeInMarkers(string(text)); err != nil {
			return true, nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	kept, dropped := m.resolve()
	tombstones := slices.Concat(m.ours.tombstones, m.theirs.tombstones, tombstonesOf(dropped))
	return true, dropped, writeLock(path, marshalLock(kept, tombstones...))
}

// side is one version of a lock.
type side struct {
	servers    map[string][]*Approval
	tombstones []string
}

// parseSide returns nil if the text is no whole lock.
func parseSide(text []byte) *side {
	text, err := textfile.ReadFrom(bytes.NewReader(text), catalog.MaxServerBytes)
	lock, fault := parseLock(text)
	if err != nil || fault != nil {
		return nil
	}
	return &side{servers: byTarget(lock.approvals), tombstones: lock.tombstones}
}

// merge has no base if the common ancestor is not known.
type merge struct {
	ours, base, theirs *side
	// isBlended is set if the sides were read from markers. Each then has the lines that git could take from the other.
	isBlended bool
}

// mergeInIndex takes the three versions whole, as git keeps them while a merge is under way.
func mergeInIndex(path string) (m merge, ok bool) {
	m.ours, m.theirs = parseSide(git.Staged(path, git.Ours)), parseSide(git.Staged(path, git.Theirs))
	// There is no ancestor if each branch has made the lock.
	m.base = &side{}
	if text := git.Staged(path, git.Ancestor); len(text) > 0 {
		m.base = parseSide(text)
	}
	return m, m.ours != nil && m.theirs != nil && m.base != nil
}

func mergeInMarkers(text string) (merge, error) {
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
	m := merge{ours: parseSide([]byte(ours.String())), theirs: parseSide([]byte(theirs.String())), isBlended: true}
	if m.ours == nil || m.theirs == nil {
		return merge{}, errors.New("a side of its conflict is no whole lock, and git has no merge of it under way")
	}
	if hasBase {
		m.base = parseSide([]byte(base.String()))
	}
	return m, nil
}

// resolve keeps or drops all the approvals of a server together.
func (m merge) resolve() (kept, dropped []*Approval) {
	for _, pair := range [][2]*side{{m.ours, m.theirs}, {m.theirs, m.ours}} {
		own, other := pair[0], pair[1]
		for target, approvals := range own.servers {
			switch {
			case m.isSame(approvals, other.servers[target]), m.isLeftAlone(target, own, other) && m.isWhole(approvals):
				kept = append(kept, approvals...)
			case m.base == nil || !m.isSame(approvals, m.base.servers[target]):
				dropped = append(dropped, approvals...)
			}
		}
	}
	slices.SortStableFunc(dropped, func(a, b *Approval) int { return strings.Compare(a.Target, b.Target) })
	return kept, dropped
}

// isLeftAlone reports whether the other side has done nothing to a server.
func (m merge) isLeftAlone(target string, own, other *side) bool {
	if m.base != nil {
		return m.isSame(other.servers[target], m.base.servers[target])
	}
	if other.servers[target] != nil || slices.Contains(other.tombstones, tombstoneOf(target)) {
		return false
	}
	// A server that was deleted by hand leaves no tombstone. That is the cause of the conflict, unless the other side shows another.
	for otherTarget := range other.servers {
		if own.servers[otherTarget] == nil {
			return true
		}
	}
	return slices.ContainsFunc(other.tombstones, func(tombstone string) bool { return !slices.Contains(own.tombstones, tombstone) })
}

// isSame compares two sides' approvals of a server. Where git has blended them, only the checksums may tell them apart.
func (m merge) isSame(a, b []*Approval) bool {
	return checksumOf(a) == checksumOf(b) && (!m.isBlended || len(a) == 0 || hasSameChecksums(a, b))
}

func hasSameChecksums(a, b []*Approval) bool {
	// Version 1 has none.
	return slices.EqualFunc(a, b, func(x, y *Approval) bool { return x.checksum == y.checksum || x.checksum == "" || y.checksum == "" })
}

// isWhole reports whether a server's approvals are as one side wrote them.
func (m merge) isWhole(approvals []*Approval) bool {
	return !m.isBlended || approvals[0].checksum == "" || approvals[0].checksum == checksumOf(approvals)
}
