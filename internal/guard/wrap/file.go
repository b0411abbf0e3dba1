package wrap

import (
	"bytes"
	"errors"
	"os"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/host/atomicfile"
	"github.com/toolfence/toolfence/internal/host/textfile"
)

// ErrChanged reports a file that another program wrote while it was being edited.
var ErrChanged = errors.New("it changed while it was being edited; close its client and try again")

// EditFile puts the text that edit returns in place of a file's, in the same encoding.
func EditFile(path string, isDryRun bool, edit func(text []byte) ([]byte, error)) error {
	info, err := os.Stat(path)
	if err != nil {
		return textfile.Cause(err)
	}
	if !info.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	saved, err := textfile.ReadSaved(path, catalog.MaxServerBytes)
	if err != nil {
		return textfile.Cause(err)
	}
	text, err := edit(saved.Text)
	if err != nil || bytes.Equal(text, saved.Text) {
		return err
	}
	// Replacing a file asks only its folder's permission.
	if info.Mode().Perm()&0o222 == 0 {
		return errors.New("it is read-only")
	}
	encoded, err := saved.Encode(text)
	if err != nil || isDryRun {
		return err
	}
	if current, err := os.ReadFile(path); err != nil || !bytes.Equal(current, saved.Raw) {
		return ErrChanged
	}
	return atomicfile.Write(path, encoded)
}
