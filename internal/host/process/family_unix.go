//go:build unix

package process

import (
	"cmp"
	"os"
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

func (f family) signal(signal os.Signal) {
	if number, isNumber := signal.(syscall.Signal); isNumber {
		_ = syscall.Kill(-int(f), number)
	}
}

func exitStatus(state *os.ProcessState) int {
	const signalled = 128
	if status, isKnown := state.Sys().(syscall.WaitStatus); isKnown && status.Signaled() {
		return signalled + int(status.Signal())
	}
	return state.ExitCode()
}
