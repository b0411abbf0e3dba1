package signatures

import (
	"crypto/sha256"
	_ "embed"
	"encoding/gob"
	"io"
	"io/fs"
	"strings"
)

//go:generate go test -run TestPrecompiledSignaturesAreCurrent -update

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
	names, _ := fs.Glob(builtin, "builtin/*") // embedded files cannot fail
	for _, name := range names {
		file, _ := builtin.Open(name)
		_, _ = io.CopyBuffer(sum, file, buffer)
	}
	return string(sum.Sum(nil))
}
