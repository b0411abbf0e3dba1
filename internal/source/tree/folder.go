package tree

import (
	"io/fs"
	"os"
)

// Folder is a folder on disk as a file system that no link leads out of. Unlike os.Root.FS, it opens files whose
// names are not valid UTF-8, so that such a name cannot keep code from being read.
type Folder struct{ root *os.Root }

// OpenFolder opens a folder, which the caller must close.
func OpenFolder(name string) (*Folder, error) {
	root, err := os.OpenRoot(name)
	if err != nil {
		return nil, err
	}
	return &Folder{root: root}, nil
}

// Open implements fs.FS.
func (f *Folder) Open(name string) (fs.File, error) {
	file, err := f.root.Open(name)
	if err != nil {
		return nil, err
	}
	return file, nil
}

// Stat implements fs.StatFS. Without it fs.Stat would open the file, and wait for ever on a named pipe.
func (f *Folder) Stat(name string) (fs.FileInfo, error) { return f.root.Stat(name) }

// Lstat implements fs.ReadLinkFS.
func (f *Folder) Lstat(name string) (fs.FileInfo, error) { return f.root.Lstat(name) }

// ReadLink implements fs.ReadLinkFS.
func (f *Folder) ReadLink(name string) (string, error) { return f.root.Readlink(name) }

// ReadDir implements fs.ReadDirFS.
func (f *Folder) ReadDir(name string) ([]fs.DirEntry, error) { return fs.ReadDir(f.root.FS(), name) }

// Close releases the folder.
func (f *Folder) Close() error { return f.root.Close() }
