// Package atomicfile replaces files whole: a reader, a crash or a full disk sees the old content or the new.
// Its errors leave out the name of the temporary file, which means nothing to the user.
package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/toolfence/toolfence/internal/host/textfile"
)

// Write replaces a file that the user named. A device or pipe, such as /dev/stdout, is written in place.
func Write(path string, data []byte) error {
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || isDescriptor(path)) {
		return textfile.Cause(appendTo(path, data))
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return textfile.Cause(replace(path, data, 0o666, false))
}

// WritePrivate replaces a file that only its owner may read, and makes its folder if need be.
func WritePrivate(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return textfile.Cause(err)
	}
	return textfile.Cause(replace(path, data, 0o600, true))
}

// CheckPrivateFolder makes a private folder if need be, and tries whether a file can be created in it.
func CheckPrivateFolder(path string) error {
	if err := os.MkdirAll(path, 0o700); err != nil {
		return textfile.Cause(err)
	}
	file, err := os.CreateTemp(path, ".")
	if err != nil {
		return textfile.Cause(err)
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}

// isDescriptor tells the names of open streams, which stat as regular files when they are redirected.
func isDescriptor(path string) bool {
	return strings.HasPrefix(path, "/dev/std") || strings.HasPrefix(path, "/dev/fd/")
}

func appendTo(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}
