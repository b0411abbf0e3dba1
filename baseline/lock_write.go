package baseline

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/detect/glyph"
	"github.com/toolfence/toolfence/internal/host/atomicfile"
)

// ForLock returns a catalog as a lock holds it.
func ForLock(c *catalog.Catalog, mask Mask) *Baseline {
	return (&Baseline{isLocked: true}).with(c, mask)
}

// Approve puts approvals into the lock at path, in place of earlier ones for the same targets. It reports
// whether the file changed.
func Approve(path string, approvals []*Approval) (changed bool, err error) {
	// Two runs at once must not lose each other's servers. The guard file stays out of the repository.
	absolute, _ := filepath.Abs(path)
	guard := flock.New(filepath.Join(os.TempDir(), fmt.Sprintf("toolfence-%d-%s.flock", os.Getuid(), fileName(absolute))))
	if err := guard.Lock(); err != nil {
		return false, fmt.Errorf("cannot guard %s against other runs: %w", path, err)
	}
	defer func() { _ = guard.Unlock() }()

	lock, err := ReadLock(path)
	var before []byte
	switch {
	case errors.Is(err, fs.ErrNotExist):
		lock = &Lock{}
	case err != nil:
		return false, err
	default:
		before = lock.marshal()
	}
	for _, approval := range approvals {
		isReplaced := func(a *Approval) bool { return a.Target == approval.Target || a.Target == approval.readAs }
		lock.approvals = slices.DeleteFunc(lock.approvals, isReplaced)
		lock.approvals = append(lock.approvals, approval)
	}
	after := lock.marshal()
	if slices.Equal(before, after) {
		return false, nil
	}
	if _, fault := parseLock(after); fault != nil {
		return false, fmt.Errorf("%s was left as it is, because it would pass a limit: %w", path, errors.Unwrap(fault.err))
	}
	if err := atomicfile.Write(path, after); err != nil {
		return false, fmt.Errorf("cannot write %s: %w", path, err)
	}
	return true, nil
}

// marshal sorts everything and gives each value a line, so that a diff shows only what changed.
func (l *Lock) marshal() []byte {
	approvals := l.Approvals()
	slices.SortFunc(approvals, func(a, b *Approval) int { return strings.Compare(a.Target, b.Target) })
	var servers []string
	for _, a := range approvals {
		servers = append(servers, block("{", a.members(), "}", 2))
	}
	members := []string{fmt.Sprintf(`"formatVersion": %d`, lockVersion), `"servers": ` + block("[", servers, "]", 1)}
	root := block("{", members, "}", 0)
	// A reviewer must be able to see every character that is being approved.
	return append(glyph.EscapeUnseenInJSON(root), '\n')
}

func block(opening string, lines []string, closing string, depth int) string {
	if len(lines) == 0 {
		return opening + closing
	}
	indent := "\n" + strings.Repeat("  ", depth)
	return opening + indent + "  " + strings.Join(lines, ","+indent+"  ") + indent + closing
}

func (a *Approval) members() (members []string) {
	addText := func(key, text string) {
		if text != "" {
			members = append(members, quote(key)+": "+quote(text))
		}
	}
	addText("target", a.Target)
	addText("owner", a.Owner)
	addText("note", a.Note)
	addText("expires", a.Expires)

	readable := catalog.Encoding{Canonical: true, NameFirst: true, Indent: 4}
	definitions := map[catalog.Kind][]string{}
	var masked []string
	for _, e := range slices.SortedFunc(slices.Values(a.Baseline.entries), compareEntries) {
		definition, _ := catalog.Parse(e.Definition) // it was written from a parsed value
		definitions[e.Kind] = append(definitions[e.Kind], string(readable.Append(nil, definition)))
		if strings.Contains(e.Fingerprint, ":") {
			masked = append(masked, quote(e.Fingerprint))
		}
	}
	for _, instructions := range definitions[catalog.ServerField] {
		members = append(members, `"instructions": `+instructions)
	}
	for _, kind := range catalog.Lists() {
		if len(definitions[kind]) > 0 || kind == catalog.Tool {
			members = append(members, quote(kind.ListKey())+": "+block("[", definitions[kind], "]", 3))
		}
	}
	if masked != nil {
		members = append(members, `"masked": `+block("[", masked, "]", 3))
	}
	return members
}

func compareEntries(a, b entry) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Fingerprint, b.Fingerprint))
}
