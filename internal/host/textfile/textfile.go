// Package textfile reads a text file as UTF-8, whichever byte order mark it was saved with.
package textfile

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrTooLarge reports a file with more bytes than the caller allows.
var ErrTooLarge = errors.New("the file is too large")

// Read returns the text of a file of at most limit bytes.
func Read(path string, limit int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return ReadFrom(file, limit)
}

// ReadFrom returns the text of a stream of at most limit bytes.
func ReadFrom(r io.Reader, limit int) ([]byte, error) {
	decoded := transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	text, err := io.ReadAll(io.LimitReader(decoded, int64(limit)+1))
	if len(text) > limit {
		return nil, ErrTooLarge
	}
	return text, err
}

// Cause returns why a file could not be read, without the operation and the path.
func Cause(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}
