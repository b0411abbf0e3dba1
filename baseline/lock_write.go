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

	"github.com/go-json-experiment/json/jsontext"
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
		lock.approvals = append(slices.DeleteFunc(lock.approvals, func(a *Approval) bool { return a.Target == approval.Target }), approval)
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
	var servers []string
	for _, a := range slices.SortedFunc(slices.Values(l.approvals), func(a, b *Approval) int { return strings.Compare(a.Target, b.Target) }) {
		servers = append(servers, block("{", a.members(), "}", 2))
	}
	root := block("{", []string{fmt.Sprintf(`"formatVersion": %d`, lockVersion), `"servers": ` + block("[", servers, "]", 1)}, "}", 0)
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
	quote := func(text string) string {
		quoted, _ := jsontext.AppendQuote(nil, text) // invalid UTF-8 is replaced
		return string(quoted)
	}
	for _, field := range [][2]string{{"target", a.Target}, {"owner", a.Owner}, {"note", a.Note}, {"expires", a.Expires}} {
		if field[1] != "" {
			members = append(members, quote(field[0])+": "+quote(field[1]))
		}
	}
	definitions := map[catalog.Kind][]string{}
	var masked []string
	for _, e := range slices.SortedFunc(slices.Values(a.Baseline.entries), func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Fingerprint, b.Fingerprint))
	}) {
		definition, _ := catalog.Parse(e.Definition) // it was written from a parsed value
		definitions[e.Kind] = append(definitions[e.Kind], string(catalog.Encoding{Canonical: true, NameFirst: true, Indent: 4}.Append(nil, definition)))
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
