package process

import (
	"context"
	"io"
	"time"
)

// Result is how a command that was run to its end went.
type Result struct {
	// Status is such as "exit status 1".
	Status string
	// WasKilled is set if a signal ended it.
	Succeeded, DidNotLoad, WasKilled bool
	Stdout, Stderr                   string
}

// Run gives a command its input, and keeps the start of its output. When ctx ends, the command is asked to
// stop, so that an analyser can still report.
func (command Command) Run(ctx context.Context, input io.Reader, keepBytes int64) (Result, error) {
	const patience = 2 * time.Second
	child, err := command.Start()
	if err != nil {
		return Result{}, err
	}
	go func() {
		_, _ = io.Copy(child.Stdin, input) // a command need not read it all
		_ = child.Stdin.Close()
	}()
	output := make(chan []byte)
	go func() {
		kept, _ := io.ReadAll(io.LimitReader(child.Stdout, keepBytes)) // it ends when Stop closes the pipe
		_, _ = io.Copy(io.Discard, child.Stdout)
		output <- kept
	}()
	select {
	case <-child.exited:
	case <-ctx.Done():
		child.family.terminate()
		child.Dismiss(patience)
	}
	// What is still in the pipe is read before Stop closes it.
	timer := time.AfterFunc(grace, child.Stop)
	defer timer.Stop()
	stdout := <-output
	child.Stop()
	// The loader and the sandbox give their codes as a shell does.
	const notLoaded, lastSignal = 127, 159
	code, stderr := child.cmd.ProcessState.ExitCode(), child.Stderr()
	return Result{
		Status: child.Status(), Succeeded: code == 0, WasKilled: code < 0 || code > notLoaded && code <= lastSignal, Stdout: string(stdout), Stderr: stderr,
		DidNotLoad: code == notLoaded && len(stdout) == 0 && stderr != "",
	}, nil
}
