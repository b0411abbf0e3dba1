// Package contents takes the digest of every file in a folder or an archive, whether or not a scan reads that file.
package contents

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/toolfence/toolfence/internal/host/textfile"
)

const (
	maxFiles     = 200_000
	maxDepth     = 64
	maxBytes     = 2 << 30
	maxTextBytes = 16 << 20
)

// ErrTooLarge reports a tree past the limits.
var ErrTooLarge = errors.New("it holds more than 200,000 files or 2 GiB, or folders that are nested more than 64 deep")

// Options say what is no part of a tree.
type Options struct {
	// IsWorkingCopy is set for a folder on disk, where version control and tools leave files that differ between machines.
	IsWorkingCopy bool
	// Own are the paths on disk of toolfence's own files and folders, such as the lock and the reports.
	Own []string
}

// Contents are what a tree holds.
type Contents struct {
	// Digests holds a text for each path, which changes with the file.
	Digests map[string]string
	// Own are the paths that were left out as toolfence's own.
	Own []string
	// Unheld are the paths behind which code may change unseen: installed dependencies, and links that lead out of the tree.
	Unheld []string
}

type walker struct {
	Contents
	fsys          fs.FS
	isWorkingCopy bool
	own           []fs.FileInfo
	bytesLeft     int64
}

// Of returns the contents of a file system. It enters no linked folder, and opens only regular files.
func Of(fsys fs.FS, options Options) (*Contents, error) {
	w := &walker{Contents: Contents{Digests: map[string]string{}}, fsys: fsys, isWorkingCopy: options.IsWorkingCopy, bytesLeft: maxBytes}
	for _, name := range options.Own {
		if info, err := os.Stat(name); err == nil {
			w.own = append(w.own, info)
		}
	}
	// A shell may be writing the report into the folder.
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := stream.Stat(); err == nil && info.Mode().IsRegular() {
			w.own = append(w.own, info)
		}
	}
	return &w.Contents, w.walk(".", 0)
}

func (w *walker) walk(folder string, depth int) error {
	entries, err := fs.ReadDir(w.fsys, folder)
	if err != nil {
		return unreadable(folder, err)
	}
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		switch {
		case depth == maxDepth || len(w.Digests) == maxFiles:
			err = ErrTooLarge
		case w.isWorkingCopy && w.isOwn(name):
			w.Own = append(w.Own, name)
		case w.isWorkingCopy && isLitter(w.fsys, name, entry):
		case w.isWorkingCopy && isInstalled(w.fsys, name, entry):
			w.Unheld = append(w.Unheld, name)
		case entry.IsDir():
			err = w.walk(name, depth+1)
		default:
			w.Digests[spelled(name)], err = w.digest(name, entry.Type())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) isOwn(name string) bool {
	info, err := fs.Lstat(w.fsys, name)
	return err == nil && slices.ContainsFunc(w.own, func(own fs.FileInfo) bool { return os.SameFile(own, info) })
}

func (w *walker) digest(name string, mode fs.FileMode) (string, error) {
	switch {
	case mode.IsRegular():
		return w.hash(name)
	case mode&fs.ModeSymlink == 0:
		return "not a regular file", nil
	}
	destination, err := fs.ReadLink(w.fsys, name)
	if err != nil {
		return "", unreadable(name, err)
	}
	link := "link to " + spelled(destination)
	info, err := fs.Stat(w.fsys, name)
	if err != nil {
		w.Unheld = append(w.Unheld, name)
	}
	if err != nil || !info.Mode().IsRegular() {
		return link, nil
	}
	// The file may lie in a folder that is left out.
	hash, err := w.hash(name)
	return link + ", " + hash, err
}

func (w *walker) hash(name string) (string, error) {
	file, err := w.fsys.Open(name)
	if err != nil {
		return "", unreadable(name, err)
	}
	defer func() { _ = file.Close() }()
	start, err := io.ReadAll(io.LimitReader(file, maxTextBytes))
	if err != nil {
		return "", unreadable(name, err)
	}
	w.bytesLeft -= int64(len(start))
	if len(start) < maxTextBytes {
		start = asCommitted(start)
	}
	hash := sha256.New()
	hash.Write(start)
	rest, err := io.Copy(hash, io.LimitReader(file, w.bytesLeft+1))
	if err != nil {
		return "", unreadable(name, err)
	}
	if w.bytesLeft -= rest; w.bytesLeft < 0 {
		return "", ErrTooLarge
	}
	return fmt.Sprintf("sha256:%x", hash.Sum(nil)), nil
}

// asCommitted undoes what git does to a text on Windows. Mixed line ends stay, since a single CR can change what a shell runs.
func asCommitted(content []byte) []byte {
	lines := bytes.Count(content, []byte("\r\n"))
	isConverted := lines > 0 && lines == bytes.Count(content, []byte("\n")) && lines == bytes.Count(content, []byte("\r"))
	if !isConverted || bytes.IndexByte(content, 0) >= 0 {
		return content
	}
	return bytes.ReplaceAll(content, []byte("\r"), nil)
}

// spelled quotes a name that JSON cannot hold, and one that could be taken for such a quotation.
func spelled(name string) string {
	if !utf8.ValidString(name) || strings.HasPrefix(name, `"`) {
		return strconv.Quote(name)
	}
	return name
}

// Path returns the name by which the file under a key of Digests is opened.
func Path(key string) string {
	if name, err := strconv.Unquote(key); err == nil && key[0] == '"' {
		return name
	}
	return key
}

func unreadable(name string, err error) error { return fmt.Errorf("%s: %w", name, textfile.Cause(err)) }
