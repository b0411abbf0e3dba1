package contents

import (
	"encoding/binary"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// A name alone leaves nothing out, or any code could hide under it. Each rule also asks for what the real thing has.

// markers holds, for each folder that a tool keeps for itself, a file that it always has.
var markers = map[string]string{
	".git": "HEAD", ".hg": "requires", ".svn": "wc.db",
	".mypy_cache": "CACHEDIR.TAG", ".pytest_cache": "CACHEDIR.TAG", ".ruff_cache": "CACHEDIR.TAG",
}

// signatures holds, for each file that a tool leaves behind, how it begins.
var signatures = map[string]string{
	".git": "gitdir: ", ".DS_Store": "\x00\x00\x00\x01Bud1", "Thumbs.db": "\xd0\xcf\x11\xe0",
}

// isLitter reports whether version control, a file manager or an interpreter keeps a file or folder for itself.
func isLitter(fsys fs.FS, name string, entry fs.DirEntry) bool {
	if entry.IsDir() {
		marker, isKnown := markers[entry.Name()]
		return name == ".git" || isKnown && exists(fsys, name, marker)
	}
	if !entry.Type().IsRegular() {
		return false
	}
	if signature, isKnown := signatures[entry.Name()]; isKnown {
		return string(startOf(fsys, name, len(signature))) == signature
	}
	return isCachedBytecode(fsys, name)
}

// isCachedBytecode reports whether Python would use a file only while it fits the time and size of its source.
// Bytecode of the other kinds, or without a source, can be shipped in place of the code that is shown.
func isCachedBytecode(fsys fs.FS, name string) bool {
	const headerBytes = 16
	folder := path.Dir(name)
	if path.Base(folder) != "__pycache__" || path.Ext(name) != ".pyc" {
		return false
	}
	module, _, _ := strings.Cut(path.Base(name), ".")
	header := startOf(fsys, name, headerBytes)
	goesByTime := len(header) == headerBytes && string(header[2:4]) == "\r\n" && binary.LittleEndian.Uint32(header[4:]) == 0
	return goesByTime && exists(fsys, path.Dir(folder), module+".py")
}

// isInstalled reports whether a folder holds the dependencies of a manifest beside it.
func isInstalled(fsys fs.FS, name string, entry fs.DirEntry) bool {
	isBeside := func(manifest string) bool { return exists(fsys, path.Dir(name), manifest) }
	switch entry.Name() {
	case "node_modules":
		return entry.IsDir() && isBeside("package.json")
	case ".venv", "venv":
		return exists(fsys, name, "pyvenv.cfg") && slices.ContainsFunc([]string{"pyproject.toml", "requirements.txt", "setup.py"}, isBeside)
	}
	return false
}

func exists(fsys fs.FS, folder, name string) bool {
	_, err := fs.Stat(fsys, path.Join(folder, name))
	return err == nil
}

// startOf returns as many of a regular file's first bytes as can be read.
func startOf(fsys fs.FS, name string, length int) []byte {
	file, err := fsys.Open(name)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	start, _ := io.ReadAll(io.LimitReader(file, int64(length)))
	return start
}
