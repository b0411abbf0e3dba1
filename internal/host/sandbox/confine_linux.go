package sandbox

import (
	"cmp"

	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sys/unix"
)

const (
	// helperName is the name under which this program sets up the inside.
	helperName = "toolfence-sandbox"
	// The helper answers with one of these, or with what failed.
	ready       = "ready"
	cannotStart = "cannot start: "
	// Root keeps its capabilities across exec, so inside it is somebody else.
	standInForRoot = 1000
)

// Confine rewrites a command so that it starts in the sandbox. The function that it returns takes the error of
// starting it, and waits until the sandbox stands.
func (p Policy) Confine(cmd *exec.Cmd) (started func(error) error, err error) {
	if cmd.Err != nil {
		return nil, cmd.Err
	}
	if _, err := exec.LookPath(absolute(cmd.Path, cmd.Dir)); err != nil {
		return nil, err
	}
	g := p.grantsFor(cmd.Args, cmd.Dir)
	encodedPlan, err := json.Marshal(p.planFor(cmd, g), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, err
	}
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	ours := os.NewFile(uintptr(ends[0]), "sandbox")
	theirs := os.NewFile(uintptr(ends[1]), "sandbox")

	cmd.Path = "/proc/self/exe"
	cmd.Args = []string{helperName, string(encodedPlan)}
	cmd.Dir = "/"
	cmd.Env = p.environment(cmd.Env, g)
	cmd.ExtraFiles = []*os.File{theirs}
	cmd.SysProcAttr = p.namespaces()
	return func(err error) error {
		_ = theirs.Close()
		defer func() { _ = ours.Close() }()
		if err != nil {
			return fmt.Errorf("%w: this system does not allow user namespaces (%w)", ErrUnavailable, errors.Unwrap(err))
		}
		return p.awaitHelper(ours)
	}, nil
}

func (p Policy) planFor(cmd *exec.Cmd, g *grants) plan {
	return plan{
		Path:    absolute(cmd.Path, cmd.Dir),
		Args:    cmd.Args,
		Dir:     resolved(absolute(cmd.Dir, "")),
		Read:    append(p.systemPaths(), g.read...),
		Hidden:  p.hiddenIn(g.packages),
		Empty:   g.empty,
		Shared:  p.Shared,
		Network: p.Network,
		Port:    p.Port,
	}
}

func (p Policy) namespaces() *syscall.SysProcAttr {
	attributes := &syscall.SysProcAttr{
		Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWIPC | unix.CLONE_NEWUTS,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: cmp.Or(os.Getuid(), standInForRoot), HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: cmp.Or(os.Getgid(), standInForRoot), HostID: os.Getgid(), Size: 1}},
		AmbientCaps: []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN, unix.CAP_SYS_CHROOT},
	}
	if !p.Network {
		attributes.Cloneflags |= unix.CLONE_NEWNET
	}
	return attributes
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

func (p Policy) environment(env []string, g *grants) []string {
	env = slices.DeleteFunc(slices.Clone(env), func(pair string) bool { return strings.HasPrefix(pair, "XDG_") })
	if !p.Network {
		env = append(env, "npm_config_offline=true", "UV_OFFLINE=1") // or they would retry until the deadline
	}
	env = append(env, "HOME="+scratchHome, "TMPDIR="+scratchTemp)
	// Python finds what pip install --user installed by way of HOME, which has just changed.
	userBase := filepath.Join(g.home, ".local")
	userLibrary := filepath.Join(userBase, "lib")
	if slices.ContainsFunc(g.read, func(granted string) bool { return isWithin(userLibrary, granted) }) {
		env = append(env, "PYTHONUSERBASE="+userBase)
	}
	return env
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
	}
	if err != nil || answer != ready {
		return fmt.Errorf("%w: %s", ErrUnavailable, cmp.Or(answer, "its helper ended early"))
	}
	passed, _ := unix.ParseSocketControlMessage(control[:controlLength]) // the kernel wrote it
	for _, rights := range passed {
		descriptors, _ := unix.ParseUnixRights(&rights)
		file := os.NewFile(uintptr(descriptors[0]), "listener")
		listener, err := net.FileListener(file)
		_ = file.Close()
		if err != nil {
			return fmt.Errorf("%w: %w", ErrUnavailable, err)
		}
		p.OnListener(listener)
	}
	return nil
}
