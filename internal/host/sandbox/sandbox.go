// Package sandbox confines a child on Linux, without root. The child gets namespaces of its own, and a root folder
// that holds only what it was granted.
package sandbox

import (
	"errors"
	"net"
	"os"
	"path/filepath"
)

// Policy says what a child may do beyond reading the system, its installation and what its arguments name.
type Policy struct {
	Read    []string
	Network bool
	// IgnoresArguments withholds what the arguments name. It is for arguments that a stranger chose.
	IgnoresArguments bool
	// Shared maps folders that the child may write to where it finds them.
	Shared map[string]string
	// Port, if set, is opened on the child's own loopback interface, and handed to OnListener.
	Port       int
	OnListener func(net.Listener)
}

// ErrUnavailable reports a system on which nothing can be confined.
var ErrUnavailable = errors.New("the sandbox cannot be enforced")

// The child's scratch folders.
const (
	scratchHome = "/home/sandbox"
	scratchTemp = "/tmp"
)

// plan is what the helper inside the namespaces is told.
type plan struct {
	Path string
	Args []string
	Dir  string
	// Read and Hidden are paths that keep their names. Empty are folders that exist, with nothing in them.
	Read, Hidden, Empty []string
	Shared              map[string]string
	Network             bool
	Port                int
}

// Readable returns what a command may read besides the system's folders.
func (p Policy) Readable(args []string, dir string) []string {
	return p.grantsFor(args, dir).read
}

func absolute(path, dir string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	whole, _ := filepath.Abs(path) // without a current folder nothing relative is found
	return whole
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
