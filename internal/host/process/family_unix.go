//go:build unix

package process

import (
	"cmp"
	"os/exec"
	"syscall"
)

// family is the process group that a child leads.
type family int

// startFamily gives the child a session of its own, so that it cannot write to the user's terminal either.
func startFamily(cmd *exec.Cmd) (family, error) {
	cmd.SysProcAttr = cmp.Or(cmd.SysProcAttr, &syscall.SysProcAttr{})
	cmd.SysProcAttr.Setsid = true
	dieWithParent(cmd.SysProcAttr)
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	return family(cmd.Process.Pid), nil
}

func (f family) terminate() { _ = syscall.Kill(-int(f), syscall.SIGTERM) }

func (f family) kill() { _ = syscall.Kill(-int(f), syscall.SIGKILL) }
