// Package tree lists the files of a project, and gives each its role. It reads from any fs.FS, such as a folder or an
// archive, and keeps to the same limits for all.
package tree

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/host/textfile"
	"github.com/toolfence/toolfence/internal/source/ir"
)

// Role is what a file is read for.
type Role uint8

// The roles. Other is read only if code names it, and ForeignCode is in a language that is not read.
const (
	Other Role = iota
	Code
	Data
	Prose
	ForeignCode
	// Commands is a script in which no server is written. It is read only for what it does.
	Commands
)

// File is a file that may matter, or a folder that could not be listed.
type File struct {
	// Path has slashes, and starts from the top of the tree.
	Path string
	Role Role
	// Language is set for Code.
	Language *ir.Language
	// CommandLanguage is set for Commands.
	CommandLanguage string
	Size            int64
	// IsSkipped is set for tests and build output, which are read only if other code imports them.
	IsSkipped bool
	// Fault says why it cannot be read.
	Fault string
	// LinksTo is the path in a link that could not be followed.
	LinksTo string
	// Skill and Plugin are the folders of the skill and the plugin that it is part of, or "".
	Skill, Plugin string
	// IsInstruction is set for what lies among a client's subagents, commands and rules.
	IsInstruction bool
}

// Tree is the files of a project.
type Tree struct {
	// Name is that of the top folder, if it has one.
	Name  string
	Files []*File

	fsys      fs.FS
	lister    *lister
	bytesRead atomic.Int64
	// met holds every path that the listing came upon, and scopes are those of the folders that it entered.
	met    map[string]bool
	scopes map[string]scope
	byPath map[string]*File
	byName map[string][]*File
}

// File returns the file at a path, or nil.
func (t *Tree) File(name string) *File { return t.byPath[name] }

// Named returns the files with a name, in any folder.
func (t *Tree) Named(name string) []*File { return t.byName[name] }

// Nearest returns the readable file whose path ends as given, and of several the one nearest to another path. It
// returns nil if there is none.
func (t *Tree) Nearest(pathEnd, to string) (best *File) {
	pathEnd = path.Clean("/" + pathEnd)
	for _, file := range t.byName[path.Base(pathEnd)] {
		if file.Fault != "" || !strings.HasSuffix("/"+file.Path, pathEnd) {
			continue
		}
		if best == nil || SharedPrefix(file.Path, to) > SharedPrefix(best.Path, to) {
			best = file
		}
	}
	return best
}

// SharedPrefix returns how many bytes two paths have in common at their start.
func SharedPrefix(a, b string) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

const maxTreeBytes = 512 << 20

var errTooLarge = &catalog.LimitError{Limit: "512 MiB of files to read"}

// Err returns an error once more has been asked of Read than the limit for a whole tree.
func (t *Tree) Err() error {
	if t.bytesRead.Load() > maxTreeBytes {
		return errTooLarge
	}
	return nil
}

// Read returns a file's text as UTF-8. The limit is in bytes, and is a whole number of MiB.
func (t *Tree) Read(file *File, limit int) ([]byte, error) {
	if t.bytesRead.Add(min(file.Size, int64(limit))) > maxTreeBytes {
		return nil, errTooLarge
	}
	handle, err := t.fsys.Open(file.Path)
	if err != nil {
		return nil, textfile.Cause(err)
	}
	defer func() { _ = handle.Close() }()
	text, err := textfile.ReadFrom(handle, limit)
	if errors.Is(err, textfile.ErrTooLarge) {
		return nil, fmt.Errorf("it is larger than %d MiB", limit>>20)
	}
	return text, err
}

// IncludeOutput stops skipping the code in the top folders of build output, and reports whether there is any.
func (t *Tree) IncludeOutput() (hasAny bool) {
	for _, file := range t.Files {
		top, _, _ := strings.Cut(file.Path, "/")
		if file.IsSkipped && file.Role == Code && slices.Contains(outputFolders, top) {
			file.IsSkipped = false
			hasAny = true
		}
	}
	return hasAny
}

func (t *Tree) add(file *File) {
	name := path.Base(file.Path)
	t.Files = append(t.Files, file)
	t.byPath[file.Path] = file
	t.byName[name] = append(t.byName[name], file)
}
