// Package process runs a child with a minimal environment and sees to it that nothing it started is left.
package process

import (
	"errors"
	"io"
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
	stderr *tail
	exited chan struct{}
	stop   sync.Once
	kill   sync.Once
}

// Command is what to run.
type Command struct {
	Args []string
	// Env holds NAME=VALUE pairs, which are added to a minimal environment.
	Env []string
	Dir string
	// Confine, if set, rewrites the command before it starts. What it returns is given the error of starting it.
	Confine func(*exec.Cmd) (started func(error) error, err error)
}

// Start runs the command.
func (command Command) Start() (*Child, error) {
	stderr := &tail{}
	c, err := command.start(stderr)
	if err != nil {
		return nil, err
	}
	c.stderr = stderr
	go func() {
		if <-c.exited; !c.cmd.ProcessState.Success() {
			// A descendant may hold the pipe open, and the reader would never learn of the crash.
			time.AfterFunc(grace, func() { _ = c.Stdout.Close() })
		}
	}()
	return c, nil
}

func (command Command) start(stderr io.Writer) (*Child, error) {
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

	cmd := exec.Command(command.Args[0], command.Args[1:]...)
	c := &Child{Stdin: stdin, Stdout: stdout, cmd: cmd, exited: make(chan struct{})}
	cmd.Env = append(minimalEnvironment(), command.Env...)
	cmd.Dir = command.Dir
	cmd.Stdin = childIn
	cmd.Stdout = childOut
	cmd.Stderr = stderr
	cmd.WaitDelay = grace
	if err = c.launch(command); err != nil {
		_ = stdin.Close()
		_ = stdout.Close()
		return nil, err
	}
	go func() {
		_ = c.cmd.Wait() // Status tells how it ended
		close(c.exited)
	}()
	return c, nil
}

func (c *Child) launch(command Command) (err error) {
	started := func(err error) error { return err }
	if command.Confine != nil {
		if started, err = command.Confine(c.cmd); err != nil {
			return err
		}
	}
	c.family, err = startFamily(c.cmd)
	err = started(err)
	if err != nil && c.cmd.Process != nil {
		c.family.kill()
		_ = c.cmd.Wait() // err says why
	}
	return err
}

// Dismiss closes the child's stdin, and waits up to patience for it to exit.
func (c *Child) Dismiss(patience time.Duration) {
	_ = c.Stdin.Close()
	select {
	case <-c.exited:
	case <-time.After(patience):
	}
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
		c.killFamily()
		_ = c.cmd.Process.Kill() // it may have left its group
		_ = c.Stdout.Close()
		<-c.exited
	})
}

// killFamily does so once, since Windows may give the closed handle to something else.
func (c *Child) killFamily() { c.kill.Do(c.family.kill) }
