package process

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }

// AdoptOrphans makes this process the parent of descendants that leave their group, as daemons do. The
// function it returns kills them, and must be called only when every Child has been stopped.
func AdoptOrphans() (killOrphans func()) {
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
	// A shell that ran exec leaves its own children to us, such as the reader of a redirection.
	inheritedChildren := map[int]bool{}
	for _, pid := range children() {
		inheritedChildren[pid] = true
	}
	return func() {
		for deadline := time.Now().Add(time.Second); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
			orphans := 0
			for _, pid := range children() {
				if !inheritedChildren[pid] {
					orphans++
					_ = syscall.Kill(pid, syscall.SIGKILL)
					_, _ = syscall.Wait4(pid, nil, syscall.WNOHANG, nil)
				}
			}
			if orphans == 0 {
				return
			}
		}
	}
}

func children() (pids []int) {
	var info unix.Siginfo
	if unix.Waitid(unix.P_ALL, 0, &info, unix.WEXITED|unix.WNOHANG|unix.WNOWAIT, nil) == unix.ECHILD {
		return nil
	}
	paths, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range paths {
		stat, _ := os.ReadFile(path) // the process may have gone
		// The line reads "pid (name) state parent ...", and a name may hold anything.
		nameEnd := bytes.LastIndexByte(stat, ')')
		afterName := strings.Fields(string(stat[nameEnd+1:]))
		if len(afterName) > 1 && afterName[1] == strconv.Itoa(os.Getpid()) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			pids = append(pids, pid)
		}
	}
	return pids
}
