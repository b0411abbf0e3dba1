package upload

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
)

// MaxBytes is the size of the largest file that is taken.
const MaxBytes = 256 << 20

// File is what an agent says of a program before it is sent.
type File struct {
	Name   string
	Size   int64
	SHA256 string
}

// check repeats no value in its errors, since each is the agent's own text.
func (f File) check() error {
	digest, err := hex.DecodeString(f.SHA256)
	switch {
	case !isPlainName(f.Name):
		return errors.New("name must be a file's name without its folder: up to 100 ASCII letters, digits and . _ + -, " +
			"of which the first is no dot or dash")
	case f.Size < 1 || f.Size > MaxBytes:
		return fmt.Errorf("size must be the file's length in bytes, from 1 to %d (%d MiB)", MaxBytes, MaxBytes>>20)
	case err != nil || len(digest) != sha256.Size:
		return errors.New("sha256 must be the file's SHA-256 as 64 hexadecimal digits, as sha256sum prints it")
	}
	return nil
}

// isPlainName reports whether a name means nothing to a file system, a shell or a parser of flags.
func isPlainName(name string) bool {
	const longest = 100
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._+-"
	return name != "" && len(name) <= longest && strings.Trim(name, allowed) == "" && name[0] != '.' && name[0] != '-'
}
