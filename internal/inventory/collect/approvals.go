package collect

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/internal/approval"
	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/inventory"
	"github.com/toolfence/toolfence/internal/launch"
	"github.com/toolfence/toolfence/internal/source/contents"
	"github.com/toolfence/toolfence/internal/source/tree"
)

// lock holds nil where there is none.
type lock struct{ *baseline.Lock }

// lockAt takes a lock that cannot be read for one that approves nothing, as the guard does.
func (c *collector) lockAt(path string) lock {
	if read, isKnown := c.locks[path]; isKnown {
		return lock{read}
	}
	read := &baseline.Lock{Path: path}
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		read = nil
	case err == nil && !info.Mode().IsRegular():
		c.cannotRead(path, errIrregular, "Put a lock there, or remove it.")
	default:
		whole, err := c.ReadLock(path)
		if err != nil {
			c.fail(path, maskLine(err.Error()), "Until then, the lock approves nothing.")
			break
		}
		read = whole
	}
	c.locks[path] = read
	return lock{read}
}

func (l lock) path() string {
	if l.Lock == nil {
		return ""
	}
	return l.Path
}

func (l lock) withoutApproval() inventory.Approval {
	if l.Lock == nil {
		return inventory.NoLock
	}
	return inventory.Unapproved
}

// ofServer judges the launch alone. What the server lists cannot be known without starting it.
func (l lock) ofServer(server launch.Server, name string, now time.Time) inventory.Approval {
	if l.Lock == nil {
		return inventory.NoLock
	}
	matches := approval.Subject{Server: &server, Name: name}.Matches(l.Approvals())
	switch {
	case len(matches) == 0 || matches[0].IsOtherServer():
		return inventory.Unapproved
	case len(matches[0].Differences) > 0:
		return inventory.Changed
	case slices.ContainsFunc(matches, func(m approval.Match) bool { return len(m.Differences) == 0 && !m.HasExpired(now) }):
		return inventory.Approved
	}
	return inventory.Expired
}

// approvalOfFile returns that of the approved folder in which a file lies, and of several the best.
func (c *collector) approvalOfFile(l lock, path string) inventory.Approval {
	best := l.withoutApproval()
	if l.Lock == nil {
		return best
	}
	for _, a := range l.Approvals() {
		if a.Files == nil || a.Launch != nil {
			continue
		}
		for _, folder := range foldersOf(a, l) {
			within, err := filepath.Rel(resolved(folder), filepath.Join(resolved(filepath.Dir(path)), filepath.Base(path)))
			if err != nil || !filepath.IsLocal(within) {
				continue
			}
			if state := c.compare(a, folder, l); state.Rank() > best.Rank() {
				best = state
			}
		}
	}
	return best
}

// foldersOf returns where an approved folder may be. A lock has its path from the folder in which approve was run,
// which is the lock's own in a project. For the user's lock, or one that is named, it may be the home folder or this one.
func foldersOf(a *baseline.Approval, l lock) []string {
	folders := []string{clients.From(filepath.Dir(l.Path), a.Target)}
	if home, _ := os.UserHomeDir(); a.Target != "." {
		folders = append(folders, clients.From(home, a.Target), clients.Absolute(a.Target))
	}
	return folders
}

func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(clients.Absolute(path)); err == nil {
		return target
	}
	return clients.Absolute(path)
}

func (c *collector) compare(a *baseline.Approval, folder string, l lock) inventory.Approval {
	held := c.contentsOf(folder, l)
	if held == nil {
		return inventory.Changed
	}
	approved := maps.Clone(a.Files.Digests)
	for _, name := range held.Own {
		delete(approved, name)
	}
	switch {
	case !maps.Equal(approved, held.Digests):
		return inventory.Changed
	case a.HasExpired(c.now):
		return inventory.Expired
	}
	return inventory.Approved
}

// contentsOf returns nil for a folder that cannot be read whole.
func (c *collector) contentsOf(folder string, l lock) *contents.Contents {
	if held, isKnown := c.contents[folder]; isKnown {
		return held
	}
	beside := filepath.Dir(l.Path)
	own := []string{l.Path, filepath.Join(beside, "toolfence.yaml"), filepath.Join(beside, "toolfence.yml")}
	held, err := takeDigests(folder, append(own, c.OwnFiles...))
	if err != nil {
		c.cannotRead(folder, err, "Make every file in it readable, since the lock holds their digests.")
		held = nil
	}
	c.contents[folder] = held
	return held
}

func takeDigests(folder string, own []string) (*contents.Contents, error) {
	files, err := tree.OpenFolder(folder)
	if err != nil {
		return nil, err
	}
	defer func() { _ = files.Close() }()
	return contents.Of(files, contents.Options{IsWorkingCopy: true, Own: own})
}
