package archive

import (
	"io/fs"
	"path"
	"testing/fstest"
)

// folders is a file system in memory. It has a MapFS for each folder, since one for all would take a pass over every
// file to list any folder.
type folders map[string]fstest.MapFS

// Open implements fs.FS.
func (all folders) Open(name string) (fs.File, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	if folder, isFolder := all[name]; isFolder {
		return folder.Open(".")
	}
	return all[path.Dir(name)].Open(path.Base(name))
}

// file returns the file at a path, or nil.
func (all folders) file(name string) *fstest.MapFile {
	if file := all[path.Dir(name)][path.Base(name)]; file != nil && !file.Mode.IsDir() {
		return file
	}
	return nil
}

// isFree reports whether nothing is at a path, and no file stands where it needs a folder.
func (all folders) isFree(name string) bool {
	for above := name; above != "."; above = path.Dir(above) {
		if all.file(above) != nil {
			return false
		}
	}
	return all[name] == nil
}

// add puts a file at a free path, and makes the folders above it.
func (all folders) add(name string, file *fstest.MapFile) {
	folder := path.Dir(name)
	if all[folder] == nil {
		all[folder] = fstest.MapFS{}
		all.add(folder, &fstest.MapFile{Mode: fs.ModeDir})
	}
	all[folder][path.Base(name)] = file
}
