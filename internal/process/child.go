// Package process runs a child with a minimal environment and sees to it that nothing it started is left.
package process

import (
	"errors"
	"os"
	"os/exec"
	"sync"
	"time"
)

// grace is how long a child may take to leave by itself, and to finish writing once it has.
const grace = 250 * time.Millisecond

// Child is a running command.
type Child struct {
	Stdin, Stdout *os.File

	cmd    *exec.Cmd
	family family
	stderr tail
	exited chan struct{}
	stop   sync.Once
}

// Start runs a command with the minimal environment plus env, which holds NAME=VALUE pairs.
func Start(args, env []string, dir string) (*Child, error) {
	childIn, stdin, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = childIn.Close() }()
	stdout, childOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, stdin.Close())
	}
	defer func() { _ = childOut.Close() }()

	c := &Child{Stdin: stdin, Stdout: stdout, cmd: exec.Command(args[0], args[1:]...), exited: make(chan struct{})}
	c.cmd.Env, c.cmd.Dir = append(minimalEnvironment(), env...), dir
	c.cmd.Stdin, c.cmd.Stdout, c.cmd.Stderr, c.cmd.WaitDelay = childIn, childOut, &c.stderr, grace
	if c.family, err = startFamily(c.cmd); err != nil {
		_, _ = stdin.Close(), stdout.Close()
		return nil, err
	}
	go func() {
		_ = c.cmd.Wait() // Status tells how it ended
		if !c.cmd.ProcessState.Success() {
			// A descendant may hold the pipe open, and the reader would never learn of the crash.
			time.AfterFunc(grace, func() { _ = stdout.Close() })
		}
		close(c.exited)
	}()
	return c, nil
}

// Status says how the child ended, such as "exit status 1". It is "" if the child does not end promptly.
func (c *Child) Status() string {
	select {
	case <-c.exited:
		return c.cmd.ProcessState.String()
	case <-time.After(2 * grace):
		return ""
	}
}

// Stderr returns the end of what the child wrote there.
func (c *Child) Stderr() string { return c.stderr.String() }

// Stop ends the child and its descendants.
func (c *Child) Stop() {
	c.stop.Do(func() {
		_ = c.Stdin.Close()
		c.family.terminate()
		select {
		case <-c.exited:
		case <-time.After(grace):
		}
		c.family.kill()
		_ = c.cmd.Process.Kill() // it may have left its group
		_ = c.Stdout.Close()
		<-c.exited
	})
}
