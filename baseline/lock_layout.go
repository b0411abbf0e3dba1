package baseline

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/detect/glyph"
)

// lockGroups is how many lists a lock has, each under a line that never changes. Git merges two branches' new servers
// by itself unless they fall into the same one, whereas in a single sorted list any two neighbours conflict.
const lockGroups = 64

func groupOf(a *Approval) int { return groupOfTombstone(tombstoneOf(a.Target)) }

// A tombstone is the line that a withdrawn server leaves in its group. Without it, a merge could not tell a server that
// one side has withdrawn from one that the other has added.
const (
	tombstonePrefix = "withdrawn "
	hashBytes       = 8
)

func tombstoneOf(target string) string { return tombstonePrefix + shortHash(target) }

func tombstonesOf(approvals []*Approval) (tombstones []string) {
	for _, a := range approvals {
		tombstones = append(tombstones, tombstoneOf(a.Target))
	}
	return tombstones
}

func isTombstone(text string) bool {
	digits, hasPrefix := strings.CutPrefix(text, tombstonePrefix)
	hash, err := hex.DecodeString(digits)
	return hasPrefix && err == nil && len(hash) == hashBytes
}

func groupOfTombstone(tombstone string) int {
	hash, _ := hex.DecodeString(strings.TrimPrefix(tombstone, tombstonePrefix)) // it has passed isTombstone
	return int(hash[0]) % lockGroups
}

func shortHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:hashBytes])
}

// marshalLock sorts everything and gives each value a line, so that a diff shows only what changed.
// It leaves out the tombstones of servers that are approved.
func marshalLock(approvals []*Approval, tombstones ...string) []byte {
	var groups [lockGroups][]string
	isApproved := map[string]bool{}
	for target, ofTarget := range byTarget(approvals) {
		isApproved[tombstoneOf(target)] = true
		checksum := checksumOf(ofTarget)
		for _, a := range ofTarget {
			groups[groupOf(a)] = append(groups[groupOf(a)], block("{", withChecksum(a.members(), checksum), "}", 3))
		}
	}
	for _, tombstone := range tombstones {
		if group := groupOfTombstone(tombstone); !isApproved[tombstone] {
			groups[group] = append(groups[group], quote(tombstone))
		}
	}
	var text strings.Builder
	fmt.Fprintf(&text, "{\n  \"formatVersion\": %d,\n  \"servers\": {\n    ", lockVersion)
	for i, servers := range groups {
		if i > 0 {
			text.WriteString(", ")
		}
		slices.Sort(servers)
		list := block("[", slices.Compact(servers), "]", 2)
		if len(servers) == 0 {
			list = "[\n    ]"
		}
		fmt.Fprintf(&text, `"%02d": %s`, i, list)
	}
	text.WriteString("\n  }\n}\n")
	// A reviewer must be able to see every character that is being approved.
	return glyph.EscapeUnseenInJSON(text.String())
}

func byTarget(approvals []*Approval) map[string][]*Approval {
	grouped := map[string][]*Approval{}
	for _, a := range approvals {
		grouped[a.Target] = append(grouped[a.Target], a)
	}
	return grouped
}

// checksumOf changes with any line of any of a server's approvals. Git then reports a conflict if two branches have changed
// one server, and does not blend them into an approval that nobody gave. Only a merge reads it.
func checksumOf(approvals []*Approval) string {
	var texts []string
	for _, a := range approvals {
		texts = append(texts, strings.Join(a.members(), "\n"))
	}
	slices.Sort(texts)
	return shortHash(strings.Join(slices.Compact(texts), "\n\n"))
}

func withChecksum(members []string, checksum string) []string {
	before := slices.IndexFunc(members, func(member string) bool { return strings.HasPrefix(member, `"tools"`) })
	return slices.Insert(members, before, `"checksum": `+quote(checksum))
}

func block(opening string, lines []string, closing string, depth int) string {
	if len(lines) == 0 {
		return opening + closing
	}
	indent := "\n" + strings.Repeat("  ", depth)
	return opening + indent + "  " + strings.Join(lines, ","+indent+"  ") + indent + closing
}

// members are those of an approval's object, as JSON. Empty values are left out.
type members []string

const memberDepth = 4

func (m *members) add(key, value string) { *m = append(*m, quote(key)+": "+value) }

func (m *members) addText(key, text string) {
	if text != "" {
		m.add(key, quote(text))
	}
}

func (m *members) addList(key string, values []string, depth int) {
	if len(values) > 0 {
		m.add(key, block("[", values, "]", depth))
	}
}

func (m *members) addTexts(key string, texts []string) { m.addList(key, quoteAll(texts), memberDepth) }

func quoteAll(texts []string) []string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = quote(text)
	}
	return quoted
}

func (a *Approval) members() (m members) {
	if l := a.Launch; l == nil {
		m.addText("target", a.Target)
	} else {
		m.addText("identity", a.Target)
		m.addText("version", l.Version)
		m.addText("digest", l.Digest)
		m.addTexts("options", l.Options)
		m.addTexts("arguments", l.Arguments)
		if l.AnyArguments {
			m.add("anyArguments", "true")
		}
		m.addTexts("variables", l.Variables)
		m.addText("folder", l.Folder)
		m.addSpellings(l.Spellings)
	}
	if a.Release != nil {
		m.addText("resolved", a.Release.Version)
		m.addText("integrity", a.Release.Digest)
	}
	m.addText("name", a.Name)
	m.addText("owner", a.Owner)
	m.addText("note", a.Note)
	m.addText("expires", a.Expires)
	if a.Tools != nil {
		m.addTexts("onlyTools", a.Tools.Only)
		m.addTexts("denyTools", a.Tools.Deny)
	}
	m.addCatalog(a.Baseline, memberDepth)
	if a.Files != nil {
		m.addFiles(a.Files)
	}
	if a.SeenByGuard != nil {
		var seen members
		seen.addCatalog(a.SeenByGuard, memberDepth+1)
		m.add("seenByGuard", block("{", seen, "}", memberDepth))
	}
	return m
}

func (m *members) addCatalog(b *Baseline, depth int) {
	readable := catalog.Encoding{Canonical: true, NameFirst: true, Indent: depth + 1}
	definitions := map[catalog.Kind][]string{}
	var masked []string
	for _, e := range slices.SortedFunc(slices.Values(b.entries), compareEntries) {
		definition, _ := catalog.Parse(e.Definition) // it was written from a parsed value
		definitions[e.Kind] = append(definitions[e.Kind], string(readable.Append(nil, definition)))
		if strings.Contains(e.Fingerprint, ":") {
			masked = append(masked, e.Fingerprint)
		}
	}
	// A server may give each protocol era its own instructions.
	if instructions := definitions[catalog.ServerField]; instructions != nil {
		m.add("instructions", instructions[0])
		m.addList("otherInstructions", instructions[1:], depth)
	}
	m.add(catalog.Tool.ListKey(), block("[", definitions[catalog.Tool], "]", depth))
	for _, kind := range catalog.Lists()[1:] {
		m.addList(kind.ListKey(), definitions[kind], depth)
	}
	m.addList("masked", quoteAll(masked), depth)
}

func compareEntries(a, b entry) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Fingerprint, b.Fingerprint))
}
