package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// While the new root is put together, both it and the old one hang below a temporary root.
const oldRoot, newRoot = "/old", "/new"

const noSetuidOrDevices = unix.MS_NOSUID | unix.MS_NODEV

// steps runs until one fails.
type steps struct{ err error }

func (s *steps) do(what string, run func() error) {
	if s.err == nil {
		if err := run(); err != nil {
			s.err = fmt.Errorf("%s: %w", what, err)
		}
	}
}

func (s *steps) folder(path string) { s.do(path, func() error { return os.MkdirAll(path, 0o755) }) }

func (s *steps) mount(kind, path string, flags uintptr, options string) {
	s.folder(path)
	s.do("mounting "+kind, func() error { return unix.Mount(kind, path, kind, flags, options) })
}

func (s *steps) readOnly(path string, flags uint) {
	s.do(path, func() error {
		return unix.MountSetattr(unix.AT_FDCWD, path, flags, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY | unix.MOUNT_ATTR_NOSUID})
	})
}

func (s *steps) bind(from, to string) {
	if _, err := os.Lstat(to); err != nil {
		s.mountPoint(from, to)
	}
	s.do(strings.TrimPrefix(from, oldRoot), func() error { return unix.Mount(from, to, "", unix.MS_BIND|unix.MS_REC, "") })
}

// mountPoint makes an empty folder to mount a folder on, or else an empty file.
func (s *steps) mountPoint(from, to string) {
	if info, err := os.Stat(from); err == nil && info.IsDir() {
		s.folder(to)
		return
	}
	s.folder(filepath.Dir(to))
	s.do(to, func() error { return os.WriteFile(to, nil, 0o600) })
}

// link is a symbolic link on the way to a granted path.
type link struct{ path, target string }

// trace returns where a path leads, and the links that take it there.
func trace(path string) (end string, links []link) {
	const maxLinks = 40
	end = "/"
	rest := strings.Split(path, "/")
	for len(rest) > 0 && len(links) < maxLinks {
		next := filepath.Join(end, rest[0])
		rest = rest[1:]
		target, err := os.Readlink(next)
		if err != nil {
			end = next
			continue
		}
		links = append(links, link{path: next, target: target})
		rest = append(strings.Split(target, "/"), rest...)
		if filepath.IsAbs(target) {
			end = "/"
		}
	}
	return end, links
}

func (p plan) changeRoot() error {
	var granted, hidden []string
	var links []link
	for _, path := range p.Read {
		if end, more := trace(path); exists(end) {
			granted = append(granted, end)
			links = append(links, more...)
		}
	}
	for _, path := range p.Hidden {
		if end, more := trace(path); len(more) == 0 {
			hidden = append(hidden, end)
		}
	}
	shared := map[string]string{}
	for from, to := range p.Shared {
		shared[resolved(from)] = to
	}
	s := &steps{}
	s.do("making mounts private", func() error { return unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, "") })
	s.mount("tmpfs", "/tmp", noSetuidOrDevices, "")
	s.folder("/tmp" + oldRoot)
	s.do("changing the root", func() error { return errors.Join(unix.PivotRoot("/tmp", "/tmp"+oldRoot), os.Chdir("/")) })
	s.mount("tmpfs", newRoot, noSetuidOrDevices, "mode=755")
	for _, scratch := range []string{scratchTemp, scratchHome, "/dev/shm"} {
		s.mount("tmpfs", newRoot+scratch, noSetuidOrDevices, "size=1g")
	}
	for _, folder := range append(p.Empty, p.Dir) {
		if !isWithin(folder, "/dev") && !isWithin(folder, "/proc") {
			s.folder(newRoot + folder)
		}
	}
	s.addGrants(granted, links, hidden)
	for from, to := range shared {
		s.bind(oldRoot+from, newRoot+to)
	}
	s.addKernelFiles()
	s.readOnly(newRoot, 0)
	s.do("leaving the old root", func() error {
		return errors.Join(
			unix.Unmount(oldRoot, unix.MNT_DETACH),
			os.Chdir(newRoot),
			unix.PivotRoot(".", "."),
			unix.Unmount(".", unix.MNT_DETACH),
			os.Chdir("/"),
		)
	})
	return s.err
}

func (s *steps) addGrants(granted []string, links []link, hidden []string) {
	for _, l := range links {
		s.folder(filepath.Dir(newRoot + l.path))
		s.do(l.path, func() error {
			if err := os.Symlink(l.target, newRoot+l.path); !errors.Is(err, fs.ErrExist) {
				return err
			}
			return nil
		})
	}
	for _, path := range granted {
		s.bind(oldRoot+path, newRoot+path)
		s.readOnly(newRoot+path, unix.AT_RECURSIVE)
	}
	for _, path := range hidden {
		if info, err := os.Stat(newRoot + path); err == nil && info.IsDir() {
			s.mount("tmpfs", newRoot+path, noSetuidOrDevices|unix.MS_RDONLY, "")
		} else if err == nil {
			s.bind(oldRoot+"/dev/null", newRoot+path)
		}
	}
}

func (s *steps) addKernelFiles() {
	for _, device := range []string{"null", "zero", "full", "random", "urandom"} {
		s.bind(oldRoot+"/dev/"+device, newRoot+"/dev/"+device)
	}
	for name, target := range map[string]string{"fd": "", "stdin": "/0", "stdout": "/1", "stderr": "/2"} {
		s.do(name, func() error {
			if exists(newRoot + "/dev/tty") {
				return nil // the user granted the whole of /dev
			}
			return os.Symlink("/proc/self/fd"+target, newRoot+"/dev/"+name)
		})
	}
	// It is read-only because root needs no capability to write the kernel's settings.
	s.mount("proc", newRoot+"/proc", noSetuidOrDevices|unix.MS_NOEXEC|unix.MS_RDONLY, "")
}
