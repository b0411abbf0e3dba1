package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/go-json-experiment/json"
	"golang.org/x/sys/unix"
)

const channelDescriptor = 3

// RunHelper does not return if this process was started by Confine. It sets up the sandbox, starts the command, and
// stays as the first process of its namespace, whose end takes all the others with it.
func RunHelper() {
	if len(os.Args) != 2 || os.Args[0] != helperName {
		return
	}
	runtime.LockOSThread() // privileges are dropped for one thread, which must be the one that forks
	unix.CloseOnExec(channelDescriptor)
	answer := func(text string, rights []byte) { _ = unix.Sendmsg(channelDescriptor, []byte(text), rights, nil, 0) }
	var p plan
	err := json.Unmarshal([]byte(os.Args[1]), &p)
	var listener *os.File
	if err == nil {
		listener, err = p.enter()
	}
	if err != nil {
		answer(err.Error(), nil)
		os.Exit(1)
	}
	// The command gets the signals that are sent to its group, and decides when to end.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	pid, err := syscall.ForkExec(p.Path, p.Args, &syscall.ProcAttr{Dir: p.Dir, Env: os.Environ(), Files: []uintptr{0, 1, 2}})
	if err != nil {
		answer(cannotStart+err.Error()+", in the sandbox", nil)
		os.Exit(1)
	}
	if listener != nil {
		answer(ready, unix.UnixRights(int(listener.Fd())))
	} else {
		answer(ready, nil)
	}
	_ = os.Stdin.Close()
	_ = os.Stdout.Close()
	_ = unix.Close(channelDescriptor)
	os.Exit(reapUntil(pid))
}

func reapUntil(command int) (exitCode int) {
	const signalled = 128
	for {
		var status unix.WaitStatus
		switch pid, err := unix.Wait4(-1, &status, 0, nil); {
		case errors.Is(err, unix.ECHILD):
			return 1
		case pid == command && status.Signaled():
			return signalled + int(status.Signal())
		case pid == command:
			return status.ExitStatus()
		}
	}
}

func (p plan) enter() (listener *os.File, err error) {
	if !p.Network {
		if listener, err = p.openLoopback(); err != nil {
			return nil, fmt.Errorf("setting up its network: %w", err)
		}
	}
	if err := p.changeRoot(); err != nil {
		return nil, fmt.Errorf("setting up its files: %w", err)
	}
	if err := dropPrivileges(); err != nil {
		return nil, fmt.Errorf("dropping its privileges: %w", err)
	}
	return listener, nil
}

func dropPrivileges() error {
	_, _ = unix.KeyctlJoinSessionKeyring("toolfence") // a kernel without keyrings has none to hide
	return cmp.Or(
		unix.Prctl(unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0),
		unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0),
		unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0),
	)
}

// openLoopback brings up an interface that leads nowhere but to the sandbox itself.
func (p plan) openLoopback() (*os.File, error) {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = unix.Close(socket) }()
	request, _ := unix.NewIfreq("lo") // the name is short enough
	request.SetUint16(unix.IFF_UP)
	if err := unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request); err != nil {
		return nil, err
	}
	if p.Port == 0 {
		return nil, nil
	}
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: p.Port})
	if err != nil {
		return nil, err
	}
	return listener.File()
}
