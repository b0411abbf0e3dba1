package tree

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/host/textfile"
	"github.com/toolfence/toolfence/internal/source/ir"
)

const (
	maxFolderDepth   = 64
	maxPathFileBytes = 1 << 20
	maxFiles         = 200_000
)

// ErrTooManyFiles reports a tree past the limit.
var ErrTooManyFiles = errors.New("it holds more than 200,000 files outside its dependencies")

// Options say how a tree is listed.
type Options struct {
	// Name becomes the tree's.
	Name string
	// Include names files and folders that are read although they are usually skipped. They may be glob patterns.
	Include []string
	// Only, if set, names the files and folders to list in place of the whole.
	Only []string
	// Languages are those that count as Code. The first that fits a file is taken.
	Languages []*ir.Language
	// Keeps, if set, tells the files that are listed although they have no role.
	Keeps func(name string) bool
}

type lister struct {
	Options
	ctx  context.Context
	tree *Tree
}

// List walks a file system. It enters no linked folder but those that clients load, and opens only regular files. Whether a
// link can lead outside is up to the file system: those of a Folder and of an archive cannot.
func List(ctx context.Context, fsys fs.FS, options Options) (*Tree, error) {
	t := &Tree{Name: options.Name, fsys: fsys, byPath: map[string]*File{}, byName: map[string][]*File{}}
	t.met, t.scopes = map[string]bool{}, map[string]scope{}
	t.lister = &lister{Options: options, ctx: ctx, tree: t}
	if options.Only == nil {
		return t, t.lister.listFolder(".", scope{}.enter(options.Name), false, 0)
	}
	t.scopes["."] = scope{isClients: true}
	for _, name := range options.Only {
		if info, err := fs.Stat(fsys, name); err != nil || !info.IsDir() {
			t.lister.listFile(t.scopeOf(name).file(name), 0, true)
		} else if err := t.lister.listFolder(name, t.scopeOf(name).enter(name), false, 1); err != nil {
			return nil, err
		}
	}
	return t, nil
}

func (l *lister) includes(name string) bool {
	return matchesAny(l.Include, name) || matchesAny(l.Include, path.Base(name))
}

// listFolder skips a folder with a name such as "build" only if it is no skill or plugin itself.
func (l *lister) listFolder(folder string, in scope, hasSkippedName bool, depth int) error {
	entries, err := fs.ReadDir(l.tree.fsys, folder)
	in = in.with(folder, entries)
	in.isSkipped = in.isSkipped || hasSkippedName && in.skill != folder && in.plugin != folder
	switch {
	case err != nil && depth == 0:
		return err
	case err != nil:
		l.tree.add(&File{Path: folder, IsSkipped: in.isSkipped, Fault: textfile.Cause(err).Error()})
		return nil
	case depth == maxFolderDepth:
		l.tree.add(&File{Path: folder, IsSkipped: in.isSkipped, Fault: "it is nested more than 64 folders deep"})
		return nil
	case depth > 0 && l.isVirtualEnvironment(entries) && !l.isWanted(folder, in):
		l.passOver(folder, in)
		in.isSkipped = true
	}
	l.tree.scopes[folder] = in
	for _, entry := range entries {
		if len(l.tree.Files) >= maxFiles {
			return ErrTooManyFiles
		}
		if err := l.ctx.Err(); err != nil {
			return err
		}
		if err := l.listEntry(path.Join(folder, entry.Name()), entry, in, depth); err != nil {
			return err
		}
	}
	return nil
}

// isWanted reports whether a folder is read whatever it holds, since it was asked for or an agent loads it.
func (l *lister) isWanted(folder string, in scope) bool {
	return l.includes(folder) || in.skill == folder || in.isLoaded(folder) || in.isClients
}

