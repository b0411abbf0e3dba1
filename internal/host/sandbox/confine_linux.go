package sandbox

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	// helperName is the name under which this program sets up the inside.
	helperName = "toolfence-sandbox"
	// The helper answers with one of these, or with what failed.
	ready, cannotStart = "ready", "cannot start: "
	// Root keeps its capabilities across exec, so inside it is somebody else.
	standInForRoot = 1000
)

// Confine rewrites a command so that it starts in the sandbox. The function that it returns takes the error of
// starting it, and waits until the sandbox stands.
func (p Policy) Confine(cmd *exec.Cmd) (started func(error) error, err error) {
	if _, err := exec.LookPath(absolute(cmd.Path, cmd.Dir)); cmd.Err != nil || err != nil {
		return nil, cmp.Or(cmd.Err, err)
	}
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	ours, theirs := os.NewFile(uintptr(ends[0]), "sandbox"), os.NewFile(uintptr(ends[1]), "sandbox")
	g := p.grantsFor(cmd.Args, cmd.Dir)
	inside := plan{
		Path: absolute(cmd.Path, cmd.Dir), Args: cmd.Args, Dir: resolved(absolute(cmd.Dir, "")),
		Read: append(p.systemPaths(), g.read...), Hidden: p.hiddenIn(g.packages), Empty: g.empty, Shared: p.Shared, Network: p.Network, Port: p.Port,
	}
	encoded, _ := json.Marshal(inside) // it holds only strings and numbers
	cmd.Path, cmd.Args, cmd.Dir, cmd.ExtraFiles = "/proc/self/exe", []string{helperName, string(encoded)}, "/", []*os.File{theirs}
	cmd.Env = p.environment(cmd.Env)
	if base := filepath.Join(g.home, ".local"); slices.ContainsFunc(g.read, func(path string) bool { return isWithin(filepath.Join(base, "lib"), path) }) {
		cmd.Env = append(cmd.Env, "PYTHONUSERBASE="+base) // pip install --user is found by way of HOME
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWIPC | unix.CLONE_NEWUTS,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: cmp.Or(os.Getuid(), standInForRoot), HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: cmp.Or(os.Getgid(), standInForRoot), HostID: os.Getgid(), Size: 1}},
		AmbientCaps: []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN, unix.CAP_SYS_CHROOT},
	}
	if !p.Network {
		cmd.SysProcAttr.Cloneflags |= unix.CLONE_NEWNET
	}
	return func(err error) error {
		_ = theirs.Close()
		defer func() { _ = ours.Close() }()
		if err != nil {
			return fmt.Errorf("%w: this system does not allow user namespaces (%w)", ErrUnavailable, errors.Unwrap(err))
		}
		return p.awaitHelper(ours)
	}, nil
}

func (p Policy) systemPaths() (paths []string) {
	for _, pattern := range system {
		matches, _ := filepath.Glob(pattern) // the patterns are well formed
		paths = append(paths, matches...)
	}
	if p.Network {
		paths = append(paths, "/etc/resolv.conf", "/etc/gai.conf")
	}
	return paths
}

func (p Policy) environment(env []string) []string {
	env = slices.DeleteFunc(slices.Clone(env), func(pair string) bool { return strings.HasPrefix(pair, "XDG_") })
	if !p.Network {
		env = append(env, "npm_config_offline=true", "UV_OFFLINE=1") // or they would retry until the deadline
	}
	return append(env, "HOME="+scratchHome, "TMPDIR="+scratchTemp)
}

func (p Policy) awaitHelper(channel *os.File) error {
	message, control := make([]byte, 4096), make([]byte, unix.CmsgSpace(4))
	length, controlLength, _, _, err := unix.Recvmsg(int(channel.Fd()), message, control, unix.MSG_CMSG_CLOEXEC)
	for errors.Is(err, unix.EINTR) {
		length, controlLength, _, _, err = unix.Recvmsg(int(channel.Fd()), message, control, unix.MSG_CMSG_CLOEXEC)
	}
	answer := string(message[:max(length, 0)])
	if cause, isOwnFault := strings.CutPrefix(answer, cannotStart); isOwnFault {
		return errors.New(cause)
	} else if err != nil || answer != ready {
		return fmt.Errorf("%w: %s", ErrUnavailable, cmp.Or(answer, "its helper ended early"))
	}
	passed, _ := unix.ParseSocketControlMessage(control[:controlLength]) // the kernel wrote it
	for _, rights := range passed {
		descriptors, _ := unix.ParseUnixRights(&rights)
		file := os.NewFile(uintptr(descriptors[0]), "listener")
		listener, err := net.FileListener(file)
		if _ = file.Close(); err != nil {
			return fmt.Errorf("%w: %w", ErrUnavailable, err)
		}
		p.OnListener(listener)
	}
	return nil
}
