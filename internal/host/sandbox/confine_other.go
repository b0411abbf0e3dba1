//go:build !linux

package sandbox

import (
	"fmt"
	"os/exec"
)

// Confine fails on this system.
func (Policy) Confine(*exec.Cmd) (func(error) error, error) {
	return nil, fmt.Errorf("%w: it needs Linux", ErrUnavailable)
}

// RunHelper does nothing on this system.
func RunHelper() {}