func (l *lister) listEntry(whole string, entry fs.DirEntry, in scope, depth int) error {
	l.tree.met[whole] = true
	name := strings.ToLower(entry.Name())
	isIncluded := l.includes(whole)
	switch {
	case isIncluded:
		in.isSkipped = false
	case isIn("skills", whole):
	case slices.Contains(installedFolders, name):
		l.passOver(whole, in)
		return nil
	case slices.Contains(historyFolders, name), slices.Contains(cacheFolders, name) && !in.readsAll():
		return nil
	}
	mayBeHooks := isIn("hooks", whole) && path.Ext(name) == ".json"
	hasSkippedName := !isIncluded && !in.readsAll() && !mayBeHooks && isUsuallySkipped(name, entry.IsDir())
	inner := in.enter(whole)
	isLoadedLink := entry.Type()&fs.ModeSymlink != 0 && !in.isLinked && inner.isLoaded(whole)
	if entry.IsDir() || isLoadedLink && isFolder(l.tree.fsys, whole) {
		inner.isLinked = in.isLinked || isLoadedLink
		return l.listFolder(whole, inner, hasSkippedName, depth+1)
	}
	file := in.file(whole)
	file.IsSkipped = in.isSkipped || hasSkippedName
	isKept := in.readsAll() || l.Keeps != nil && l.Keeps(whole)
	mayBeSetup := in.isClients || in.plugin != "" || mayBeHooks || isLoadedLink
	l.listFile(file, entry.Type(), !file.IsSkipped && (isKept || mayBeSetup))
	return nil
}

// passOver names the dependencies that a skill brings with it.
func (l *lister) passOver(folder string, in scope) {
	if in.readsAll() {
		l.tree.add(&File{Path: folder, Skill: in.skill, Fault: "it holds dependencies, which are read only where the skill names them"})
	}
}

// isVirtualEnvironment does not go by the marker alone, which anyone can put beside a server.
func (l *lister) isVirtualEnvironment(entries []fs.DirEntry) bool {
	isMarker := func(entry fs.DirEntry) bool { return entry.Name() == "pyvenv.cfg" }
	return slices.ContainsFunc(entries, isMarker) && !slices.ContainsFunc(entries, l.isForeignToEnvironment)
}

func (l *lister) isForeignToEnvironment(entry fs.DirEntry) bool {
	file := File{Path: entry.Name()}
	if entry.IsDir() {
		return !slices.Contains(environmentFolders, file.LowerName())
	}
	file.classifyByName(l.Languages)
	return file.Role == Code
}

func isUsuallySkipped(name string, isDir bool) bool {
	if isDir {
		return slices.Contains(outputFolders, name) || slices.Contains(testFolders, name)
	}
	return matchesAny(testFiles, name) || matchesAny(bundleFiles, name)
}

// listFile leaves out a file without a role, unless it is to keep any.
func (l *lister) listFile(file *File, mode fs.FileMode, keepsAny bool) {
	isLink := mode&fs.ModeSymlink != 0
	hasExtension := file.Extension() != ""
	file.classifyByName(l.Languages)
	mayBeLinkedFolder := isLink && !hasExtension
	mayHaveInterpreter := file.Role == Other && !file.IsSkipped && (keepsAny || !hasExtension && mode.IsRegular())
	if mayHaveInterpreter && isRegular(l.tree.fsys, file.Path) {
		file.classifyByInterpreter(l.tree.fsys, l.Languages)
	}
	if file.Role == Other && !mayBeLinkedFolder && !keepsAny {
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
		file.LinksTo, _ = fs.ReadLink(l.tree.fsys, file.Path) // the fault is enough without it
	case err != nil:
		file.Fault = textfile.Cause(err).Error()
	case info.IsDir() || file.Role == Other && !keepsAny:
		return // what a link inside the folder leads to is read in its own place
	case file.Extension() == ".pth" && info.Size() > maxPathFileBytes:
		return // a model's weights have the same extension
	case !info.Mode().IsRegular():
		file.Fault = "it is not a regular file"
	default:
		file.Size = info.Size()
	}
	l.tree.add(file)
}

func isRegular(fsys fs.FS, name string) bool {
	info, err := fs.Stat(fsys, name)
	return err == nil && info.Mode().IsRegular()
}

func isFolder(fsys fs.FS, name string) bool {
	info, err := fs.Stat(fsys, name)
	return err == nil && info.IsDir()
}
