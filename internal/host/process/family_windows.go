package process

import (
	"errors"
	"os"
	"os/exec"
	"unsafe"

	"golang.org/x/sys/windows"
)

// family is a job object. Windows ends its processes when the handle closes, even if toolfence is killed.
type family windows.Handle

func startFamily(cmd *exec.Cmd) (family, error) {
	if err := escapeForBatch(cmd); err != nil {
		return 0, err
	}
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return 0, errors.Join(err, windows.CloseHandle(job))
	}
	var joined error
	err = cmd.Process.WithHandle(func(handle uintptr) { joined = windows.AssignProcessToJobObject(job, windows.Handle(handle)) })
	if err := errors.Join(err, joined); err != nil {
		return 0, errors.Join(err, cmd.Process.Kill(), windows.CloseHandle(job))
	}
	return family(job), nil
}

// Windows has no gentler signal than the end of stdin.
func (f family) terminate() {}

func (f family) kill() { _ = windows.CloseHandle(windows.Handle(f)) }

// The console has sent its interrupt to the child too.
func (f family) signal(os.Signal) {}

func exitStatus(state *os.ProcessState) int { return state.ExitCode() }
