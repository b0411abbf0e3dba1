package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// renameio does not build for Windows, where a file's access comes from its folder and not from a mode.
func replace(path string, data []byte, _ fs.FileMode, _ bool) error {
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path))
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	_, err = file.Write(data)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
