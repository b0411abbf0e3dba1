package process

import (
	"errors"
	"io"
	"os"
	"sync/atomic"
	"time"
)

// Attached is a child that takes toolfence's place: it writes to the same stderr, and its end is toolfence's.
type Attached struct {
	child   *Child
	hasLeft atomic.Bool
}

// Attach runs the command.
func (command Command) Attach() (*Attached, error) {
	child, err := command.start(os.Stderr)
	if err != nil {
		return nil, err
	}
	a := &Attached{child: child}
	go func() {
		<-child.exited
		// A descendant may hold the pipe open, and the reader would never learn of the end.
		a.hasLeft.Store(true)
		_ = child.Stdout.SetReadDeadline(time.Now().Add(grace)) // Windows has none, but there the next line ends them all
		child.killFamily()
	}()
	return a, nil
}

// Read returns all that the child wrote, however slowly it is asked for.
func (a *Attached) Read(p []byte) (int, error) {
	if a.hasLeft.Load() {
		_ = a.child.Stdout.SetReadDeadline(time.Now().Add(grace))
	}
	n, err := a.child.Stdout.Read(p)
	if errors.Is(err, os.ErrDeadlineExceeded) || errors.Is(err, os.ErrClosed) {
		return n, io.EOF
	}
	return n, err
}

func (a *Attached) Write(p []byte) (int, error) { return a.child.Stdin.Write(p) }

// Close closes the child's stdin.
func (a *Attached) Close() error { return a.child.Stdin.Close() }

// Signal passes a signal on to the child and its descendants.
func (a *Attached) Signal(signal os.Signal) { a.child.family.signal(signal) }

// Stop gives the child a moment to leave, ends it and its descendants, and returns its exit status as a shell would.
func (a *Attached) Stop() int {
	a.child.Dismiss(4 * grace)
	a.child.Stop()
	return exitStatus(a.child.cmd.ProcessState)
}
