package tree

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/host/textfile"
	"github.com/toolfence/toolfence/internal/source/ir"
)

const (
	maxFolderDepth = 64
	maxFiles       = 200_000
)

// ErrTooManyFiles reports a tree past the limit.
var ErrTooManyFiles = errors.New("it holds more than 200,000 files outside its dependencies")

// Options say how a tree is listed.
type Options struct {
	// Name becomes the tree's.
	Name string
	// Include names files and folders that are read although they are usually skipped. They may be glob patterns.
	Include []string
	// Languages are those that count as Code. The first that fits a file is taken.
	Languages []*ir.Language
}

type lister struct {
	Options
	tree *Tree
}

// List walks a file system. It enters no linked folder and opens only regular files. Whether a link to a file can
// lead outside is up to the file system: those of a Folder and of an archive cannot.
func List(fsys fs.FS, options Options) (*Tree, error) {
	t := &Tree{Name: options.Name, fsys: fsys, byPath: map[string]*File{}, byName: map[string][]*File{}}
	l := &lister{Options: options, tree: t}
	if err := l.listFolder(".", false, 0); err != nil {
		return nil, err
	}
	return t, nil
}

func (l *lister) includes(name string) bool {
	return matchesAny(l.Include, name) || matchesAny(l.Include, path.Base(name))
}

func (l *lister) listFolder(folder string, isSkipped bool, depth int) error {
	entries, err := fs.ReadDir(l.tree.fsys, folder)
	switch {
	case err != nil && depth == 0:
		return err
	case err != nil:
		l.tree.add(&File{Path: folder, IsSkipped: isSkipped, Fault: textfile.Cause(err).Error()})
		return nil
	case depth == maxFolderDepth:
		l.tree.add(&File{Path: folder, IsSkipped: isSkipped, Fault: "it is nested more than 64 folders deep"})
		return nil
	case depth > 0 && isVirtualEnvironment(entries) && !l.includes(folder):
		isSkipped = true
	}
	for _, entry := range entries {
		if len(l.tree.Files) >= maxFiles {
			return ErrTooManyFiles
		}
		whole := path.Join(folder, entry.Name())
		name := strings.ToLower(entry.Name())
		isIncluded := l.includes(whole)
		if slices.Contains(dependencyFolders, name) && !isIncluded {
			continue
		}
		skips := !isIncluded && (isSkipped || isUsuallySkipped(name, entry.IsDir()))
		if !entry.IsDir() {
			l.listFile(&File{Path: whole, IsSkipped: skips}, entry.Type())
		} else if err := l.listFolder(whole, skips, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func isVirtualEnvironment(entries []fs.DirEntry) bool {
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == "pyvenv.cfg" })
}

func isUsuallySkipped(name string, isFolder bool) bool {
	if isFolder {
		return slices.Contains(outputFolders, name) || slices.Contains(testFolders, name)
	}
	return matchesAny(skippedFiles, name)
}

func (l *lister) listFile(file *File, mode fs.FileMode) {
	isLink := mode&fs.ModeSymlink != 0
	hasExtension := file.Extension() != ""
	file.classifyByName(l.Languages)
	if file.Role == Other && !hasExtension && !file.IsSkipped && mode.IsRegular() {
		file.classifyByInterpreter(l.tree.fsys, l.Languages)
	}
	mayBeLinkedFolder := isLink && !hasExtension
	if file.Role == Other && !mayBeLinkedFolder {
		if mode.IsRegular() && slices.Contains(textExtensions, file.Extension()) {
			file.IsSkipped = true // until the code reads it
			l.tree.add(file)
		}
		return
	}
	info, err := fs.Stat(l.tree.fsys, file.Path)
	switch {
	case err != nil && isLink:
		file.Fault = "it is a link that leads out of the folder, or nowhere"
	case err != nil:
		file.Fault = textfile.Cause(err).Error()
	case info.IsDir() || file.Role == Other:
		return // what a link inside the folder leads to is read in its own place
	case !info.Mode().IsRegular():
		file.Fault = "it is not a regular file"
	default:
		file.Size = info.Size()
	}
	l.tree.add(file)
}
