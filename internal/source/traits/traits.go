// Package traits gathers what a release's files can reach or do, so that two releases can be compared by that. A trait
// belongs to the release and not to a place in it: code that moves, is renamed or is minified has the same ones.
package traits

import (
	"io/fs"
	"maps"
	"slices"

	"github.com/toolfence/toolfence/internal/source/contents"
)

// Kind is a sort of behaviour.
type Kind uint8

// The kinds, the gravest first.
const (
	InstallScript Kind = iota
	StartupFile
	Recipient
	Host
	Command
	Secret
	Blob
	Dependency
	Reach
)

// Trait is one behaviour, at the first place that shows it.
type Trait struct {
	Kind Kind
	// Value is text from the release, which may be hostile and may hold a credential.
	Value string
	File  string
	Line  int
}

type identity struct {
	kind  Kind
	value string
}

// Reader reads releases. A file that several of them have is read once.
type Reader struct {
	known   map[fileKey]*file
	parsers parsers
}

type fileKey struct {
	name, digest string
	isInSkill    bool
}

// Of returns the traits of a release.
func (r *Reader) Of(fsys fs.FS, listed *contents.Contents) []Trait {
	if r.known == nil {
		r.known, r.parsers = map[fileKey]*file{}, parsers{}
	}
	names := slices.Sorted(maps.Keys(listed.Digests))
	skills := skillFolders(names)
	var files []*file
	for _, name := range names {
		key := fileKey{name: name, digest: listed.Digests[name], isInSkill: isWithin(skills, name)}
		if r.known[key] == nil {
			r.known[key] = r.read(fsys, key)
		}
		files = append(files, r.known[key])
	}
	var all []Trait
	for _, f := range withoutIdleTests(files) {
		all = append(all, f.traits...)
	}
	return all
}

// New returns, once each, the traits of a later release that an earlier one lacks.
func New(before, after []Trait) (news []Trait) {
	isKnown := map[identity]bool{}
	for _, t := range before {
		isKnown[identity{t.Kind, t.Value}] = true
	}
	for _, t := range after {
		if id := (identity{t.Kind, t.Value}); !isKnown[id] {
			isKnown[id] = true
			news = append(news, t)
		}
	}
	return news
}
