package signatures

import (
	"crypto/sha256"
	_ "embed"
	"encoding/gob"
	"io"
	"io/fs"
	"strings"
)

//go:generate go test -run TestPrecompiledSignaturesAreTheFiles -update

// Compiling the built-in files takes a third of a usual scan, so that is done ahead of time. The result
// is the digest of the files, then their compilation as a gob.
//
//go:embed builtin.bin
var precompiledFile string

// precompiled is not current if a built-in file was added or changed since go generate last ran.
func precompiled() (c *compilation, isCurrent bool) {
	encoded, isCurrent := strings.CutPrefix(precompiledFile, builtinDigest())
	isCurrent = isCurrent && gob.NewDecoder(strings.NewReader(encoded)).Decode(&c) == nil
	return c, isCurrent
}

func builtinDigest() string {
	sum, buffer := sha256.New(), make([]byte, 4096)
	sum.Write(termsFile)
	_ = fs.WalkDir(builtin, ".", func(name string, entry fs.DirEntry, _ error) error { // embedded files cannot fail
		if file, _ := builtin.Open(name); !entry.IsDir() {
			_, _ = io.CopyBuffer(sum, file, buffer)
		}
		return nil
	})
	return string(sum.Sum(nil))
}
