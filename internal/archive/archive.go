// Package archive reads a tarball or a ZIP file into memory, as a file system. It writes nothing.
//
// Installers disagree on what to do with an entry that is a link, repeats a name or leads outside. So each of those is
// named, and its content is given a place of its own, where it is read like any other file.
package archive

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
)

// The limits.
const (
	// MaxBytes is the size of the largest archive.
	MaxBytes         = 128 << 20
	maxExpandedBytes = 256 << 20
	maxEntries       = 50_000
	maxNameBytes     = 1024
)

// LimitError reports an archive past a limit.
type LimitError string

func (e LimitError) Error() string { return string(e) }

// The errors for each limit.
const (
	ErrTooLarge       LimitError = "it is larger than the limit of 128 MiB"
	errExpandsTooFar  LimitError = "it expands past the limit of 256 MiB"
	errTooManyEntries LimitError = "it holds more than the limit of 50,000 files and folders"
	errNameTooLong    LimitError = "it holds a name that is longer than the limit of 1,024 bytes"
)

// Layout says which folder of an archive is the package's own.
type Layout uint8

const (
	// Flat is the layout of a wheel or a bundle, whose paths are taken as they are.
	Flat Layout = iota
	// Wrapped leaves out the top folder, if there is only one.
	Wrapped
	// NPM leaves out the first folder of every path, whatever its name, as npm does.
	NPM
)

// LayoutOf returns the layout that a file's name suggests, and whether it is that of an archive at all.
func LayoutOf(name string) (layout Layout, isArchive bool) {
	name = strings.ToLower(name)
	switch extension := path.Ext(name); {
	case extension == ".whl", extension == ".mcpb", extension == ".dxt":
		return Flat, true
	case extension == ".tgz", extension == ".zip", strings.HasSuffix(name, ".tar.gz"):
		return Wrapped, true
	}
	return Flat, false
}

// Archive is the files of an archive.
type Archive struct {
	fs.FS
	// Oddities are the entries that are not plain files with a place of their own.
	Oddities []Oddity

	arranger *arranger
}

// AddAside adds a file in a folder of its own, where it hides no other, and returns its path.
func (a *Archive) AddAside(name string, data []byte) string { return a.arranger.setAside(name, data) }

// Oddity is an entry that installers may treat differently.
type Oddity struct {
	// Path is where the entry is in the file system, or would be.
	Path string
	// Reason is a clause that says what is odd about it.
	Reason string
	// Escapes is set if unpacking the entry could write outside the package's folder.
	Escapes bool
}

// Read unpacks a gzipped tarball or a ZIP file, whichever the data is.
func Read(data []byte, layout Layout) (*Archive, error) {
	if len(data) > MaxBytes {
		return nil, ErrTooLarge
	}
	var u unpacker
	var err error
	switch {
	case bytes.HasPrefix(data, []byte("\x1f\x8b")):
		err = u.readTarball(data)
	case bytes.HasPrefix(data, []byte("PK")):
		err = u.readZIP(data)
	default:
		return nil, errors.New("it is neither a gzipped tarball nor a ZIP file")
	}
	if _, isLimit := errors.AsType[LimitError](err); isLimit {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("the archive is damaged: %w", err)
	}
	return arrange(u.entries, layout)
}
